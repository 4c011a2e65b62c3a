"""Duplicates among vectors: the exact search, and what to keep."""
