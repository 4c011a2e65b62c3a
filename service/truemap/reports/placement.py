"""Placing new vectors on a finished layout, whichever method drew it, and measuring how well each fits.

A point goes to the geometric median of where its nearest known points are drawn, weighted by their nearness.
A mean would put a point whose neighbours lie in two clusters in the void between them.
"""

from collections.abc import Sequence

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.points import Placement
from truemap.contract.progress import Progress, silent, span
from truemap.contract.report_requests import verdict_k
from truemap.contract.sets import Metric
from truemap.devices import choose_device
from truemap.reports.arrays import ReportArrays
from truemap.scores.neighborhoods import shared_neighbors
from truemap.space.device import Device
from truemap.space.graph import NeighborGraph
from truemap.space.normalization import Normalization, unit_rows
from truemap.space.points import Points
from truemap.space.prepared import prepare
from truemap.space.space import Space

FARTHEST = 1e15
"""In widths of the known vectors, so that squares stay within float32."""
SAMPLED_ROWS = 500
USUAL_SHARE = 0.95
"""Of the known vectors, which lie within the distance from their neighbours that counts as usual."""
SHARPNESS = 4
ROUNDS = 30


def place(
    known: Floats,
    metric: Metric,
    arrays: ReportArrays,
    layout_name: str,
    new: Floats,
    new_ids: Sequence[str],
    progress: Progress = silent,
) -> Placement:
    """`known` has the vectors that the report was made of."""
    layout = arrays.layout(layout_name)
    prepared = prepare(known, metric)
    space = Space.of(prepared.points, choose_device(len(known)))
    if not (k := verdict_k(len(space))):
        raise InvalidInput("The layout has fewer than 3 distinct vectors to place others among.")
    queries = prepared.normalization.apply(unit_rows(new) if metric == "cosine" else new)
    _refuse_distant(queries, new_ids)
    drawn = layout["coordinates"][prepared.row_of_point]
    nearest = space.distances.nearest_to(queries, k, span(progress, 0, 0.7))
    if "basis" in layout:  # PCA is linear. Unlike BLAS, einsum rounds a row the same in any batch.
        places = (
            np.einsum("ij,kj->ik", queries - layout["mean"], layout["basis"]) * prepared.normalization.unit
        )
    else:
        places = _among_neighbors(drawn, nearest)
    is_copy = nearest.distances[:, 0] == 0
    places[is_copy] = drawn[nearest.indices[is_copy, 0]]
    recall = _recall(nearest.indices, drawn, places, space.device, span(progress, 0.7, 1))
    novelty = nearest.distances.mean(axis=1) / _usual_distance(space, k)
    return Placement(
        ids=list(new_ids),
        coordinates=places.tolist(),
        fit=(recall / np.maximum(1, novelty)).tolist(),
        neighbor_recall=recall.tolist(),
        novelty=novelty.tolist(),
        nearest=[arrays.ids[row] for row in prepared.row_of_point[nearest.indices[:, 0]]],
    )


def _refuse_distant(queries: Floats, ids: Sequence[str]) -> None:
    if (distant := np.flatnonzero(np.abs(queries).max(axis=1) > FARTHEST)).size:
        raise InvalidInput(
            f"The vector {quoted(ids[distant[0]])} is too far from the known ones to be placed. "
            "Check that it has their scale."
        )


def _among_neighbors(layout: Floats, nearest: NeighborGraph) -> Floats:
    """(new points, n_components), by Weiszfeld's iteration. No row depends on another."""
    anchors = layout[nearest.indices]
    weights = ((nearest.distances[:, :1] + 1e-300) / (nearest.distances + 1e-300)) ** SHARPNESS
    places = _weighted_mean(anchors, weights)
    # Distances are softened by a share of their size, so that a point does not settle on an anchor.
    for _ in range(ROUNDS):
        lengths = np.linalg.norm(anchors - places[:, None], axis=2)
        softening = 0.5 * np.median(lengths, axis=1, keepdims=True) + 1e-300
        places = _weighted_mean(anchors, weights * softening / (lengths + softening))
    return places


def _weighted_mean(anchors: Floats, weights: Floats) -> Floats:
    return (anchors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)


def _recall(true: Indices, drawn: Floats, places: Floats, device: Device, progress: Progress) -> Floats:
    normalization = Normalization.around(drawn)
    distances = device.distances(Points(normalization.apply(drawn)), all_pairs=False)
    return shared_neighbors(
        true, distances.nearest_to(normalization.apply(places), true.shape[1], progress).indices
    )


def _usual_distance(space: Space, k: int) -> float:
    rows = np.sort(np.random.default_rng(0).permutation(len(space))[:SAMPLED_ROWS])
    return max(float(np.quantile(space.neighbors(rows, k).distances.mean(axis=1), USUAL_SHARE)), 1e-30)
