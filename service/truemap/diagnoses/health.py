"""The shape of the vectors as a whole, and the faults in it that will mislead."""

from functools import cached_property

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.diagnoses import DataWarning, Health, Spread
from truemap.contract.sets import Metric
from truemap.space.normalization import Normalization, unit_rows
from truemap.space.prepared import distinct_rows

SAMPLED_ROWS = 500
ROWS_IN_PAIRS = 200
MIN_ROWS = 10
MIN_DIMENSIONS = 8
"""Fewer numbers are measurements or coordinates, which may well be lopsided."""
FAR = 10.0
"""Times the distance from the middle that holds 95% of the rows. One such row would own the variance."""
COLLAPSED_VARIANCE = 0.99
COLLAPSED_RANK = 0.2
"""They have collapsed if this share of the possible directions holds that share of the variance."""
DOMINANT_SHARE = 0.9
OFFSET_SIMILARITY = 0.95
NORM_RATIO = 3.5


class Sample:
    """Some distinct vectors, chosen by their content, so that a report and a check see the same."""

    def __init__(self, vectors: Floats, metric: Metric) -> None:
        first_rows, _ = distinct_rows(vectors)
        chosen = np.random.default_rng(0).choice(len(first_rows), min(len(first_rows), SAMPLED_ROWS), False)
        self.rows: Indices = first_rows[chosen]
        self._vectors = vectors
        self._metric = metric
        self._sampled = vectors[self.rows].astype(np.float64)
        self._dim = vectors.shape[1]

    def health(self, nearest_rows: Indices | None, hubness: float | None) -> Health:
        """`nearest_rows` has the nearest other vector to each of `rows`."""
        pairs = None if nearest_rows is None else _cosines(self._sampled, self._vectors[nearest_rows])
        return Health(
            effective_rank=self._effective_rank(),
            random_similarity=self._random_similarity,
            neighbor_similarity=None if pairs is None else _spread(pairs),
            norms=self._norms,
            hubness=hubness,
            warnings=self.warnings(),
        )

    def warnings(self) -> list[DataWarning]:
        if len(self._vectors) >= MIN_ROWS and len(self.rows) == 1:
            message = "The vectors have collapsed: every row is the same. Check the step that made them."
            return [DataWarning(code="collapsed", message=message)]
        if len(self.rows) < MIN_ROWS or self._dim < MIN_DIMENSIONS:
            return []
        # Each of the first three would set off the next, so only the first is given.
        found = [self._dominant_column() or self._collapse() or self._uneven_norms(), self._offset()]
        return [warning for warning in found if warning]

    @cached_property
    def _bulk(self) -> Floats:
        """The sample as its metric sees it: centred, at a scale near 1, and without any far rows."""
        rows = unit_rows(self._sampled) if self._metric == "cosine" else self._sampled
        points = Normalization.around(rows).apply(rows)
        lengths = np.linalg.norm(points, axis=1)
        points = points[lengths <= FAR * np.quantile(lengths, 0.95, method="lower")]
        return (points - points.mean(axis=0)) / (np.abs(points).max() or 1.0)

    @cached_property
    def _variances(self) -> Floats:
        """Along the principal axes, the largest first, as shares of the whole."""
        bulk = self._bulk.astype(np.float32)
        products = bulk @ bulk.T if len(bulk) < self._dim else bulk.T @ bulk
        variances = np.maximum(np.linalg.eigvalsh(products)[::-1].astype(np.float64), 0)
        return variances / (variances.sum() or 1.0)

    @cached_property
    def _random_similarity(self) -> Spread | None:
        units = unit_rows(self._sampled[self._sampled.any(axis=1)])
        first, second = np.triu_indices(min(len(units), ROWS_IN_PAIRS), 1)
        cosines = units[:ROWS_IN_PAIRS] @ units[:ROWS_IN_PAIRS].T
        return _spread(np.clip(cosines[first, second], -1, 1))

    @cached_property
    def _norms(self) -> Spread:
        scale = np.abs(self._sampled).max() or 1.0
        norms = _spread(scale * np.linalg.norm(self._sampled / scale, axis=1))
        assert norms is not None
        return norms

    def _effective_rank(self) -> float:
        """A sample of m + 1 rows adds 1 / m to the sum of squares, which would cap the rank below m."""
        m = len(self._bulk) - 1
        if m < 2 or not self._variances.any():
            return float(self._variances.any())
        unbiased = m**2 / ((m + 2) * (m - 1)) * (np.square(self._variances).sum() - 1 / m)
        return float(np.clip(1 / max(unbiased, 1e-12), 1, self._dim))

    def _dominant_column(self) -> DataWarning | None:
        variances = self._bulk.var(axis=0)
        if variances.max() <= DOMINANT_SHARE * variances.sum():
            return None
        message = (
            f"One column holds {_nearly_all(variances.max() / variances.sum())} of the variance: number "
            f"{variances.argmax() + 1} of the {self._dim} in each vector. Distances see little else. Leave "
            "it out if it is no part of the embedding, or standardise the columns."
        )
        return DataWarning(code="dominant_column", message=message)

    def _collapse(self) -> DataWarning | None:
        rank = 1 + int(np.searchsorted(np.cumsum(self._variances), COLLAPSED_VARIANCE))
        if rank > max(2, COLLAPSED_RANK * min(self._dim, len(self._bulk) - 1)):
            return None
        message = (
            f"The vectors have collapsed: {COLLAPSED_VARIANCE:.0%} of their variance lies in {rank} of the "
            f"{self._dim} dimensions. A plot can be faithful to them and still show little of what was "
            "embedded. Check the model."
        )
        return DataWarning(code="collapsed", message=message)

    def _uneven_norms(self) -> DataWarning | None:
        norms = self._norms
        if self._metric == "cosine" or not norms.high > NORM_RATIO * norms.low > 0:
            return None
        message = (
            f"The vectors' lengths run from {norms.low:.3g} to {norms.high:.3g}, so euclidean distances "
            "largely compare lengths. If only their directions matter, use the cosine metric."
        )
        return DataWarning(code="norms", message=message)

    def _offset(self) -> DataWarning | None:
        similarity = self._random_similarity
        if not similarity or similarity.median < OFFSET_SIMILARITY:
            return None
        message = (
            f"Two random rows have a cosine of {similarity.median:.4f}, so a usual threshold on it matches "
            "nearly every pair. Unless the rows are all near copies, the vectors share a large offset. "
            "Subtract their mean, or use a threshold on distance."
        )
        return DataWarning(code="offset", message=message)


def hubness(neighbors: Indices) -> float | None:
    """Radovanović, Nanopoulos and Ivanović 2010."""
    counts = np.bincount(neighbors.ravel(), minlength=len(neighbors))
    excess = counts - counts.mean()
    return float(np.square(excess) @ excess / len(counts) / counts.std() ** 3) if counts.std() else None


def _cosines(first: Floats, second: Floats) -> Floats:
    """Of each pair of rows, unless one is zero."""
    defined = first.any(axis=1) & second.any(axis=1)
    return np.clip((unit_rows(first[defined]) * unit_rows(second[defined])).sum(axis=1), -1, 1)


def _spread(values: Floats) -> Spread | None:
    if not len(values):
        return None
    low, median, high = np.quantile(values, [0.05, 0.5, 0.95])
    return Spread(low=low, median=median, high=high)


def _nearly_all(share: float) -> str:
    return "over 99.9%" if share > 0.999 else f"{share:.1%}"
