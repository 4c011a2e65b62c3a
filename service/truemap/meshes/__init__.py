"""From a mesh file to a vector: read, pose, render, encode."""
