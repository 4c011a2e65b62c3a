"""Prepared vectors, their distances and their neighbours."""
