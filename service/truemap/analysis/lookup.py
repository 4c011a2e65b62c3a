"""One row of a layout, with its true, false and missed neighbours."""

import numpy as np

from truemap.analysis.details import LayoutArrays
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.points import Neighbor, Point
from truemap.contract.progress import silent
from truemap.contract.requests import largest_k, verdict_k
from truemap.contract.sets import Metric
from truemap.quality.neighborhoods import score_neighborhoods
from truemap.space.compiled import single_threaded_blas
from truemap.space.prepared import prepare
from truemap.tables.table import Table


def look_up(table: Table, metric: Metric, layout: LayoutArrays, row_id: str, k: int | None) -> Point:
    """The ranks are exact at any size, whether or not the row was in the scores' sample."""
    if row_id not in table.ids:
        raise NotFound(f"The layout has no row with the id {quoted(row_id)}.")
    row, coordinates = table.ids.index(row_id), layout["coordinates"]
    with single_threaded_blas():
        space = prepare(table.vectors, metric).beside(coordinates)
        original, drawn, point = space.points, space.drawn(coordinates), space.point_of_row[[row]]
        k = k or max(1, verdict_k(len(original)))
        if k > largest_k(len(original)):
            raise InvalidInput(f"k is {k}, but must be below half of the {len(original)} distinct vectors.")
        if not drawn.array.any():
            raise InvalidInput("The layout puts every row on one point, so no row has neighbours in it.")
        [scores] = score_neighborhoods(original, [drawn], [k], point, silent)
        others = np.hstack([each.neighbors(point, k).indices for each in (original, drawn)])
        [ranks], [drawn_ranks] = (each.ranks(point, others) for each in (original, drawn))
    distances = original.pair_distances(point.repeat(2 * k), others[0].astype(int)) * space.frame.unit
    found = [
        Neighbor(id=table.ids[at], label=table.labels[at], distance=length, rank=rank, drawn_rank=drawn_rank)
        for at, length, rank, drawn_rank in zip(
            space.row_of_point[others[0]], distances, ranks, drawn_ranks, strict=True
        )
    ]
    return Point(
        id=row_id,
        label=table.labels[row],
        coordinates=coordinates[row].tolist(),
        k=k,
        trustworthiness=scores.trustworthiness.by_k[k].item(),
        continuity=scores.continuity.by_k[k].item(),
        drift=layout["drift"][row] if "drift" in layout else None,
        true=found[:k],
        false=[each for each in found[k:] if each.rank > k],
        missed=[each for each in found[:k] if each.drawn_rank > k],
    )
