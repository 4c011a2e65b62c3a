"""The one prepared space that every method and score works on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.sets import Metric
from truemap.space.compiled import kernel
from truemap.space.frame import Frame, unit_rows
from truemap.space.points import Points
from truemap.space.ranks import squared_distance

SCALE_SAMPLE = 64
NOISE = 1e-4
"""Points closer than this share of the data's scale differ only by rounding noise."""


@dataclass(frozen=True)
class Space:
    """The distinct rows, framed, in an order that depends only on their content.

    That makes results independent of row order, offset and scale, puts copies in one place, and settles ties.
    """

    points: Points
    point_of_row: Indices
    frame: Frame

    @cached_property
    def row_of_point(self) -> Indices:
        """The first row at each point."""
        return np.unique(self.point_of_row, return_index=True)[1]

    @cached_property
    def denoised(self) -> "Space":
        """This space with points that differ only by rounding noise merged, as layouts want it."""
        points = self.points.array
        leader = _leaders(points, _shadows(points), NOISE * self._scale())
        kept, point_of_point = np.unique(leader, return_inverse=True)
        if len(kept) == len(points):
            return self
        return Space(Points(points[kept]), point_of_point[self.point_of_row], self.frame)

    def beside(self, layout: Floats) -> "Space":
        """The space to score a layout against. Copies that the layout tears apart are separate points."""
        if np.array_equal(layout, layout[self.row_of_point][self.point_of_row]):
            return self
        rows, point_of_row = distinct_rows(np.column_stack([self.point_of_row, layout]))
        return Space(Points(self.points.array[self.point_of_row[rows]]), point_of_row, self.frame)

    def drawn(self, layout: Floats) -> Points:
        """These points as they are in a layout that has a row for each row."""
        return Points.framed(layout[self.row_of_point])

    def sha256(self) -> str:
        digest = hashlib.sha256(np.append(self.frame.centre, self.frame.unit).tobytes())
        digest.update(self.points.array.data)
        return digest.hexdigest()

    def _scale(self) -> float:
        """The rows' usual length or their spread, whichever is less: offsets and outliers swell one each."""
        points = self.points.array[:: max(1, len(self.points) // SCALE_SAMPLE)]
        origin = np.clip(-self.frame.centre / self.frame.unit, -1e100, 1e100)
        squares, mean = np.einsum("ij,ij->i", points, points), points.mean(axis=0)
        lengths = squares - 2 * points @ origin + origin @ origin
        return float(np.sqrt(max(0.0, min(np.median(lengths), squares.mean() - mean @ mean))))


def prepare(vectors: Floats, metric: Metric) -> Space:
    rows = (
        unit_rows(vectors)
        if metric == "cosine"
        else vectors.astype(np.result_type(vectors.dtype, np.float32), copy=False)
    )
    first_rows, point_of_row = distinct_rows(rows)
    frame = Frame.around(rows, first_rows)
    return Space(Points(frame.apply(rows, first_rows)), point_of_row, frame)


def distinct_rows(rows: Floats) -> tuple[Indices, Indices]:
    """The first row of each distinct value, in lexicographic order, and each row's place in that list."""
    order = np.argsort(rows[:, 0], kind="stable")
    starts = np.ones(len(rows) + 1, bool)
    starts[1:-1] = rows[order[1:], 0] != rows[order[:-1], 0]
    tied = np.flatnonzero(~(starts[:-1] & starts[1:]))  # few, as the first number tells most rows apart
    keys = _sortable(rows[order[tied]])
    by_key = np.argsort(keys.view(f"V{keys.shape[1]}").ravel(), kind="stable")
    order[tied], starts[tied] = order[tied[by_key]], _differs_from_previous(keys, by_key)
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


def _shadows(points: Floats) -> Floats:
    """The points along two fixed orthonormal directions, which never lengthens a distance."""
    directions = np.random.default_rng(0).standard_normal((points.shape[1], 2))
    return points @ np.linalg.qr(directions)[0]


@kernel
def _leaders(points: Floats, shadows: Floats, radius: float) -> Indices:
    """For each point, itself or a point within `radius` that stands for it."""
    order = np.argsort(shadows[:, 0], kind="mergesort")
    shadows = shadows[order]
    leader = np.arange(len(points))
    for place, i in enumerate(order):
        if leader[i] != i:
            continue
        for later in range(place + 1, len(order)):
            if shadows[later, 0] - shadows[place, 0] > radius:
                break
            if abs(shadows[later, -1] - shadows[place, -1]) <= radius:
                j = order[later]
                if leader[j] == j and squared_distance(points[i], points[j]) <= radius**2:
                    leader[j] = i
    return leader
