"""Exact near-duplicate search, and what follows from its pairs."""
