"""How far one surface lies from another."""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.shapes.tree import (
    STACK_SIZE,
    Point,
    Tree,
    along,
    closest_on_triangle,
    closest_triangle,
    corner,
    dot,
    minus,
    squared_distance,
)
from truemap.space.compiled import kernel

MAX_PENDING_PIECES = 128
PRECISION = 1.2


@kernel
def farthest_point(triangles: Floats, target: Tree, known: float, negligible: float) -> tuple[float, Floats]:
    """The greatest distance from any point of the triangles to the target, and that point.

    Samples would miss a small hole, so this halves each triangle until a bound shows that no point of a piece
    is farther than `negligible`, or than the farthest so far times PRECISION. `known` is a distance already
    found.
    """
    pieces = np.empty((MAX_PENDING_PIECES, 3, 3))
    stack = np.empty(STACK_SIZE, np.int64)
    farthest = np.zeros(3)
    nearest = np.int64(0)
    for triangle in range(len(triangles)):
        _put(
            pieces,
            0,
            corner(triangles, triangle, 0),
            corner(triangles, triangle, 1),
            corner(triangles, triangle, 2),
        )
        size = 1
        while size:
            size -= 1
            a = corner(pieces, size, 0)
            b = corner(pieces, size, 1)
            c = corner(pieces, size, 2)
            for _ in range(2):  # until ab is the longest edge
                if squared_distance(a, b) < max(squared_distance(b, c), squared_distance(c, a)):
                    a, b, c = b, c, a
            midpoint = along(a, minus(b, a), 0.5)
            centre = along(midpoint, minus(c, midpoint), 1 / 3)
            nearest, squared = closest_triangle(target, centre, nearest, stack)
            if squared > known**2:
                known = np.sqrt(squared)
                farthest[0], farthest[1], farthest[2] = centre
            # Two bounds. Distance grows no faster than one moves. And the distance to one triangle is convex,
            # so within a piece it is greatest at a corner.
            reach = 0.0
            to_nearest = 0.0
            for point in (a, b, c):
                reach = max(reach, squared_distance(point, centre))
                on_nearest = closest_on_triangle(point, target.triangles, nearest)
                to_nearest = max(to_nearest, squared_distance(point, on_nearest))
            bound = min(np.sqrt(squared) + np.sqrt(reach), np.sqrt(to_nearest))
            if bound > max(negligible, PRECISION * known) and size + 2 <= MAX_PENDING_PIECES:
                _put(pieces, size, a, midpoint, c)
                _put(pieces, size + 1, midpoint, b, c)
                size += 2
    return known, farthest


@kernel
def best_start(starts: Floats, probes: Floats, target: Tree, limit: float) -> int:
    """Which matrix keeps its farthest probe closest to the target, or -1 if none is within `limit`."""
    stack = np.empty(STACK_SIZE, np.int64)
    best = -1
    best_squared = limit**2
    for start in range(len(starts)):
        worst = 0.0
        for probe in range(len(probes)):
            point = (probes[probe, 0], probes[probe, 1], probes[probe, 2])
            moved = (
                dot(corner(starts, start, 0), point),
                dot(corner(starts, start, 1), point),
                dot(corner(starts, start, 2), point),
            )
            worst = max(worst, closest_triangle(target, moved, np.int64(0), stack)[1])
            if worst >= best_squared:
                break
        if worst < best_squared:
            best = start
            best_squared = worst
    return best


@kernel
def _put(pieces: Floats, at: int, a: Point, b: Point, c: Point) -> None:
    for axis in range(3):
        pieces[at, 0, axis] = a[axis]
        pieces[at, 1, axis] = b[axis]
        pieces[at, 2, axis] = c[axis]
