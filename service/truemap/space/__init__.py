"""Prepared vectors, and the interface through which a device measures them."""
