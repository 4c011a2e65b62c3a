"""Measures of how faithful a layout is."""
