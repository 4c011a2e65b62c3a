"""The gradient of UMAP's cross entropy. Each point sums its own forces, so threads never race."""

import triton
import triton.language as tl
from torch import Tensor

from truemap.devices.gpu.edges import Edges, edge_tile, most_edges
from truemap.devices.gpu.pairs import differences, own_rows, store_sums
from truemap.space import device
from truemap.space.device import Curve

MAX_FORCE = tl.constexpr(device.MAX_FORCE)
NEGATIVE_RATE = tl.constexpr(device.NEGATIVE_RATE)
SOFTENING = tl.constexpr(device.SOFTENING)
TINY = tl.constexpr(1e-12)
ROWS_PER_PROGRAM = 16


class CrossEntropy:
    def __init__(self, edges: Edges, curve: Curve) -> None:
        self._edges = edges
        self._curve = curve

    def gradient(self, axes: Tensor, shuffled: Tensor, shifts: Tensor) -> Tensor:
        """The number of `shifts` is a power of two."""
        n = axes.shape[1]
        sums = axes.new_empty((4, n))
        sizes = (n, len(axes) == 3, ROWS_PER_PROGRAM, len(shifts))
        grid = (triton.cdiv(n, ROWS_PER_PROGRAM),)
        _gradient[grid](
            axes, axes.index_select(1, shuffled), shifts, *self._edges, sums, *self._curve, *sizes
        )
        return sums[: len(axes)]


@triton.jit
def _limited(force: tl.tensor) -> tl.tensor:
    return tl.clamp(force, -MAX_FORCE, MAX_FORCE)


@triton.jit(do_not_specialize=["n"])
def _gradient(
    axes: tl.tensor,
    shuffled_axes: tl.tensor,
    shifts: tl.tensor,
    starts: tl.tensor,
    neighbors: tl.tensor,
    weights: tl.tensor,
    sums: tl.tensor,
    a: float,
    b: float,
    n: int,
    IN_3D: tl.constexpr,
    ROWS: tl.constexpr,
    N_SHIFTS: tl.constexpr,
) -> None:
    row = own_rows(n, ROWS)
    slope_x = tl.zeros((ROWS, N_SHIFTS), tl.float32)
    slope_y = tl.zeros_like(slope_x)
    slope_z = tl.zeros_like(slope_x)
    degree = tl.zeros_like(slope_x)
    for offset in range(0, most_edges(starts, row), N_SHIFTS):
        other, weight = edge_tile(starts, neighbors, weights, row, offset, N_SHIFTS)
        dx, dy, dz = differences(axes, n, row, axes, n, other, IN_3D)
        squared = dx * dx + dy * dy + dz * dz + TINY
        power = a * tl.exp2(b * tl.log2(squared))
        pull = 2 * b * power / (squared * (1 + power))
        slope_x += 2 * weight * _limited(pull * dx)  # an edge pulls from both of its ends
        slope_y += 2 * weight * _limited(pull * dy)
        slope_z += 2 * weight * _limited(pull * dz)
        degree += weight
    negative = (row[:, None] + tl.load(shifts + tl.arange(0, N_SHIFTS))[None, :]) % n
    dx, dy, dz = differences(axes, n, row, shuffled_axes, n, negative, IN_3D)
    squared = dx * dx + dy * dy + dz * dz + TINY
    push = 2 * b / ((SOFTENING + squared) * (1 + a * tl.exp2(b * tl.log2(squared))))
    share = NEGATIVE_RATE / N_SHIFTS * tl.sum(degree, 1)[:, None]
    slope_x -= share * _limited(push * dx)
    slope_y -= share * _limited(push * dy)
    slope_z -= share * _limited(push * dz)
    store_sums(sums, n, row, slope_x, slope_y, slope_z, degree)
