"""A cheap test that every matching pair passes, and few others.

An orthogonal projection never lengthens a distance, so a pair that is too far apart along a few principal
axes cannot match. The test runs in float32, with bounds that allow for the worst rounding.
"""

from dataclasses import dataclass

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.duplicates.vectors import Limit, Vectors
from truemap.space.compiled import parallel_kernel
from truemap.space.frame import Frame
from truemap.space.principal import leading_axes
from truemap.space.products import product

WIDTHS = (47, 127)
SAMPLE = 600
ROWS_AT_ONCE = 2048
ROUNDING = 6e-8
MEASURING_COST = 30
"""Of one number in float64 for a single pair, against one in a float32 matrix product."""


@dataclass(frozen=True)
class Shadows:
    """Rows along the sieve's axes. The last column is minus half the squared length of the others."""

    columns: Floats
    lengths: Floats
    """Of the framed rows, before they were projected."""


@dataclass(frozen=True)
class Sieve:
    frame: Frame
    basis: Floats | None
    """(width, dim) orthonormal rows, or None where projecting would let too many pairs through."""
    by_similarity: bool

    @classmethod
    def fitted(cls, vectors: Vectors, limit: Limit) -> "Sieve":
        step = max(1, len(vectors) // SAMPLE)
        sample = np.nan_to_num(vectors.rows[::step] * vectors.scales(limit.by_similarity)[::step, None])
        frame = Frame.around(sample)
        # Axes flatter the rows that they were fitted to, so they are tried on others.
        points = frame.apply(sample).astype(np.float32)
        fitted, tried = points[::2], points[1::2]
        n, dim = tried.shape
        for width in (width for width in WIDTHS if min(n, dim) > 2 * width):
            basis = leading_axes(fitted, width, rounds=2)
            shadows = product(tried, basis)
            squares = np.square(shadows).sum(axis=1)
            squared = squares + squares[:, None] - 2 * product(shadows, shadows)
            let_through = (squared <= np.square(limit.radius() / frame.unit)).mean() - 1 / n
            if let_through * dim * MEASURING_COST < 2 * width:
                return cls(frame, basis, limit.by_similarity)
        return cls(frame, None, limit.by_similarity)

    def shadows(self, vectors: Vectors) -> Shadows:
        width = vectors.rows.shape[1] if self.basis is None else len(self.basis)
        columns, lengths = np.empty((len(vectors), width + 1), np.float32), np.empty(len(vectors))
        scales = vectors.scales(self.by_similarity)
        for start in range(0, len(vectors), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            points = _framed(
                vectors.rows[part], scales[part], self.frame.centre, 1 / self.frame.unit, lengths[part]
            )
            shadows = points if self.basis is None else product(points, self.basis)
            columns[part, :-1], columns[part, -1] = shadows, np.einsum("ij,ij->i", shadows, shadows) / -2
        return Shadows(columns, lengths)

    def candidates(
        self, queries: Shadows, rows: slice, targets: Floats, limit: Limit
    ) -> tuple[Indices, Indices]:
        """The places among `rows`, in rising order, and among `targets` of the pairs that may match."""
        probes = queries.columns[rows].copy()
        half_squares = -probes[:, -1].astype(np.float64)
        probes[:, -1] = 1
        # A match's length is at most the query's plus the radius, so these errors depend on the query alone.
        radius, lengths, width = limit.radius() / self.frame.unit, queries.lengths[rows], probes.shape[1]
        span = 2 * lengths + radius
        projecting = 2 if self.basis is None else 2 * np.sqrt(len(self.basis)) * self.basis.shape[1]
        centring = 1e-15 * np.linalg.norm(self.frame.centre) / self.frame.unit
        reach = (radius + projecting * ROUNDING * span + centring) ** 2
        least = half_squares - reach / 2 - 2 * (width + 4) * ROUNDING * span**2 - 1e-35
        return _at_least(product(probes, targets), least.astype(np.float32))


@parallel_kernel
def _framed(rows: Floats, scales: Floats, centre: Floats, per_unit: float, lengths: Floats) -> Floats:
    """The scaled rows through the frame, in float32. Their lengths go into `lengths`."""
    points = np.empty(rows.shape, np.float32)
    for i in prange(len(rows)):
        total = 0.0
        for axis in range(rows.shape[1]):
            value = (rows[i, axis] * scales[i] - centre[axis]) * per_unit
            points[i, axis] = value
            total += value * value
        lengths[i] = np.sqrt(total)
    return points


@parallel_kernel
def _at_least(scores: Floats, least: Floats) -> tuple[Indices, Indices]:
    """Where a score is not below its row's `least`. One that overflowed to NaN passes, to be measured."""
    counts = np.zeros(len(scores) + 1, np.int64)
    for r in prange(len(scores)):
        row, bound, below = scores[r], least[r], np.int32(0)
        for c in range(len(row)):
            below += np.int32(row[c] < bound)
        counts[r + 1] = len(row) - below
    starts = np.cumsum(counts)
    rows, columns = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)
    for r in prange(len(scores)):
        found, bound = starts[r], least[r]
        for first in range(0, scores.shape[1] if counts[r + 1] else 0, 128):
            stretch, below = scores[r, first : first + 128], np.int32(0)
            for c in range(len(stretch)):
                below += np.int32(stretch[c] < bound)
            for c in range(len(stretch) if below < len(stretch) else 0):
                if not stretch[c] < bound:
                    rows[found], columns[found] = r, first + c
                    found += 1
    return rows, columns
