"""Neighbours, ranks and distances on the CPU, a block of products at a time."""

from collections.abc import Iterator

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, silent
from truemap.contract.sizes import DENSE_POINTS
from truemap.devices.cpu import ranks
from truemap.devices.cpu.cells import overlapping_cells
from truemap.devices.cpu.ranks import Block
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points, pair_distances
from truemap.space.products import BLOCK_ENTRIES, gram, product, scatter

MIN_BLOCK_ROWS = 128
QUERY_BATCH_SIZE = 1024
MAX_DIRECT_DIMENSIONS = 3
"""With so few axes, the kernels compute distances quicker than they could read them."""
MAX_CHEAP_DIMENSIONS = 32
"""Up to here, a product is quicker to compute again than to keep."""
MIN_CANDIDATES = 10
"""For each neighbour wanted. A cell with fewer searches all the points."""
NO_AXES = np.empty((0, 0), np.float32)


class CpuDistances:
    def __init__(self, points: Points, all_pairs: bool) -> None:
        is_worth_keeping = points.dim > MAX_CHEAP_DIMENSIONS and MIN_BLOCK_ROWS <= len(points) <= DENSE_POINTS
        self._points = points
        self._all_products = gram(points.float32) if all_pairs and is_worth_keeping else None
        self._all = np.arange(len(points))
        self._is_direct = points.dim <= MAX_DIRECT_DIMENSIONS
        self._axes = np.ascontiguousarray(points.float32.T) if self._is_direct else NO_AXES

    def nearest(self, rows: Indices, k: int, progress: Progress) -> NeighborGraph:
        parts = [self._nearest(rows[part], self._all, k) for part in self._parts(rows, self._all, progress)]
        indices, distances = map(np.concatenate, zip(*parts, strict=True))
        return NeighborGraph(rows, indices, distances)

    def approximate_nearest(self, k: int, progress: Progress) -> NeighborGraph:
        n = len(self._all)
        indices = np.empty((n, k), np.int32)
        distances = np.empty((n, k), np.float32)
        done = 0
        for rows, around in overlapping_cells(self._points.float32):
            columns = around.astype(int) if len(around) > MIN_CANDIDATES * k else self._all
            for part in self._parts(rows, columns, silent):
                progress("neighbours", done / n)
                indices[rows[part]], distances[rows[part]] = self._nearest(rows[part], columns, k)
                done += len(rows[part])
        return NeighborGraph(self._all, indices, distances, is_exact=False)

    def nearest_to(self, queries: Floats, k: int, progress: Progress) -> NeighborGraph:
        n = len(self._all)
        rows_that_fit = max(MIN_BLOCK_ROWS, BLOCK_ENTRIES // n)
        step = min(len(queries), QUERY_BATCH_SIZE, rows_that_fit)
        both = np.vstack([self._points.array, queries[:step]])
        parts = []
        for start in range(0, len(queries), step):
            progress("neighbours", start / len(queries))
            batch = Points(queries[start : start + step])
            both[n : n + len(batch)] = batch.array
            columns = np.arange(n + len(batch))
            # The kernel wants the rows among the columns, so they go there at an endless distance.
            products = np.full((len(batch), len(columns)), -np.inf, np.float32)
            products[:, :n] = product(batch.float32, self._points.float32)
            squared_norms = np.append(self._points.squared_norms, batch.squared_norms)
            indices, _ = ranks.nearest(Block(products, NO_AXES, squared_norms, columns, both), columns[n:], k)
            lengths = pair_distances(both, columns[n:].repeat(k), indices.ravel().astype(int))
            parts.append((indices, lengths.reshape(-1, k)))
        indices, distances = map(np.concatenate, zip(*parts, strict=True))
        return NeighborGraph(np.arange(len(queries)), indices, distances)

    def ranks(self, rows: Indices, targets: Indices, progress: Progress) -> Indices:
        parts = [
            ranks.ranks(self._block(rows[part], self._all), rows[part], np.ascontiguousarray(targets[part]))
            for part in self._parts(rows, self._all, progress)
        ]
        return np.concatenate(parts)

    def nearest_and_ranks(
        self, rows: Indices, k: int, targets: Indices, progress: Progress
    ) -> tuple[NeighborGraph, Indices]:
        parts = []
        for part in self._parts(rows, self._all, progress):
            block = self._block(rows[part], self._all)
            ranked = ranks.ranks(block, rows[part], np.ascontiguousarray(targets[part]))
            parts.append((*ranks.nearest(block, rows[part], k), ranked))
        indices, distances, ranked = map(np.concatenate, zip(*parts, strict=True))
        return NeighborGraph(rows, indices, distances), ranked

    def block(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        rows = self._all if rows is None else rows
        columns = self._all if columns is None else columns
        products = self._products(rows, columns)
        return ranks.distances(products, rows, columns, self._points.array, self._points.squared_norms)

    def scatter(self) -> Floats:
        return scatter(self._points.array)

    def _nearest(self, rows: Indices, columns: Indices, k: int) -> tuple[Indices, Floats]:
        return ranks.nearest(self._block(rows, columns), np.searchsorted(columns, rows), k)

    def _block(self, rows: Indices, columns: Indices) -> Block:
        axes = NO_AXES
        if self._is_direct:
            products = np.empty((len(rows), 0), np.float32)
            axes = self._axes if columns is self._all else self._axes[:, columns].copy()
        else:
            products = self._products(rows, columns)
        return Block(products, axes, self._points.squared_norms[columns], columns, self._points.array)

    def _parts(self, rows: Indices, columns: Indices, progress: Progress) -> Iterator[slice]:
        """Runs of rows whose products with the columns fit in a block."""
        entries = 16 * BLOCK_ENTRIES if self._is_direct else BLOCK_ENTRIES  # then no products are stored
        step = max(MIN_BLOCK_ROWS, entries // len(columns))
        for start in range(0, len(rows), step):
            progress("neighbours", start / len(rows))
            yield slice(start, start + step)

    def _products(self, rows: Indices, columns: Indices) -> Floats:
        float32 = self._points.float32
        if columns is not self._all:
            return product(float32[rows], float32[columns])
        if self._all_products is None:
            return product(float32[rows], float32)
        is_one_run = (np.diff(rows) == 1).all()
        return self._all_products[rows[0] : rows[-1] + 1] if is_one_run else self._all_products[rows]
