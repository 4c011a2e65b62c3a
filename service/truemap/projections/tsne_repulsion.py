"""t-SNE's repulsion between all drawn points: summed directly, or on a grid for many points."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import get_num_threads, prange
from numpy.typing import NDArray
from scipy import fft

from truemap.contract.arrays import Floats
from truemap.space.compiled import kernel, parallel_kernel

GRID_FROM = 6000
WIDEST_SPACING = 0.5
FEWEST_CELLS = 48
MOST_CELLS = 2048


def repulsion(axes: Floats) -> tuple[Floats, float]:
    """With w = 1 / (1 + d^2): each point's sum of w^2 * difference, shaped as `axes`, and the sum of w."""
    if len(axes) == 2 and axes.shape[1] >= GRID_FROM:
        return on_a_grid(axes)
    return directly(axes[0], axes[1], axes[2] if len(axes) == 3 else None)


@parallel_kernel
def directly(x: Floats, y: Floats, z: Floats | None) -> tuple[Floats, float]:
    """Separate axes let the inner loop vectorise, which beats Barnes-Hut for as long as the grid does not."""
    push = np.empty((2 if z is None else 3, len(x)), x.dtype)
    totals = np.empty(len(x))
    zero, one = x.dtype.type(0), x.dtype.type(1)
    for i in prange(len(x)):
        total = push_x = push_y = push_z = zero
        for j in range(len(x)):
            dx, dy, dz = x[i] - x[j], y[i] - y[j], zero
            if z is not None:
                dz = z[i] - z[j]
            w = one / (one + dx * dx + dy * dy + dz * dz)
            total += w
            push_x += w * w * dx
            push_y += w * w * dy
            push_z += w * w * dz
        totals[i] = total - 1.0
        push[0, i], push[1, i] = push_x, push_y
        if z is not None:
            push[2, i] = push_z
    return push, _sum(totals)


@kernel
def _sum(values: Floats) -> float:
    """Kept out of the parallel kernel, where the order of the sum would depend on the threads."""
    return values.sum()


def on_a_grid(axes: Floats) -> tuple[Floats, float]:
    """Spread the points over a grid, convolve by FFT, and read the field back (Linderman et al. 2019)."""
    corner = axes.min(axis=1, keepdims=True)
    extent = max(float((axes.max(axis=1, keepdims=True) - corner).max()), 1e-12)
    # Few spacings and sizes occur, so the kernels' transforms are seldom made anew.
    spacing = min(WIDEST_SPACING, 2.0 ** np.floor(np.log2(extent / FEWEST_CELLS)))
    spacing = max(spacing, 2.0 ** np.ceil(np.log2(extent / MOST_CELLS)))
    cells = fft.next_fast_len(int(extent / spacing) + 5, real=True)
    places = (axes - corner) / np.float32(spacing) + np.float32(1)
    affinity, forces, near = _kernels(cells, spacing)
    with fft.set_workers(get_num_threads()):
        # The padding is zero, so its rows need no transform going in and are not wanted coming out.
        charge, own_total = _spread(places, cells, near)
        spectrum = fft.fft(fft.rfft(charge, 2 * cells), 2 * cells, axis=0)
        field = fft.irfft(fft.ifft(spectrum * forces, axis=1, overwrite_x=True)[:, :cells])
    total = np.einsum("ij,ij,ij->", spectrum.real, spectrum.real, affinity, dtype=np.float64)
    total += np.einsum("ij,ij,ij->", spectrum.imag, spectrum.imag, affinity, dtype=np.float64)
    return _gather(places, field), float(total) - own_total


@lru_cache(maxsize=2)
def _kernels(cells: int, spacing: float) -> tuple[Floats, NDArray[Any], Floats]:
    """The transforms of w (weighted for Parseval's sum) and of w^2 * difference, and w at offsets below 4."""
    offsets = (fft.fftfreq(2 * cells, 1 / (2 * cells)) * spacing).astype(np.float32)
    dx, dy = offsets[:, None], offsets[None, :]
    w = 1 / (1 + dx**2 + dy**2)
    affinity = fft.rfft2(w).real / w.size
    affinity[:, 1:-1] *= 2
    return affinity, fft.rfft2(np.stack([w * w * dx, w * w * dy])), w[:4, :4].copy()


@kernel
def _stencil(place: float) -> tuple[int, tuple[float, float, float, float]]:
    """The first of the four grid lines around `place`, and their cubic Lagrange weights."""
    line = int(place)
    t = place - line
    before, after = t * (t - 1) / 6, (t + 1) * (t - 2) / 2
    return line - 1, (-before * (t - 2), after * (t - 1), -after * t, before * (t + 1))


@kernel
def _spread(places: Floats, cells: int, near: Floats) -> tuple[Floats, float]:
    """The points' density on the grid, and the sum of the w that the grid gives each point with itself."""
    charge = np.zeros((cells, cells), np.float32)
    own_total = 0.0
    for i in range(places.shape[1]):
        row, across = _stencil(places[0, i])
        column, along = _stencil(places[1, i])
        lags_across, lags_along = _lags(across), _lags(along)
        for a in range(4):
            for b in range(4):
                charge[row + a, column + b] += across[a] * along[b]
                own_total += lags_across[a] * lags_along[b] * near[a, b]
    return charge, own_total


@kernel
def _lags(weights: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    """The summed products of weights that lie 0, 1, 2 and 3 lines apart."""
    a, b, c, d = weights
    return a * a + b * b + c * c + d * d, 2 * (a * b + b * c + c * d), 2 * (a * c + b * d), 2 * a * d


@parallel_kernel
def _gather(places: Floats, field: Floats) -> Floats:
    push = np.empty_like(places)
    for i in prange(places.shape[1]):
        row, across = _stencil(places[0, i])
        column, along = _stencil(places[1, i])
        for axis in range(2):
            total = 0.0
            for a in range(4):
                for b in range(4):
                    total += across[a] * along[b] * field[axis, row + a, column + b]
            push[axis, i] = total
    return push
