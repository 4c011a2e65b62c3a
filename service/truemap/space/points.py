"""Points, and the questions about their distances that every method and score asks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, silent
from truemap.contract.sizes import DENSE_ROWS, EXACT_ROWS
from truemap.space import cuda, ranks
from truemap.space.cells import overlapping_cells
from truemap.space.compiled import parallel_kernel
from truemap.space.frame import Frame
from truemap.space.principal import leading_axes
from truemap.space.products import gram, product
from truemap.space.ranks import Block

BLOCK_ENTRIES = 2**24
OUTSIDERS_AT_ONCE = 1024
NO_AXES = np.empty((0, 0), np.float32)
FEWEST_CANDIDATES = 10
"""For each neighbour wanted. A cell with fewer searches all the points."""


@dataclass(frozen=True)
class Neighbors:
    """Each point's nearest others, nearest first. Both arrays are (n, k)."""

    indices: Indices
    distances: Floats

    def cut(self, rows: Indices | slice, k: int) -> "Neighbors":
        return Neighbors(self.indices[rows, :k], self.distances[rows, :k])


class Points:
    """An (n, dim) float64 array near the origin, at a scale near 1. It remembers what it has worked out.

    Wherever a method takes `rows` or `columns`, they are distinct points in rising order. Only
    `distances` takes any rows.
    """

    def __init__(self, array: Floats) -> None:
        self.array = np.ascontiguousarray(array)
        self._all = np.arange(len(array))
        self._graph: Neighbors | None = None
        self._last_search: tuple[Indices, Neighbors] | None = None

    @classmethod
    def framed(cls, rows: Floats) -> "Points":
        """Points with the same shape as `rows`, whatever their offset and scale."""
        return cls(Frame.around(rows).apply(rows))

    def __len__(self) -> int:
        return len(self.array)

    @property
    def single(self) -> Floats:
        return self._rounded[0]

    @cached_property
    def rough_components(self) -> Floats:
        """(n, 3) nearly the first principal components, which is all that a start needs."""
        components = product(self.single, leading_axes(self.single, 3)).astype(np.float64)
        return components - components.mean(axis=0)

    def graph(self, k: int, progress: Progress = silent) -> Neighbors:
        """Every point's k nearest, for layouts. Above `EXACT_ROWS` it misses a few, and no score uses it."""
        if len(self) <= EXACT_ROWS:
            return self.neighbors(self._all, k, progress)
        if self._graph is None or self._graph.indices.shape[1] < k:
            self._graph = self._by_cells(k, progress)
        return self._graph.cut(slice(None), k)

    def has_graph(self, k: int) -> bool:
        """Whether `graph` would cost nothing more."""
        if len(self) > EXACT_ROWS:
            return self._graph is not None and self._graph.indices.shape[1] >= k
        return self._was_searched(self._all, k)

    def neighbors(self, rows: Indices, k: int, progress: Progress = silent) -> Neighbors:
        """The exact k nearest of some points."""
        if self._last_search and self._was_searched(rows, k):
            searched, found = self._last_search
            return found.cut(np.searchsorted(searched, rows), k)
        parts = [self._nearest(rows[part], self._all, k) for part in self._blocks(rows, len(self), progress)]
        self._last_search = rows, Neighbors(*map(np.concatenate, zip(*parts, strict=True)))
        return self._last_search[1]

    def nearest_to(self, outsiders: Floats, k: int, progress: Progress = silent) -> Neighbors:
        """The exact k nearest of these points to each of `outsiders`, whatever the other outsiders are."""
        n, step = len(self), min(len(outsiders), OUTSIDERS_AT_ONCE, max(128, BLOCK_ENTRIES // len(self)))
        both, parts = np.vstack([self.array, outsiders[:step]]), []
        for start in range(0, len(outsiders), step):
            progress("neighbours", start / len(outsiders))
            part = Points(outsiders[start : start + step])
            both[n : n + len(part)], columns = part.array, np.arange(n + len(part))
            # The kernel wants the rows among the columns, so they go there at an endless distance.
            products = np.full((len(part), len(columns)), -np.inf, np.float32)
            products[:, :n] = product(part.single, self.single)
            block = Block(products, NO_AXES, np.append(self._norms, part._norms), columns, both)
            indices = ranks.nearest(block, columns[n:], k)[0]
            lengths = _pair_distances(both, columns[n:].repeat(k), indices.ravel().astype(int))
            parts.append((indices, lengths.reshape(-1, k)))
        return Neighbors(*map(np.concatenate, zip(*parts, strict=True)))

    def ranks(self, rows: Indices, targets: Indices, progress: Progress = silent) -> Indices:
        """The rank of each `targets[r, t]` by distance from point `rows[r]`; the nearest other has rank 1."""
        parts = [
            ranks.ranks(self._block(rows[part], self._all), rows[part], np.ascontiguousarray(targets[part]))
            for part in self._blocks(rows, len(self), progress)
        ]
        return np.concatenate(parts)

    def distances(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        """The float32 matrix of distances from `rows` to `columns`, each by default all the points."""
        rows, columns = (self._all if given is None else given for given in (rows, columns))
        return ranks.distances(self._products(rows, columns), rows, columns, self.array, self._norms)

    def pair_distances(self, first: Indices, second: Indices) -> Floats:
        """The distance between each `first[p]` and `second[p]`, computed directly in float64."""
        return _pair_distances(self.array, first, second)

    def _was_searched(self, rows: Indices, k: int) -> bool:
        if self._last_search is None or self._last_search[1].indices.shape[1] < k:
            return False
        return len(self._last_search[0]) == len(self) or bool(np.isin(rows, self._last_search[0]).all())

    def _by_cells(self, k: int, progress: Progress) -> Neighbors:
        graph, done = Neighbors(np.empty((len(self), k), np.int32), np.empty((len(self), k), np.float32)), 0
        for rows, around in overlapping_cells(self.single):
            columns = around.astype(int) if len(around) > FEWEST_CANDIDATES * k else self._all
            for part in self._blocks(rows, len(columns), silent):
                progress("neighbours", done / len(self))
                graph.indices[rows[part]], graph.distances[rows[part]] = self._nearest(rows[part], columns, k)
                done += len(rows[part])
        return graph

    def _nearest(self, rows: Indices, columns: Indices, k: int) -> tuple[Indices, Floats]:
        products = None
        if self._on_device:
            columns, products = self._on_device.shortlist(rows, columns, k)
        return ranks.nearest(self._block(rows, columns, products), np.searchsorted(columns, rows), k)

    def _block(self, rows: Indices, columns: Indices, products: Floats | None = None) -> Block:
        axes = NO_AXES
        if self._is_flat:
            products, axes = (
                np.empty((len(rows), 0), np.float32),
                self._axes if columns is self._all else self._axes[:, columns].copy(),
            )
        elif products is None:
            products = self._products(rows, columns)
        return Block(products, axes, self._norms[columns], columns, self.array)

    def _blocks(self, rows: Indices, width: int, progress: Progress) -> Iterator[slice]:
        step = max(128, BLOCK_ENTRIES * (16 if self._is_flat else 1) // width)
        for start in range(0, len(rows), step):
            progress("neighbours", start / len(rows))
            yield slice(start, start + step)

    def _products(self, rows: Indices, columns: Indices) -> Floats:
        if self._on_device:
            return self._on_device.products(rows, columns)
        if columns is not self._all:
            return product(self.single[rows], self.single[columns])
        # Keeping the whole product pays only where it is dear to compute.
        in_a_run = (np.diff(rows) == 1).all()
        if "_gram" in vars(self) or (
            in_a_run and len(rows) >= 128 and len(self) <= DENSE_ROWS and self.array.shape[1] > 32
        ):
            return self._gram[rows[0] : rows[-1] + 1] if in_a_run else self._gram[rows]
        return product(self.single[rows], self.single)

    @property
    def _is_flat(self) -> bool:
        """With so few axes, the kernels compute distances quicker than they could read them."""
        return self.array.shape[1] <= 3

    @cached_property
    def _axes(self) -> Floats:
        return np.ascontiguousarray(self.single.T)

    @property
    def _norms(self) -> Floats:
        return self._rounded[1]

    @cached_property
    def _rounded(self) -> tuple[Floats, Floats]:
        single = np.empty(self.array.shape, np.float32)
        return single, _round_into(self.array, single)

    @cached_property
    def _gram(self) -> Floats:
        return gram(self.single)

    @cached_property
    def _on_device(self) -> cuda.DeviceRows | None:
        device = None if self._is_flat else cuda.device_for(self.array.size)
        return cuda.DeviceRows(self.single, self._norms, device) if device else None


@parallel_kernel
def _pair_distances(points: Floats, first: Indices, second: Indices) -> Floats:
    result = np.empty(len(first))
    for p in prange(len(first)):
        result[p] = np.sqrt(ranks.squared_distance(points[first[p]], points[second[p]]))
    return result


@parallel_kernel
def _round_into(points: Floats, single: Floats) -> Floats:
    """Returns the points' squared lengths, which the same pass gives."""
    norms = np.empty(len(points), np.float32)
    for r in prange(len(points)):
        point, rounded, total = points[r], single[r], 0.0
        for axis in range(len(point)):
            rounded[axis] = point[axis]
            total += point[axis] ** 2
        norms[r] = total
    return norms
