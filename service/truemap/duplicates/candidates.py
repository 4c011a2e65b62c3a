"""A cheap test that every matching pair passes, and few others.

An orthogonal projection never lengthens a distance, so a pair that is too far apart along a few principal
axes cannot match. The test runs in float32, with bounds that allow for the worst rounding.
"""

from dataclasses import dataclass

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats
from truemap.duplicates.vectors import Cutoff, Vectors
from truemap.space.compiled import parallel_kernel
from truemap.space.normalization import Normalization
from truemap.space.principal import leading_axes
from truemap.space.products import product

WIDTHS = (47, 127)
SAMPLE = 600
ROWS_BATCH_SIZE = 2048
ROUNDING = 6e-8
"""The unit roundoff of float32."""


@dataclass(frozen=True)
class ProjectedRows:
    """Rows along the filter's axes. The last column is minus half the squared length of the others."""

    columns: Floats
    lengths: Floats
    """Of the normalised rows, before they were projected."""


@dataclass(frozen=True)
class CandidateFilter:
    normalization: Normalization
    basis: Floats | None
    """(width, dim) orthonormal rows, or None where projecting would let too many pairs through."""
    by_similarity: bool

    @classmethod
    def fitted(cls, vectors: Vectors, cutoff: Cutoff, measuring_cost: float) -> "CandidateFilter":
        step = max(1, len(vectors) // SAMPLE)
        sample = np.nan_to_num(vectors.rows[::step] * vectors.scales(cutoff.by_similarity)[::step, None])
        normalization = Normalization.around(sample)
        # Axes flatter the rows that they were fitted to, so they are tried on others.
        points = normalization.apply(sample).astype(np.float32)
        fitted = points[::2]
        tried = points[1::2]
        n, dim = tried.shape
        for width in (width for width in WIDTHS if min(n, dim) > 2 * width):
            basis = leading_axes(fitted, width, n_iter=1)
            projected = product(tried, basis)
            squares = np.square(projected).sum(axis=1)
            squared = squares + squares[:, None] - 2 * product(projected, projected)
            let_through = (squared <= np.square(cutoff.radius() / normalization.unit)).mean() - 1 / n
            if let_through * dim * measuring_cost < 2 * width:
                return cls(normalization, basis, cutoff.by_similarity)
        return cls(normalization, None, cutoff.by_similarity)

    def projected(self, vectors: Vectors) -> ProjectedRows:
        width = vectors.rows.shape[1] if self.basis is None else len(self.basis)
        columns = np.empty((len(vectors), width + 1), np.float32)
        lengths = np.empty(len(vectors))
        scales = vectors.scales(self.by_similarity)
        for start in range(0, len(vectors), ROWS_BATCH_SIZE):
            part = slice(start, start + ROWS_BATCH_SIZE)
            points = _normalized(
                vectors.rows[part],
                scales[part],
                self.normalization.centre,
                1 / self.normalization.unit,
                lengths[part],
            )
            projected = points if self.basis is None else product(points, self.basis)
            columns[part, :-1] = projected
            columns[part, -1] = np.einsum("ij,ij->i", projected, projected) / -2
        return ProjectedRows(columns, lengths)

    def probes(self, queries: ProjectedRows, rows: slice, cutoff: Cutoff) -> tuple[Floats, Floats]:
        """For each of these rows a probe, and the least that its product with a match's columns can be."""
        probes = queries.columns[rows].copy()
        half_squares = -probes[:, -1].astype(np.float64)
        probes[:, -1] = 1
        # For a projected query p and target t, the product is (|p|^2 - |p - t|^2) / 2. A match has
        # |p - t| <= radius, so its product is at least (|p|^2 - radius^2) / 2, apart from rounding.
        #
        # `span` bounds the sum of the two lengths, since a match is at most the radius longer than its query.
        #
        # `projecting`: rounding a row to float32 moves it by ROUNDING times its length. Projecting it sums
        # `dim` terms for each axis, which moves it by up to dim * sqrt(axes) times that. Both are doubled.
        #
        # `centring`: taking off the centre in float64 moves a row by at most 1e-15 of the centre's length.
        #
        # The last terms of `least`: the product sums `width` terms, and with its inputs' rounding errs by at
        # most (width + 4) * ROUNDING * span^2. That is doubled too.
        radius = cutoff.radius() / self.normalization.unit
        lengths = queries.lengths[rows]
        width = probes.shape[1]
        span = 2 * lengths + radius
        projecting = 2 if self.basis is None else 2 * np.sqrt(len(self.basis)) * self.basis.shape[1]
        centring = 1e-15 * np.linalg.norm(self.normalization.centre) / self.normalization.unit
        reach = (radius + projecting * ROUNDING * span + centring) ** 2
        least = half_squares - reach / 2 - 2 * (width + 4) * ROUNDING * span**2 - 1e-35
        return probes, least.astype(np.float32)


@parallel_kernel
def _normalized(rows: Floats, scales: Floats, centre: Floats, per_unit: float, lengths: Floats) -> Floats:
    """The scaled rows, normalised, in float32. Their lengths go into `lengths`."""
    points = np.empty(rows.shape, np.float32)
    for i in prange(len(rows)):
        total = 0.0
        for axis in range(rows.shape[1]):
            value = (rows[i, axis] * scales[i] - centre[axis]) * per_unit
            points[i, axis] = value
            total += value * value
        lengths[i] = np.sqrt(total)
    return points
