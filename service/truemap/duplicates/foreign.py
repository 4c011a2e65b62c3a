"""Whether two sets of vectors evidently come from different models.

A transformer ends in a layer normalisation, which leaves a few directions along which no vector of that model
varies, whatever its input: its flat directions. A new topic moves the mean and the principal axes as far as
another model does, so those cannot tell the two apart. Only another model leaves the flat directions.
"""

import numpy as np
import scipy.linalg

from truemap.contract.arrays import Floats
from truemap.space.normalization import unit_rows
from truemap.space.prepared import distinct_rows

MIN_DIMENSIONS = 64
MAX_DIMENSIONS = 2048
"""Above this, only the coordinate axes are tried, since the eigenvectors would take seconds."""
MIN_ROWS = 10
MIN_ROWS_PER_DIMENSION = 1.1
"""With fewer rows than dimensions, most directions are flat by chance."""
SAMPLE_ROWS_PER_DIMENSION = 1.5
MAX_FLAT_DIRECTIONS = 8
"""More are a sign of sparse or low-rank data, where a new topic may well take up new directions."""
CLIFF = 300
"""How many times less a flat direction varies than the next one."""
MIN_OFFSET = 1e-3
"""The squared offset along flat directions that counts, where an average coordinate's square is 1.

On five text models, a new topic stays below 0.0002, and rounding to 8 bits adds about as much.
"""


def sample_size(dim: int) -> int:
    """How many rows of each set are of use."""
    return int(SAMPLE_ROWS_PER_DIMENSION * dim) if dim <= MAX_DIMENSIONS else 100


def from_different_models(first: Floats, second: Floats) -> bool:
    """False where there is no evidence, so it is no proof of one model."""
    if first.shape[1] < MIN_DIMENSIONS:
        return False
    samples = [_sample(rows) for rows in (first, second)]
    # Counts, pixels and rectified features are flat wherever a topic happens to leave them at zero.
    if any(not len(sample) or sample.min() >= 0 for sample in samples):
        return False
    return _leaves_flat_directions(*samples) or _leaves_flat_directions(*reversed(samples))


def _sample(rows: Floats) -> Floats:
    """Distinct rows, scaled so that an average coordinate's square is 1."""
    dim = rows.shape[1]
    rows = rows[:: max(1, len(rows) // sample_size(dim))]
    rows = rows[rows.any(axis=1)]
    if not len(rows):
        return rows
    first_rows, _ = distinct_rows(rows)
    return unit_rows(rows[first_rows]).astype(np.float64) * np.sqrt(dim)


def _leaves_flat_directions(rows: Floats, reference: Floats) -> bool:
    if len(reference) < MIN_ROWS:
        return False
    mean = reference.mean(axis=0)
    variances, directions = _least_varied(reference - mean)
    variances = np.maximum(variances, 1e-12)  # below this, the steps are rounding errors
    cliffs = np.flatnonzero(variances[1:] > CLIFF * variances[:-1])
    if not cliffs.size:
        return False
    n_flat = cliffs[-1] + 1
    offsets = np.square((rows - mean) @ directions[:, :n_flat]).sum(axis=1)
    return bool(np.median(offsets) > max(MIN_OFFSET, CLIFF * variances[n_flat - 1]))


def _least_varied(centred: Floats) -> tuple[Floats, Floats]:
    """The least variances in rising order, and their (dim, MAX_FLAT_DIRECTIONS + 1) directions."""
    n, dim = centred.shape
    if n >= MIN_ROWS_PER_DIMENSION * dim and dim <= MAX_DIMENSIONS:
        return scipy.linalg.eigh(centred.T @ centred / n, subset_by_index=(0, MAX_FLAT_DIRECTIONS))
    variances = centred.var(axis=0)
    axes = np.argsort(variances)[: MAX_FLAT_DIRECTIONS + 1]
    return variances[axes], (np.arange(dim)[:, None] == axes).astype(np.float64)
