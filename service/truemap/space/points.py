"""Points, and the questions about their distances that every method and score asks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, silent
from truemap.space import ranks
from truemap.space.compiled import parallel_kernel
from truemap.space.frame import Frame
from truemap.space.principal import PrincipalAxes, principal_axes
from truemap.space.products import product

DENSE_ROWS = 16_000
"""Nothing of size n x n is held for more points than this."""
BLOCK_ENTRIES = 2**24


@dataclass(frozen=True)
class Neighbors:
    """Each point's nearest others, nearest first. Both arrays are (n, k)."""

    indices: Indices
    distances: Floats


class Points:
    """An (n, dim) float64 array near the origin, at a scale near 1. It remembers what it has worked out."""

    def __init__(self, array: Floats) -> None:
        self.array = np.ascontiguousarray(array)
        self._graph: Neighbors | None = None
        self._axes: dict[int, PrincipalAxes] = {}

    @classmethod
    def framed(cls, rows: Floats) -> "Points":
        """Points with the same shape as `rows`, whatever their offset and scale."""
        return cls(Frame.around(rows).apply(rows))

    def __len__(self) -> int:
        return len(self.array)

    def principal_axes(self, count: int) -> PrincipalAxes:
        fitted = max(count, 3)  # one fit serves every 2-D and 3-D layout and start
        if fitted not in self._axes:
            self._axes[fitted] = principal_axes(self.array, fitted)
        axes = self._axes[fitted]
        return PrincipalAxes(axes.mean, axes.basis[:count], axes.variance_ratio[:count])

    def neighbors(self, k: int, progress: Progress = silent) -> Neighbors:
        """The exact graph of each point's k nearest."""
        if self._graph is None or self._graph.indices.shape[1] < k:
            self._graph = self.neighbors_of(np.arange(len(self)), k, progress)
        return Neighbors(self._graph.indices[:, :k], self._graph.distances[:, :k])

    def neighbors_of(self, rows: Indices, k: int, progress: Progress = silent) -> Neighbors:
        if self._graph is not None and self._graph.indices.shape[1] >= k:
            return Neighbors(self._graph.indices[rows, :k], self._graph.distances[rows, :k])
        parts = [
            ranks.nearest(products, rows[part], self.array, self._norms, k)
            for part, products in self._product_blocks(rows, progress)
        ]
        return Neighbors(*map(np.concatenate, zip(*parts, strict=True)))

    def ranks(self, rows: Indices, targets: Indices, progress: Progress = silent) -> Indices:
        """The rank of each `targets[r, t]` by distance from point `rows[r]`; the nearest other has rank 1."""
        return np.concatenate(
            [
                ranks.ranks(
                    products, rows[part], self.array, self._norms, np.ascontiguousarray(targets[part])
                )
                for part, products in self._product_blocks(rows, progress)
            ]
        )

    def distances(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        """The float32 matrix of distances from `rows` to `columns`, each by default all the points."""
        everything = np.arange(len(self))
        if rows is None and columns is None:
            products = self._gram
        else:
            products = product(self._single[rows], self._single[columns])
        rows, columns = (everything if given is None else given for given in (rows, columns))
        return _distances(products, rows, columns, self.array, self._norms)

    def pair_distances(self, first: Indices, second: Indices) -> Floats:
        """The distance between each `first[p]` and `second[p]`, computed directly in float64."""
        return _pair_distances(self.array, first, second)

    def _product_blocks(self, rows: Indices, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """Dot products of `rows`, which are in rising order, with all points: a few rows at a time."""
        # Keeping the whole product pays only where it is dear to compute.
        keep = len(rows) == len(self) <= DENSE_ROWS and self.array.shape[1] > 32
        step = max(128, BLOCK_ENTRIES // len(self))
        for start in range(0, len(rows), step):
            progress("neighbours", start / len(rows))
            part = slice(start, start + step)
            yield part, self._gram[part] if keep else product(self._single[rows[part]], self._single)

    @cached_property
    def _single(self) -> Floats:
        return self.array.astype(np.float32)

    @cached_property
    def _norms(self) -> Floats:
        return np.einsum("ij,ij->i", self.array, self.array).astype(np.float32)

    @cached_property
    def _gram(self) -> Floats:
        return product(self._single, self._single)


@parallel_kernel
def _distances(products: Floats, rows: Indices, columns: Indices, points: Floats, norms: Floats) -> Floats:
    result = np.empty_like(products)
    for r in prange(len(rows)):
        for c, j in enumerate(columns):
            estimate = norms[rows[r]] + norms[j] - 2.0 * products[r, c]
            result[r, c] = np.sqrt(ranks.refined(estimate, points, norms, rows[r], j))
    return result


@parallel_kernel
def _pair_distances(points: Floats, first: Indices, second: Indices) -> Floats:
    result = np.empty(len(first))
    for p in prange(len(first)):
        result[p] = np.sqrt(ranks.squared_distance(points[first[p]], points[second[p]]))
    return result
