"""Checks: from what a batch has in it to a verdict."""
