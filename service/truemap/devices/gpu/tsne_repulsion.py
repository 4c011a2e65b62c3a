"""t-SNE's repulsion between all drawn points, on the GPU.

In the plane it is the particle-mesh method: the points are spread onto a grid, one FFT convolves the grid
with the force, and each point reads the result. A grid in 3-D would be too large, so there it sums all pairs.
"""

from functools import lru_cache

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from truemap.devices.cpu import tsne_repulsion as on_cpu
from truemap.devices.cpu.tsne_loss import LARGE_STEP_ANGLE
from truemap.devices.gpu.pairs import differences, own_rows, store_sums

SPACING = 0.25
GRID_SIZES = [size << shift for shift in range(7) for size in (128, 192)][:-1]
"""Few, since each needs an FFT plan. The points keep to one half, so that no force wraps round."""
STEPS_PER_GRID = 10
"""Fitting the grid to the points has to wait for the card."""
ONE = tl.constexpr(2**20)
"""A point's mass. Whole numbers add to the same sum in any order, so a run repeats exactly."""
POINTS_PER_PROGRAM = 256
MAX_DIRECT_POINTS = 300_000
"""Past this, all pairs take longer than the CPU's tree."""
DIRECT_ROWS = 32
DIRECT_COLUMNS = 64


class Repulsion:
    def __init__(self) -> None:
        self._steps = 0
        self._tree: on_cpu.Repulsion | None = None

    def __call__(self, axes: Tensor) -> tuple[Tensor, Tensor]:
        """With w = 1 / (1 + d^2): each point's sum of w^2 * difference, shaped as `axes`, and w's sum."""
        n = axes.shape[1]
        if len(axes) == 2:
            return self._by_mesh(axes)
        if n <= MAX_DIRECT_POINTS:
            sums = axes.new_empty((4, n))
            _all_pairs[(triton.cdiv(n, DIRECT_ROWS),)](axes, sums, n, DIRECT_ROWS, DIRECT_COLUMNS)
            return sums[:3], (sums[3] - 1).sum()
        self._tree = self._tree or on_cpu.Repulsion(n, LARGE_STEP_ANGLE)
        push = np.empty(axes.shape, np.float32)
        total = self._tree(axes.cpu().numpy(), push)
        return axes.new_tensor(push), axes.new_tensor(total)

    def _by_mesh(self, axes: Tensor) -> tuple[Tensor, Tensor]:
        if self._steps % STEPS_PER_GRID == 0:
            self._fit_grid(axes)
        self._steps += 1
        n = axes.shape[1]
        grid = (triton.cdiv(n, POINTS_PER_PROGRAM),)
        where = (axes, self._centre, n, self._size, self._spacing, POINTS_PER_PROGRAM)
        masses = axes.new_zeros((self._size, self._size), dtype=torch.int64)
        _spread[grid](masses, *where)
        spectra = _spectra(self._size, self._spacing, axes.device)
        fields = torch.fft.irfft2(torch.fft.rfft2(masses / ONE.value) * spectra).contiguous()
        sums = axes.new_empty((3, n))
        _read[grid](fields, sums, *where)
        return sums[:2], sums[2].sum()

    def _fit_grid(self, axes: Tensor) -> None:
        low, high = axes.aminmax(dim=1)
        width = 2 * (1.2 * float((high - low).max()) + 10)  # with room to move until the next fit
        self._centre = (low + high) / 2
        self._spacing = SPACING
        while width > self._spacing * GRID_SIZES[-1]:
            self._spacing *= 2
        self._size = next(size for size in GRID_SIZES if width <= self._spacing * size)


@lru_cache(3)
def _spectra(size: int, spacing: float, place: torch.device) -> Tensor:
    """Of the force along x and y, and of w."""
    steps = torch.fft.fftfreq(size, 1 / (size * spacing), device=place)
    dx, dy = torch.meshgrid(steps, steps, indexing="ij")
    w = 1 / (1 + dx * dx + dy * dy)
    return torch.fft.rfft2(torch.stack([w * w * dx, w * w * dy, w]))


@triton.jit
def _cell(
    axes: tl.tensor, centre: tl.tensor, row: tl.tensor, n: int, size: int, spacing: float
) -> tuple[tl.tensor, tl.tensor, tl.tensor]:
    """Each point's cell, and how far along its two sides the point lies."""
    last = size // 2 - 1.01
    u = tl.clamp((tl.load(axes + row) - tl.load(centre)) / spacing + size // 4, 0.0, last)
    v = tl.clamp((tl.load(axes + n + row) - tl.load(centre + 1)) / spacing + size // 4, 0.0, last)
    return u.to(tl.int32) * size + v.to(tl.int32), u - tl.floor(u), v - tl.floor(v)


@triton.jit(do_not_specialize=["axes", "n"])
def _spread(
    masses: tl.tensor,
    axes: tl.tensor,
    centre: tl.tensor,
    n: int,
    size: int,
    spacing: float,
    ROWS: tl.constexpr,
) -> None:
    cell, s, t = _cell(axes, centre, own_rows(n, ROWS), n, size, spacing)
    exists = tl.program_id(0) * ROWS + tl.arange(0, ROWS) < n
    tl.atomic_add(masses + cell, ((1 - s) * (1 - t) * ONE).to(tl.int64), mask=exists, sem="relaxed")
    tl.atomic_add(masses + cell + 1, ((1 - s) * t * ONE).to(tl.int64), mask=exists, sem="relaxed")
    tl.atomic_add(masses + cell + size, (s * (1 - t) * ONE).to(tl.int64), mask=exists, sem="relaxed")
    tl.atomic_add(masses + cell + size + 1, (s * t * ONE).to(tl.int64), mask=exists, sem="relaxed")


@triton.jit(do_not_specialize=["axes", "n"])
def _read(
    fields: tl.tensor,
    sums: tl.tensor,
    axes: tl.tensor,
    centre: tl.tensor,
    n: int,
    size: int,
    spacing: float,
    ROWS: tl.constexpr,
) -> None:
    row = own_rows(n, ROWS)
    cell, s, t = _cell(axes, centre, row, n, size, spacing)
    # A point also meets its own mass, spread over four corners. That adds to its w, but not to its push.
    apart_x = 2 * s * (1 - s)
    apart_y = 2 * t * (1 - t)
    one_apart = apart_x + apart_y - 2 * apart_x * apart_y
    squared = spacing * spacing
    own = (1 - apart_x) * (1 - apart_y) + one_apart / (1 + squared) + apart_x * apart_y / (1 + 2 * squared)
    for field in tl.static_range(3):
        corner = fields + field * size * size + cell
        near = (1 - t) * tl.load(corner) + t * tl.load(corner + 1)
        far = (1 - t) * tl.load(corner + size) + t * tl.load(corner + size + 1)
        value = (1 - s) * near + s * far
        tl.store(sums + field * n + row, value - own if field == 2 else value)


@triton.jit(do_not_specialize=["axes", "n"])
def _all_pairs(axes: tl.tensor, sums: tl.tensor, n: int, ROWS: tl.constexpr, COLUMNS: tl.constexpr) -> None:
    row = own_rows(n, ROWS)
    push_x = tl.zeros((ROWS, COLUMNS), tl.float32)
    push_y = tl.zeros_like(push_x)
    push_z = tl.zeros_like(push_x)
    total = tl.zeros_like(push_x)
    for start in range(0, n, COLUMNS):
        column = (start + tl.arange(0, COLUMNS))[None, :]
        dx, dy, dz = differences(axes, n, row, axes, n, tl.minimum(column, n - 1), True)
        w = tl.where(column < n, 1 / (1 + dx * dx + dy * dy + dz * dz), 0.0)
        push_x += w * w * dx
        push_y += w * w * dy
        push_z += w * w * dz
        total += w
    store_sums(sums, n, row, push_x, push_y, push_z, total)
