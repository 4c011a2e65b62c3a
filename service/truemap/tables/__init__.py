"""Rows of vectors, and the files that hold them."""
