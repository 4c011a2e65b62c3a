"""The sizes at which computation changes its ways. They count distinct vectors."""

EXACT_POINTS = 20_000
"""Above this, neighbour scores come from a sample of points, and layouts from an approximate graph."""
DENSE_POINTS = 16_000
"""Above this, nothing of size n x n is held."""
BLOCK_BYTES = 0.3e9
"""What is held in its place, while distances are computed a block at a time."""
