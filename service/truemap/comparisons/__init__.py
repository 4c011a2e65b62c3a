"""Comparing two sets: the same rows under two models, or different rows under one."""
