"""How well labelled classes stand apart, in the data and in a layout."""
