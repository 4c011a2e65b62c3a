"""The gradient of UMAP's cross entropy. Each point sums its own forces, so threads never race."""

import numpy as np
from numba import prange

from truemap.contract.arrays import Floats, Indices
from truemap.devices.cpu.edges import Edges, packed, unpacked
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.device import MAX_FORCE, NEGATIVE_RATE, SOFTENING, Curve

POINTS_PER_TASK = 256
TINY = np.float32(1e-12)


class CrossEntropy:
    def __init__(self, edges: Edges, curve: Curve) -> None:
        self._edges = edges
        self._curve = np.float32(curve.a), np.float32(curve.b)
        self._sources = np.arange(len(edges.order), dtype=np.int32).repeat(np.diff(edges.starts))
        self._degrees = np.empty(len(edges.order), np.float32)
        self._degrees[edges.order] = np.bincount(self._sources, edges.weights)

    def gradient(self, axes: Floats, shuffled: Indices, shifts: Indices) -> Floats:
        in_3d = True if len(axes) == 3 else None  # numba compiles away a test for None
        gradient = _repulsion(axes, shuffled, shifts, self._degrees, *self._curve, in_3d)
        xy, z = packed(axes, self._edges.order)
        _add_attraction(gradient, *self._edges, self._sources, xy, z, *self._curve, in_3d)
        return gradient


@parallel_kernel
def _repulsion(
    axes: Floats, shuffled: Indices, shifts: Indices, degrees: Floats, a: float, b: float, in_3d: bool | None
) -> Floats:
    """A run of points meets a run of the shuffled ones, which vectorises with no gathers."""
    n = len(shuffled)
    others = np.empty((len(axes), n + POINTS_PER_TASK), np.float32)
    for place in prange(others.shape[1]):
        point = shuffled[np.int64(place) % n]
        for axis in range(len(axes)):
            others[axis, place] = axes[axis, point]
    gradient = np.empty_like(axes)
    for task in prange(-(-n // POINTS_PER_TASK)):
        first = np.int64(task) * POINTS_PER_TASK
        x = axes[0, first : first + POINTS_PER_TASK]
        y = axes[1, first:]
        z = axes[-1, first:]
        pushes = np.empty((3, len(x)), np.float32)
        for i in range(len(x)):
            pushes[0, i] = pushes[1, i] = pushes[2, i] = 0
        for shift in shifts:
            other_x = others[0, (first + shift) % n :]
            other_y = others[1, (first + shift) % n :]
            other_z = others[-1, (first + shift) % n :]
            for i in range(len(x)):
                dx = x[i] - other_x[i]
                dy = y[i] - other_y[i]
                dz = np.float32(0) if in_3d is None else z[i] - other_z[i]
                squared = dx * dx + dy * dy + dz * dz + TINY
                push = (b + b) / (
                    (np.float32(SOFTENING) + squared) * (np.float32(1) + a * _power(squared, b))
                )
                pushes[0, i] += _limited(push * dx)
                pushes[1, i] += _limited(push * dy)
                if in_3d is not None:
                    pushes[2, i] += _limited(push * dz)
        share = np.float32(NEGATIVE_RATE / len(shifts))
        for axis in range(len(axes)):
            for i in range(len(x)):
                gradient[axis, first + i] = -share * degrees[first + i] * pushes[axis, i]
    return gradient


@parallel_kernel
def _add_attraction(
    gradient: Floats,
    order: Indices,
    starts: Indices,
    neighbors: Indices,
    weights: Floats,
    sources: Indices,
    xy: Indices,
    z: Floats,
    a: float,
    b: float,
    in_3d: bool | None,
) -> None:
    """A point has too few edges to vectorise over, so each task takes all of its points' edges at once."""
    for task in prange(-(-len(xy) // POINTS_PER_TASK)):
        first = np.int64(task) * POINTS_PER_TASK
        last = min(len(xy), int(first) + POINTS_PER_TASK)
        ours = sources[starts[first] : starts[last]]
        theirs = neighbors[starts[first] :]
        strengths = weights[starts[first] :]
        # The differences along each axis, and then the pulls.
        dx = np.empty(len(ours), np.float32)
        dy = np.empty(len(ours), np.float32)
        dz = np.empty(len(ours), np.float32)
        for edge in range(len(ours)):
            x, y = unpacked(xy[np.uint32(ours[edge])])
            other_x, other_y = unpacked(xy[np.uint32(theirs[edge])])
            dx[edge] = x - other_x
            dy[edge] = y - other_y
            if in_3d is not None:
                dz[edge] = z[np.uint32(ours[edge])] - z[np.uint32(theirs[edge])]
        for edge in range(len(ours)):
            depth = np.float32(0) if in_3d is None else dz[edge]
            squared = dx[edge] * dx[edge] + dy[edge] * dy[edge] + depth * depth + TINY
            power = a * _power(squared, b)
            pull = (b + b) * power / (squared * (np.float32(1) + power))
            dx[edge] = strengths[edge] * _limited(pull * dx[edge])
            dy[edge] = strengths[edge] * _limited(pull * dy[edge])
            dz[edge] = strengths[edge] * _limited(pull * depth)
        for i in range(first, last):
            pull_x = pull_y = pull_z = np.float32(0)
            for edge in range(np.uint32(starts[i] - starts[first]), np.uint32(starts[i + 1] - starts[first])):
                pull_x += dx[edge]
                pull_y += dy[edge]
                if in_3d is not None:
                    pull_z += dz[edge]
            pulls = (pull_x, pull_y, pull_z)
            for axis in range(len(gradient)):
                gradient[axis, order[i]] += 2 * pulls[axis]  # an edge pulls from both of its ends


@kernel
def _limited(force: np.float32) -> np.float32:
    return min(max(force, np.float32(-MAX_FORCE)), np.float32(MAX_FORCE))


@kernel
def _power(base: np.float32, exponent: np.float32) -> np.float32:
    """2^(exponent * log2(base)) to about three digits, by cubics, since `**` does not vectorise."""
    one = np.float32(1)
    bits = np.float32(base).view(np.int32)
    m = np.int32((bits & 0x7FFFFF) | 0x3F800000).view(np.float32) - one
    log_of_mantissa = m * (np.float32(1.4234902) + m * (np.float32(-0.5877535) + m * np.float32(0.1655761)))
    log = exponent * (np.float32(np.int32(bits >> 23)) - np.float32(127) + log_of_mantissa)
    whole = np.floor(log)
    f = log - whole
    two_to_f = one + f * (np.float32(0.6951786) + f * (np.float32(0.2261697) + f * np.float32(0.0786517)))
    return np.int32((np.int32(whole) + 127) << 23).view(np.float32) * two_to_f
