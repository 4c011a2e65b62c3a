"""What the vectors themselves are like: their health, their outliers and their labels."""
