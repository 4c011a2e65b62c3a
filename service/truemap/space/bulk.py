"""Telling a few far points from the bulk of the others."""

import numpy as np

from truemap.contract.arrays import Floats, Mask

BULK_SHARE = 0.95
FAR = 6.0
"""In radii of the bulk. One point so far away leaves the bulk less than a third of a plot's width."""
SAMPLED_POINTS = 500


def centre_of(places: Floats) -> Floats:
    return np.median(places[:: max(1, len(places) // SAMPLED_POINTS)], axis=0)


def is_far(places: Floats) -> Mask:
    offsets = places - centre_of(places)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    bulk = np.quantile(squares, BULK_SHARE, method="lower")
    return (squares > FAR**2 * bulk) & (bulk > 0)
