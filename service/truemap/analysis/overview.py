"""What the report page shows of the original space: each point's true neighbours, and the copies."""

import numpy as np

from truemap.analysis.details import Overview
from truemap.contract.arrays import Floats, Indices
from truemap.contract.requests import verdict_k
from truemap.contract.sets import Metric
from truemap.space.compiled import single_threaded_blas
from truemap.space.prepared import Space, prepare

MOST_ROWS = 100_000


def overview_at_hand(space: Space) -> Overview | None:
    """From a report's own graph, where it has one and the page will show every row."""
    n = len(space.point_of_row)
    if n > MOST_ROWS:
        return None
    if not _has_graph(space):
        space = space.denoised  # where the methods searched, in a large set
    return _overview(space, np.arange(n)) if _has_graph(space) else None


def overview_of(vectors: Floats, metric: Metric) -> Overview:
    rows = np.sort(np.random.default_rng(0).permutation(len(vectors))[:MOST_ROWS])
    with single_threaded_blas():
        return _overview(prepare(vectors if len(rows) == len(vectors) else vectors[rows], metric), rows)


def _has_graph(space: Space) -> bool:
    return space.points.has_graph(verdict_k(len(space.points)))


def _overview(space: Space, rows: Indices) -> Overview:
    k, first_rows = verdict_k(len(space.points)), space.row_of_point
    nearest = space.points.graph(k).indices if k else np.empty((len(space.points), 0), int)
    return Overview(rows, first_rows[nearest][space.point_of_row], first_rows[space.point_of_row])
