"""Duplicates among meshes: describe each, align the likely pairs, and name their relation."""
