"""Durable jobs, and the warm processes that compute them."""
