"""The part of a layout that a picture shows."""

import numpy as np

from truemap.contract.arrays import Floats, Mask
from truemap.space.bulk import is_far

MAX_ROWS_OFF_FRAME = 9
MAX_SHARE_OFF_FRAME = 0.002
"""More far rows than both of these are an island, which belongs in the picture."""


def plane_of(coordinates: Floats) -> Floats:
    """The two axes that are drawn."""
    return np.pad(coordinates[:, :2], ((0, 0), (0, 1)))[:, :2]


def is_off_frame(coordinates: Floats) -> Mask:
    """The few rows that lie so far out that they would squeeze the others into a corner."""
    far = is_far(plane_of(coordinates))
    return far & (far.sum() <= max(MAX_ROWS_OFF_FRAME, MAX_SHARE_OFF_FRAME * len(far)))
