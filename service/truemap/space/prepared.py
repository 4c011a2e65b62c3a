"""From the user's rows to the distinct points that are measured."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.sets import Metric
from truemap.space.compiled import kernel
from truemap.space.merging import leaders
from truemap.space.normalization import Normalization, unit_rows
from truemap.space.points import Points

T = TypeVar("T", bound=np.generic)

SCALE_SAMPLE = 64
NOISE = 1e-4
"""Points closer than this share of the data's scale differ only by rounding noise."""


@dataclass(frozen=True)
class Prepared:
    """The distinct rows, normalised, in an order that depends only on their content.

    That makes results independent of row order, offset and scale, puts copies in one place, and settles ties.
    A row is one of the user's vectors, and a point is one of these, which stands for all the rows equal to
    it.
    """

    points: Points
    point_of_row: Indices
    normalization: Normalization

    @cached_property
    def row_of_point(self) -> Indices:
        """The first row at each point."""
        first_rows = np.full(len(self.points), len(self.point_of_row))
        np.minimum.at(first_rows, self.point_of_row, np.arange(len(self.point_of_row)))
        return first_rows

    def by_row(self, by_point: NDArray[T]) -> NDArray[T]:
        return by_point.take(self.point_of_row, axis=0)  # for short rows, far quicker than indexing

    def by_point(self, by_row: NDArray[T]) -> NDArray[T]:
        return by_row.take(self.row_of_point, axis=0)

    def denoised(self) -> "Prepared":
        """With points that differ only by rounding noise merged, as layouts want them."""
        points = self.points.array
        leader = leaders(points, NOISE * self._scale())
        if (leader == np.arange(len(points))).all():
            return self
        kept, point_of_point = np.unique(leader, return_inverse=True)
        return Prepared(Points(points[kept]), point_of_point[self.point_of_row], self.normalization)

    def split_by(self, layout: Floats) -> "Prepared":
        """The points to score a layout against. Copies that the layout draws apart become separate points."""
        if len(layout) == len(self.points) or np.array_equal(layout, self.by_row(self.by_point(layout))):
            return self
        rows, point_of_row = distinct_rows(np.column_stack([self.point_of_row, layout]))
        return Prepared(Points(self.points.array[self.point_of_row[rows]]), point_of_row, self.normalization)

    def drawn(self, layout: Floats) -> Points:
        """These points as they are in a layout that has a row for each row."""
        return Points.normalized(self.by_point(layout))

    def sha256(self) -> str:
        digest = hashlib.sha256(np.append(self.normalization.centre, self.normalization.unit).tobytes())
        digest.update(self.points.array.data)
        return digest.hexdigest()

    def _scale(self) -> float:
        """The rows' usual length or their spread, whichever is less: offsets and outliers swell one each."""
        points = self.points.array[:: max(1, len(self.points) // SCALE_SAMPLE)]
        origin = np.clip(-self.normalization.centre / self.normalization.unit, -1e100, 1e100)
        squares = np.einsum("ij,ij->i", points, points)
        mean = points.mean(axis=0)
        lengths = squares - 2 * points @ origin + origin @ origin
        return float(np.sqrt(max(0.0, min(np.median(lengths), squares.mean() - mean @ mean))))


def prepare(vectors: Floats, metric: Metric) -> Prepared:
    rows = (
        unit_rows(vectors)
        if metric == "cosine"
        else vectors.astype(np.result_type(vectors.dtype, np.float32), copy=False)
    )
    first_rows, point_of_row = distinct_rows(rows)
    normalization = Normalization.around(rows, first_rows)
    return Prepared(Points(normalization.apply(rows, first_rows)), point_of_row, normalization)


def distinct_rows(rows: Floats) -> tuple[Indices, Indices]:
    """The first row of each distinct value, in lexicographic order, and each row's place in that list."""
    leading = rows[:, 0].copy()
    order = np.argsort(leading)
    starts = np.ones(len(rows) + 1, bool)
    starts[1:-1] = leading[order[1:]] != leading[order[:-1]]
    tied = np.flatnonzero(~(starts[:-1] & starts[1:]))  # few, as the first number tells most rows apart
    tied_rows = np.sort(order[tied])
    keys = _sortable(rows[tied_rows])
    by_key = np.argsort(keys.view(f"V{keys.shape[1]}").ravel(), kind="stable")
    order[tied] = tied_rows[by_key]
    starts[tied] = _differs_from_previous(keys, by_key)
    place_of_row = np.empty_like(order)
    place_of_row[order] = np.cumsum(starts[:-1]) - 1
    return order[starts[:-1]], place_of_row


def _sortable(rows: Floats) -> Indices:
    """Each row as bytes that sort as its numbers do. Sorting those is far quicker than `lexsort`."""
    floats = rows.astype(np.result_type(rows.dtype, np.float32), order="C")
    floats += 0.0  # turns -0.0 into 0.0
    bits = floats.view(f"i{floats.itemsize}")
    bits ^= (bits >> (8 * floats.itemsize - 1)) | np.iinfo(bits.dtype).min
    return bits.byteswap(inplace=True).view(np.uint8)


@kernel
def _differs_from_previous(rows: Indices, order: Indices) -> Mask:
    differs = np.ones(len(order), np.bool_)
    for place in range(1, len(order)):
        column = 0
        while column < rows.shape[1] and rows[order[place], column] == rows[order[place - 1], column]:
            column += 1
        differs[place] = column < rows.shape[1]
    return differs
