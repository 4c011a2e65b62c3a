"""What the report page shows of the original space: each point's true neighbours, and the copies."""

from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.requests import verdict_k
from truemap.contract.sets import Metric
from truemap.space.compiled import single_threaded_blas
from truemap.space.prepared import prepare

MOST_ROWS = 100_000


@dataclass(frozen=True)
class Overview:
    rows: Indices
    """The rows that are shown: all, or a sample. The other fields count among these."""
    neighbors: Indices
    """(rows, k) each one's nearest other vectors, by their first rows."""
    first_copy: Indices
    """For each, the first row with the same vector."""


def overview(vectors: Floats, metric: Metric) -> Overview:
    rows = np.sort(np.random.default_rng(0).permutation(len(vectors))[:MOST_ROWS])
    with single_threaded_blas():
        space = prepare(vectors if len(rows) == len(vectors) else vectors[rows], metric)
        k = verdict_k(len(space.points))
        nearest = space.points.graph(k).indices if k else np.empty((len(space.points), 0), int)
    return Overview(
        rows, space.row_of_point[nearest][space.point_of_row], space.row_of_point[space.point_of_row]
    )
