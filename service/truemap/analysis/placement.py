"""Placing new vectors on a finished layout, and measuring how well each fits."""

import numpy as np

from truemap.analysis.details import LayoutArrays
from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.points import Placement
from truemap.contract.progress import Progress, span
from truemap.contract.requests import verdict_k
from truemap.contract.sets import Metric
from truemap.projections.placing import among_neighbors
from truemap.quality.neighborhoods import shared_neighbors
from truemap.space.compiled import single_threaded_blas
from truemap.space.frame import Frame, unit_rows
from truemap.space.points import Points
from truemap.space.prepared import Space, prepare
from truemap.tables.table import Table

FARTHEST = 1e15
"""In widths of the known vectors, so that squares stay within float32."""
SAMPLED_ROWS = 500
USUAL_SHARE = 0.95
"""Of the known vectors, which lie within the distance from their neighbours that counts as usual."""


def place(known: Table, metric: Metric, layout: LayoutArrays, new: Table, progress: Progress) -> Placement:
    with single_threaded_blas():
        space = prepare(known.vectors, metric)
        if not (k := verdict_k(len(space.points))):
            raise InvalidInput("The layout has fewer than 3 distinct vectors to place others among.")
        points, drawn = _framed(new, metric, space), layout["coordinates"][space.row_of_point]
        nearest = space.points.nearest_to(points, k, span(progress, 0, 0.7))
        if "basis" in layout:  # PCA is linear. Unlike BLAS, einsum rounds a row the same in any batch.
            places = np.einsum("ij,kj->ik", points - layout["mean"], layout["basis"]) * space.frame.unit
        else:
            places = among_neighbors(drawn, nearest)
        copies = nearest.distances[:, 0] == 0
        places[copies] = drawn[nearest.indices[copies, 0]]
        recall = _recall(nearest.indices, drawn, places, span(progress, 0.7, 1))
        novelty = nearest.distances.mean(axis=1) / _usual_distance(space.points, k)
    return Placement(
        ids=new.ids,
        coordinates=places.tolist(),
        fit=(recall / np.maximum(1, novelty)).tolist(),
        neighbor_recall=recall.tolist(),
        novelty=novelty.tolist(),
        nearest=[known.ids[row] for row in space.row_of_point[nearest.indices[:, 0]]],
    )


def _framed(new: Table, metric: Metric, space: Space) -> Floats:
    points = space.frame.apply(unit_rows(new.vectors) if metric == "cosine" else new.vectors)
    if (distant := np.flatnonzero(np.abs(points).max(axis=1) > FARTHEST)).size:
        raise InvalidInput(
            f"The vector {quoted(new.ids[distant[0]])} is too far from the known ones to be placed. "
            "Check that it has their scale."
        )
    return points


def _recall(true: Indices, drawn: Floats, places: Floats, progress: Progress) -> Floats:
    frame = Frame.around(drawn)
    shown = Points(frame.apply(drawn)).nearest_to(frame.apply(places), true.shape[1], progress).indices
    return shared_neighbors(true, shown)


def _usual_distance(points: Points, k: int) -> float:
    rows = np.sort(np.random.default_rng(0).permutation(len(points))[:SAMPLED_ROWS])
    return max(float(np.quantile(points.neighbors(rows, k).distances.mean(axis=1), USUAL_SHARE)), 1e-30)
