"""Exact neighbours, ranks and distances on the GPU.

Each squared distance is summed directly in float64. Its `tie_key` and its column then share one integer, the
sort key, so that comparing two keys settles ties too.
"""

from collections.abc import Iterator

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress, silent
from truemap.devices.cpu.distances import CpuDistances
from truemap.devices.gpu.shortlist import half_precision_graph
from truemap.space.graph import NeighborGraph
from truemap.space.points import TIE_BITS, Points

COLUMN_BITS = tl.constexpr(TIE_BITS)
HALF_A_TIE = tl.constexpr(2 ** (TIE_BITS - 1))
COLUMN_MASK = 2**TIE_BITS - 1
"""Room for over twice the rows that a set may have."""
LAST_KEY = tl.constexpr(2**63 - 1)
TILE = 64
TARGETS_PER_PROGRAM = 16
KEYS_PER_STEP = 1024
COUNTING_WARPS = 8
UPLOAD_ENTRIES = 2**23


class GpuDistances:
    def __init__(self, points: Points, place: str, batch_entries: int) -> None:
        self._points = points
        self._place = place
        self._batch_entries = batch_entries
        self._axes = self._axes_of(points.array)
        self._all = np.arange(len(points))

    def nearest(self, rows: Indices, k: int, progress: Progress) -> NeighborGraph:
        return _graph(rows, [_smallest(keys, k) for _, keys in self._keys_of_rows(rows, progress)])

    def approximate_nearest(self, k: int, progress: Progress) -> NeighborGraph:
        graph = half_precision_graph(self._axes.T, k, self._batch_entries, progress)
        return graph or CpuDistances(self._points, all_pairs=False).approximate_nearest(k, progress)

    def nearest_to(self, queries: Floats, k: int, progress: Progress) -> NeighborGraph:
        smallest = [
            _smallest(_keys(self._axes_of(queries[part]), self._axes), k)
            for part in self._parts(len(queries), len(self._all), progress)
        ]
        return _graph(np.arange(len(queries)), smallest)

    def ranks(self, rows: Indices, targets: Indices, progress: Progress) -> Indices:
        blocks = self._keys_of_rows(rows, progress)
        return np.concatenate([_ranks(keys, self._indices(targets[part])) for part, keys in blocks])

    def nearest_and_ranks(
        self, rows: Indices, k: int, targets: Indices, progress: Progress
    ) -> tuple[NeighborGraph, Indices]:
        smallest = []
        ranks = []
        for part, keys in self._keys_of_rows(rows, progress):
            smallest.append(_smallest(keys, k))
            ranks.append(_ranks(keys, self._indices(targets[part])))
        return _graph(rows, smallest), np.concatenate(ranks)

    def block(self, rows: Indices | None = None, columns: Indices | None = None) -> Tensor:
        rows = self._all if rows is None else rows
        right = self._axes if columns is None else self._axes[:, self._indices(columns)]
        parts = self._parts(len(rows), right.shape[1], silent)
        return torch.cat([_lengths(_keys(self._axes[:, self._indices(rows[part])], right)) for part in parts])

    def scatter(self) -> Floats:
        return (self._axes @ self._axes.T).cpu().numpy()

    def _keys_of_rows(self, rows: Indices, progress: Progress) -> Iterator[tuple[slice, Tensor]]:
        """Some rows at a time. A point is the last of all from itself."""
        for part in self._parts(len(rows), len(self._all), progress):
            own = self._indices(rows[part])
            yield part, _keys(self._axes[:, own], self._axes).scatter_(1, own[:, None], LAST_KEY.value)

    def _parts(self, n_rows: int, n_columns: int, progress: Progress) -> Iterator[slice]:
        step = max(1, self._batch_entries // n_columns)
        for start in range(0, n_rows, step):
            progress("neighbours", start / n_rows)
            yield slice(start, start + step)

    def _axes_of(self, points: Floats) -> Tensor:
        """(dim, n), so that neighbouring threads read neighbouring numbers."""
        rows = torch.as_tensor(points, dtype=torch.float64)
        axes = rows.new_empty(rows.T.shape, device=self._place)
        step = max(1, UPLOAD_ENTRIES // len(axes))
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            part = part.pin_memory() if axes.is_cuda else part  # which crosses the bus several times as fast
            axes[:, start : start + step] = part.to(self._place).T
        return axes

    def _indices(self, indices: Indices) -> Tensor:
        return torch.tensor(np.ascontiguousarray(indices), dtype=torch.int64, device=self._place)


def _smallest(keys: Tensor, k: int) -> Tensor:
    return keys.topk(k, largest=False).values


def _graph(rows: Indices, smallest: list[Tensor]) -> NeighborGraph:
    keys = torch.cat(smallest)
    return NeighborGraph(rows, (keys & COLUMN_MASK).int().cpu().numpy(), _lengths(keys).cpu().numpy())


def _ranks(keys: Tensor, targets: Tensor) -> Indices:
    counts = torch.empty_like(targets, dtype=torch.int32)
    grid = (len(keys), triton.cdiv(targets.shape[1], TARGETS_PER_PROGRAM))
    sizes = (keys.shape[1], targets.shape[1], TARGETS_PER_PROGRAM, KEYS_PER_STEP)
    _count_below[grid](keys, keys.gather(1, targets), counts, *sizes, num_warps=COUNTING_WARPS)
    return counts.cpu().numpy() + 1


def _lengths(keys: Tensor) -> Tensor:
    return (keys & ~COLUMN_MASK).view(torch.float64).sqrt_().float()


def _keys(left: Tensor, right: Tensor) -> Tensor:
    """(m, n) sort keys, for (dim, m) and (dim, n) points."""
    dim, m = left.shape
    n = right.shape[1]
    keys = torch.empty((m, n), dtype=torch.int64, device=left.device)
    # The first axis of the grid runs fastest, so each tile of columns is read from memory about once.
    grid = (triton.cdiv(m, TILE), triton.cdiv(n, TILE))
    _fill_keys[grid](left.contiguous(), right.contiguous(), keys, m, n, dim, TILE)
    return keys


@triton.jit(do_not_specialize=["m", "n", "dim"])
def _fill_keys(
    left: tl.tensor, right: tl.tensor, keys: tl.tensor, m: int, n: int, dim: int, TILE: tl.constexpr
) -> None:
    row = (tl.program_id(0) * TILE + tl.arange(0, TILE))[:, None]
    column = (tl.program_id(1) * TILE + tl.arange(0, TILE))[None, :]
    ours = left + tl.minimum(row, m - 1)
    theirs = right + tl.minimum(column, n - 1)
    squared = tl.zeros((TILE, TILE), tl.float64)
    for _ in range(dim):
        difference = tl.load(ours) - tl.load(theirs)
        squared += difference * difference
        ours += m
        theirs += n
    tie_key = (squared.to(tl.int64, bitcast=True) + HALF_A_TIE) >> COLUMN_BITS
    key = (tie_key << COLUMN_BITS) | column
    tl.store(keys + row.to(tl.int64) * n + column, key, mask=(row < m) & (column < n))


@triton.jit(do_not_specialize=["n", "n_targets"])
def _count_below(
    keys: tl.tensor,
    limits: tl.tensor,
    counts: tl.tensor,
    n: int,
    n_targets: int,
    TARGETS: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    row = tl.program_id(0).to(tl.int64)
    target = tl.program_id(1) * TARGETS + tl.arange(0, TARGETS)
    limit = tl.load(limits + row * n_targets + target, mask=target < n_targets, other=0)
    below = tl.zeros((TARGETS, STEP), tl.int32)
    for start in range(0, n, STEP):
        column = start + tl.arange(0, STEP)
        key = tl.load(keys + row * n + column, mask=column < n, other=LAST_KEY)
        below += (key[None, :] < limit[:, None]).to(tl.int32)
    tl.store(counts + row * n_targets + target, tl.sum(below, 1), mask=target < n_targets)
