"""What the report page shows of the original space: each point's true neighbours, and the copies."""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.report_requests import verdict_k
from truemap.contract.sets import Metric
from truemap.devices import choose_device
from truemap.reports.arrays import Overview
from truemap.space.prepared import Prepared, prepare
from truemap.space.space import Space

MAX_ROWS = 100_000


def overview_from_graph(prepared: Prepared, space: Space) -> Overview | None:
    """From a report's own graph, where it has one and the page will show every row."""
    n = len(prepared.point_of_row)
    has_graph = space.graph is not None and space.graph.covers(np.arange(len(space)), verdict_k(len(space)))
    return _overview(prepared, space, np.arange(n)) if has_graph and n <= MAX_ROWS else None


def overview_of(vectors: Floats, metric: Metric) -> Overview:
    rows = np.sort(np.random.default_rng(0).permutation(len(vectors))[:MAX_ROWS])
    prepared = prepare(vectors if len(rows) == len(vectors) else vectors[rows], metric)
    space = Space.of(prepared.points, choose_device(len(prepared.points)), all_pairs=True)
    return _overview(prepared, space.with_full_graph(verdict_k(len(space))), rows)


def _overview(prepared: Prepared, space: Space, rows: Indices) -> Overview:
    k = verdict_k(len(space))
    nearest = space.full_graph(k).indices if k else np.empty((len(space), 0), int)
    first_rows = prepared.row_of_point
    return Overview(rows, first_rows[nearest][prepared.point_of_row], first_rows[prepared.point_of_row])
