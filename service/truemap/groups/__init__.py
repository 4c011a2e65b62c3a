"""Which of the islands in a plot are groups in the data too."""
