"""Sammon's loss and its gradient, in one pass over the distances."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from truemap.devices.gpu.pairs import differences, own_rows, store_sums

TINY = tl.constexpr(1e-30)
ROWS_PER_PROGRAM = 8
COLUMNS_PER_STEP = 256


class Stress:
    def __init__(self, distances: Tensor, anchors: Tensor | None) -> None:
        self._distances = distances
        self._anchors = anchors
        self._total = float(distances.sum(1).sum(dtype=torch.float64))
        # Without anchors each pair stands twice in the matrix, and both entries move with the point.
        self._factor = (4 if anchors is None else 2) / self._total
        weights = torch.where(distances > TINY.value, 1 / distances, 0).sum(1) + TINY.value
        self.safe_steps = 1 / (self._factor * weights)

    def __call__(self, axes: Tensor) -> tuple[float, Tensor]:
        axes = axes.contiguous()
        fixed = axes if self._anchors is None else self._anchors.contiguous()
        n, m = self._distances.shape
        sums = axes.new_empty((4, n))
        sizes = (n, m, len(axes) == 3, ROWS_PER_PROGRAM, COLUMNS_PER_STEP)
        _row_sums[(triton.cdiv(n, ROWS_PER_PROGRAM),)](self._distances, axes, fixed, sums, *sizes)
        return float(sums[3].sum(dtype=torch.float64)) / self._total, sums[: len(axes)] * self._factor


@triton.jit(do_not_specialize=["n", "m"])
def _row_sums(
    distances: tl.tensor,
    axes: tl.tensor,
    fixed: tl.tensor,
    sums: tl.tensor,
    n: int,
    m: int,
    IN_3D: tl.constexpr,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    """Each row's pull, and its sum of (D - d)^2 / D."""
    row = own_rows(n, ROWS)
    pull_x = tl.zeros((ROWS, COLUMNS), tl.float32)
    pull_y = tl.zeros_like(pull_x)
    pull_z = tl.zeros_like(pull_x)
    stress = tl.zeros_like(pull_x)
    for start in range(0, m, COLUMNS):
        column = (start + tl.arange(0, COLUMNS))[None, :]
        true = tl.load(distances + row.to(tl.int64)[:, None] * m + column, mask=column < m, other=0)
        dx, dy, dz = differences(axes, n, row, fixed, m, tl.minimum(column, m - 1), IN_3D)
        drawn = tl.sqrt(dx * dx + dy * dy + dz * dz + TINY)
        excess = drawn - true
        both = true * drawn
        pull = tl.where(both > TINY, excess / tl.maximum(both, TINY), 0.0)
        pull_x += pull * dx
        pull_y += pull * dy
        pull_z += pull * dz
        stress += pull * excess * drawn
    store_sums(sums, n, row, pull_x, pull_y, pull_z, stress)
