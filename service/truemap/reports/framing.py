"""The part of a layout that a picture shows."""

import numpy as np

from truemap.contract.arrays import Floats, Mask
from truemap.space.points import Points
from truemap.space.principal import principal_axes

BULK_SHARE = 0.95
FAR = 6.0
"""In radii of the bulk. One point so far away leaves the bulk less than a third of a plot's width."""
SAMPLED_ROWS = 5000
MAX_ROWS_OFF_FRAME = 9
MAX_SHARE_OFF_FRAME = 0.002
"""More far rows than both of these are an island, which belongs in the picture."""


def has_extent(coordinates: Floats) -> bool:
    return any(axis.min() < axis.max() for axis in coordinates.T)


def plane_of(coordinates: Floats) -> Floats:
    """The two axes that are drawn. Of another model's vectors, say, they are the principal components."""
    if coordinates.shape[1] > 3 and has_extent(coordinates):
        points = Points.normalized(coordinates).array
        return principal_axes(points[:: 1 + len(points) // SAMPLED_ROWS], 2).project(points)
    return np.pad(coordinates[:, :2], ((0, 0), (0, 1)))[:, :2]


def is_off_frame(coordinates: Floats) -> Mask:
    """The few rows that lie so far out that they would squeeze the others into a corner."""
    plane = plane_of(coordinates)
    sample = slice(None, None, 1 + len(plane) // SAMPLED_ROWS)
    offsets = plane - np.median(plane[sample], axis=0)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    bulk = np.quantile(squares[sample], BULK_SHARE, method="lower")
    far = (squares > FAR**2 * bulk) & (bulk > 0)
    return far & (far.sum() <= max(MAX_ROWS_OFF_FRAME, MAX_SHARE_OFF_FRAME * len(far)))
