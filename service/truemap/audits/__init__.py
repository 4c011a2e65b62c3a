"""Whether a plot or a reduced copy of some vectors keeps their duplicate pairs."""
