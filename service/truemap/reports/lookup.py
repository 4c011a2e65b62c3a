"""One row of a layout, with its true, false and missed neighbours."""

import numpy as np

from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.points import Neighbor, Point
from truemap.contract.progress import silent
from truemap.contract.report_requests import largest_k, verdict_k
from truemap.devices.cpu import CPU
from truemap.reports.arrays import ReportArrays
from truemap.scores.formulas import Ranks, continuity, trustworthiness
from truemap.space.prepared import Prepared
from truemap.space.space import Space


def look_up(prepared: Prepared, arrays: ReportArrays, layout_name: str, row_id: str, k: int | None) -> Point:
    """The ranks are exact at any size, whether or not the row was in the scores' sample."""
    layout = arrays.layout(layout_name)
    if row_id not in arrays.ids:
        raise NotFound(f"The layout has no row with the id {quoted(row_id)}.")
    row = arrays.ids.index(row_id)
    prepared = prepared.split_by(layout["coordinates"])
    original = Space.of(prepared.points, CPU)  # one row is not worth the trip to another device
    drawn = Space.of(prepared.drawn(layout["coordinates"]), CPU)
    k = k or max(1, verdict_k(len(original)))
    if k > largest_k(len(original)):
        raise InvalidInput(f"k is {k}, but must be below half of the {len(original)} distinct vectors.")
    if not drawn.points.array.any():
        raise InvalidInput("The layout puts every row on one point, so no row has neighbours in it.")

    point = prepared.point_of_row[[row]]
    others = np.hstack([space.neighbors(point, k).indices for space in (original, drawn)])
    true_ranks = original.distances.ranks(point, others, silent)
    drawn_ranks = drawn.distances.ranks(point, others, silent)
    ranks = Ranks(of_drawn=true_ranks[:, k:].copy(), of_true=drawn_ranks[:, :k].copy(), n=len(original))
    distances = prepared.points.pair_distances(point.repeat(2 * k), others[0].astype(int))
    neighbors = [
        Neighbor(
            id=arrays.ids[at], label=arrays.labels[at], distance=distance, rank=rank, drawn_rank=drawn_rank
        )
        for at, distance, rank, drawn_rank in zip(
            prepared.row_of_point[others[0]],
            distances * prepared.normalization.unit,
            true_ranks[0],
            drawn_ranks[0],
            strict=True,
        )
    ]
    return Point(
        id=row_id,
        label=arrays.labels[row],
        coordinates=layout["coordinates"][row].tolist(),
        k=k,
        trustworthiness=trustworthiness(ranks, k).item(),
        continuity=continuity(ranks, k).item(),
        drift=layout["drift"][row] if "drift" in layout else None,
        true=neighbors[:k],
        false=[each for each in neighbors[k:] if each.rank > k],
        missed=[each for each in neighbors[:k] if each.drawn_rank > k],
    )
