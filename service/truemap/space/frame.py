"""The change of coordinates between stored vectors and a prepared space."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats

CENTRE_SAMPLE = 64


@dataclass(frozen=True)
class Frame:
    """Moves rows near the origin and rescales them by a power of two, which rounds nothing.

    It is kept apart from the rows so that other rows can pass through the same one.
    """

    centre: Floats
    unit: float
    """The original length of a prepared length of 1."""

    @classmethod
    def around(cls, rows: Floats) -> "Frame":
        # A median, because one wild row would drag a mean away from all the others.
        centre = np.median(rows[:: max(1, len(rows) // CENTRE_SAMPLE)], axis=0)
        reach = max((rows.max(axis=0) - centre).max(), (centre - rows.min(axis=0)).max())
        return cls(centre, float(np.ldexp(1.0, np.frexp(max(reach, 1e-300) if reach else 1.0)[1])))

    def apply(self, rows: Floats) -> Floats:
        points = rows - self.centre
        points /= self.unit
        return points


def unit_rows(vectors: Floats) -> Floats:
    """The non-zero rows at length 1, in float64, whatever their scale."""
    rows = vectors.astype(np.float64)
    # Dividing by the largest entry keeps the squares in range, and makes most multiples of a row equal.
    rows /= np.maximum(rows.max(axis=1), -rows.min(axis=1))[:, None]
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows
