"""Which face each pixel sees, by scan lines and a depth buffer.

For eight small views that is several times as quick as building a tree and casting rays through it.
"""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel

OVERLAP = 1e-9
"""In pixels. It keeps rounding from opening a crack between two faces."""


@kernel
def nearest_faces(places: Floats, faces: Indices, size: int) -> Indices:
    """(size, size) faces, or -1, for vertices at (v, 3) columns, rows and reciprocal depths."""
    seen = np.full((size, size), -1, np.int32)
    nearest = np.zeros((size, size))
    for face in range(len(faces)):
        top, middle, bottom = _from_the_top(places, faces[face, 0], faces[face, 1], faces[face, 2])
        first_row = max(0, int(np.ceil(places[top, 1])))
        end_row = min(size, int(np.ceil(places[bottom, 1])))
        for row in range(first_row, end_row):
            left, left_nearness = _crossing(places, top, bottom, row)
            upper, lower = (top, middle) if row < places[middle, 1] else (middle, bottom)
            right, right_nearness = _crossing(places, upper, lower, row)
            if left > right:
                left, right = right, left
                left_nearness, right_nearness = right_nearness, left_nearness
            first_column = max(0, int(np.ceil(left - OVERLAP)))
            end_column = min(size, int(np.floor(right + OVERLAP)) + 1)
            if first_column >= end_column or right - left < OVERLAP:
                continue
            slope = (right_nearness - left_nearness) / (right - left + OVERLAP)
            for column in range(np.uint32(first_column), np.uint32(end_column)):
                nearness = left_nearness + slope * (column - left)
                if nearness > nearest[row, column]:
                    nearest[row, column] = nearness
                    seen[row, column] = face
    return seen


@kernel
def _from_the_top(places: Floats, a: int, b: int, c: int) -> tuple[int, int, int]:
    if places[a, 1] > places[b, 1]:
        a, b = b, a
    if places[b, 1] > places[c, 1]:
        b, c = c, b
    if places[a, 1] > places[b, 1]:
        a, b = b, a
    return a, b, c


@kernel
def _crossing(places: Floats, upper: int, lower: int, row: int) -> tuple[float, float]:
    """The column and the reciprocal depth at which an edge crosses a row."""
    share = (row - places[upper, 1]) / (places[lower, 1] - places[upper, 1])
    column = places[upper, 0] + share * (places[lower, 0] - places[upper, 0])
    return column, places[upper, 2] + share * (places[lower, 2] - places[upper, 2])
