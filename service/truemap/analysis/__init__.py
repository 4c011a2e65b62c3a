"""Whole answers, composed from the layers below."""
