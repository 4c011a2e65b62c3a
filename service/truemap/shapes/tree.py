"""A bounding volume hierarchy over triangles, for closest points and rays.

It is in float64. Libraries built on Embree use float32, whose error on sliver triangles is as large as the
difference between two thin sheets.
"""

from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.compiled import kernel

LEAF_SIZE = 4
MAX_UNEVEN_DEPTH = 40
"""Below this depth a node is split in half by count, which bounds the depth of any tree."""
STACK_SIZE = 96

Point = tuple[float, float, float]


class Hits(NamedTuple):
    lengths: Floats
    """How far each ray goes to its first triangle. A miss is infinite."""
    triangles: Indices
    counts: Indices
    """How many triangles each ray meets."""


class Tree(NamedTuple):
    triangles: Floats
    """(f, 3, 3) corners, in the order of the leaves."""
    faces: Indices
    """(f,) each triangle's place in the mesh."""
    boxes: Floats
    """(nodes, 2, 3) the low and the high corner."""
    links: Indices
    """(nodes, 2) a leaf's first triangle and its count; or the first of two children, and 0."""

    @classmethod
    def of(cls, triangles: Floats) -> "Tree":
        faces, boxes, links = _build(triangles.min(axis=1), triangles.max(axis=1))
        return cls(triangles[faces], faces, boxes, links)

    def closest(self, points: Floats) -> tuple[Floats, Indices]:
        """The (n, 3) closest points on the surface, and their triangles."""
        return _closest_points(self, np.ascontiguousarray(points))

    def distances(self, points: Floats) -> Floats:
        offsets = self.closest(points)[0] - points
        return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))

    def cast(self, origins: Floats, directions: Floats, start: float = 0.0, end: float = np.inf) -> Hits:
        """Where rays meet triangles between the lengths `start` and `end`."""
        return Hits(
            *_cast_rays(self, np.ascontiguousarray(origins), np.ascontiguousarray(directions), start, end)
        )


@kernel
def corner(triangles: Floats, triangle: int, which: int) -> Point:
    return triangles[triangle, which, 0], triangles[triangle, which, 1], triangles[triangle, which, 2]


@kernel
def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def along(start: Point, step: Point, share: float) -> Point:
    return start[0] + share * step[0], start[1] + share * step[1], start[2] + share * step[2]


@kernel
def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def squared_distance(a: Point, b: Point) -> float:
    offset = minus(a, b)
    return dot(offset, offset)


@kernel
def closest_on_triangle(point: Point, triangles: Floats, triangle: int) -> Point:
    """The point's projection if that is inside, and else the closest point on an edge."""
    a = corner(triangles, triangle, 0)
    b = corner(triangles, triangle, 1)
    c = corner(triangles, triangle, 2)
    normal = cross(minus(b, a), minus(c, a))
    squared_normal = dot(normal, normal)
    has_area = squared_normal > 1e-28
    best = a
    best_squared = np.inf
    for start, end in ((a, b), (b, c), (c, a)):
        edge = minus(end, start)
        offset = minus(point, start)
        if not has_area or dot(cross(edge, offset), normal) < 0:  # the point is beyond this edge
            share = dot(offset, edge) / max(dot(edge, edge), 1e-300)
            on_edge = along(start, edge, min(1.0, max(0.0, share)))
            squared = squared_distance(on_edge, point)
            if squared < best_squared:
                best = on_edge
                best_squared = squared
    if best_squared == np.inf:
        return along(point, normal, -dot(minus(point, a), normal) / squared_normal)
    return best


@kernel
def closest_triangle(tree: Tree, point: Point, guess: int, stack: Indices) -> tuple[int, float]:
    """The closest triangle and its squared distance. A good `guess` prunes most of the tree."""
    triangles, _, boxes, links = tree
    best = guess
    best_squared = squared_distance(closest_on_triangle(point, triangles, guess), point)
    stack[0] = 0
    size = 1
    while size:
        size -= 1
        node = stack[size]
        if _squared_to_box(point, boxes, node) >= best_squared:
            continue
        first = links[node, 0]
        count = links[node, 1]
        for triangle in range(first, first + count):
            squared = squared_distance(closest_on_triangle(point, triangles, triangle), point)
            if squared < best_squared:
                best = triangle
                best_squared = squared
        if not count:
            second_is_nearer = _squared_to_box(point, boxes, first + 1) < _squared_to_box(point, boxes, first)
            stack[size] = first + 1 - second_is_nearer
            stack[size + 1] = first + second_is_nearer
            size += 2
    return best, best_squared


@kernel
def _squared_to_box(point: Point, boxes: Floats, node: int) -> float:
    x = max(boxes[node, 0, 0] - point[0], point[0] - boxes[node, 1, 0], 0.0)
    y = max(boxes[node, 0, 1] - point[1], point[1] - boxes[node, 1, 1], 0.0)
    z = max(boxes[node, 0, 2] - point[2], point[2] - boxes[node, 1, 2], 0.0)
    return x * x + y * y + z * z


@kernel
def _closest_points(tree: Tree, points: Floats) -> tuple[Floats, Indices]:
    closest = np.empty((len(points), 3))
    found = np.empty(len(points), np.int64)
    stack = np.empty(STACK_SIZE, np.int64)
    triangle = np.int64(0)
    for row in range(len(points)):
        point = (points[row, 0], points[row, 1], points[row, 2])
        triangle, _ = closest_triangle(tree, point, triangle, stack)
        closest[row, 0], closest[row, 1], closest[row, 2] = closest_on_triangle(
            point, tree.triangles, triangle
        )
        found[row] = triangle
    return closest, found


@kernel
def _cast_rays(
    tree: Tree, origins: Floats, directions: Floats, start: float, end: float
) -> tuple[Floats, Indices, Indices]:
    triangles, _, boxes, links = tree
    lengths = np.empty(len(origins))
    counts = np.empty(len(origins), np.int64)
    found = np.empty(len(origins), np.int64)
    stack = np.empty(STACK_SIZE, np.int64)
    for row in range(len(origins)):
        origin = (origins[row, 0], origins[row, 1], origins[row, 2])
        direction = (directions[row, 0], directions[row, 1], directions[row, 2])
        lengths[row] = np.inf
        found[row] = 0
        counts[row] = 0
        stack[0] = 0
        size = 1
        while size:
            size -= 1
            node = stack[size]
            if not _crosses_box(origin, direction, end, boxes, node):
                continue
            first = links[node, 0]
            count = links[node, 1]
            for triangle in range(first, first + count):
                length = _ray_length(origin, direction, triangles, triangle)
                counts[row] += start < length < end
                if start < length < min(end, lengths[row]):
                    lengths[row] = length
                    found[row] = triangle
            if not count:
                stack[size] = first
                stack[size + 1] = first + 1
                size += 2
    return lengths, found, counts


@kernel
def _crosses_box(origin: Point, direction: Point, length: float, boxes: Floats, node: int) -> bool:
    enters = 0.0
    leaves = length
    for axis in range(3):
        step = direction[axis] if direction[axis] != 0 else 1e-300
        low = (boxes[node, 0, axis] - origin[axis]) / step
        high = (boxes[node, 1, axis] - origin[axis]) / step
        enters = max(enters, min(low, high))
        leaves = min(leaves, max(low, high))
    return enters <= leaves + 1e-12


@kernel
def _ray_length(origin: Point, direction: Point, triangles: Floats, triangle: int) -> float:
    """By Moller and Trumbore's method. Infinite for a miss."""
    a = corner(triangles, triangle, 0)
    to_b = minus(corner(triangles, triangle, 1), a)
    to_c = minus(corner(triangles, triangle, 2), a)
    across_c = cross(direction, to_c)
    determinant = dot(to_b, across_c)
    if abs(determinant) < 1e-18:
        return np.inf
    offset = minus(origin, a)
    across_b = cross(offset, to_b)
    u = dot(offset, across_c) / determinant
    v = dot(direction, across_b) / determinant
    return dot(to_c, across_b) / determinant if u >= 0 and v >= 0 and u + v <= 1 else np.inf


@kernel
def _build(lows: Floats, highs: Floats) -> tuple[Indices, Floats, Indices]:
    """From each triangle's box. A node is split where its triangles' centres spread widest, at the middle."""
    n = len(lows)
    order = np.arange(n)
    boxes = np.empty((2 * n, 2, 3))
    links = np.empty((2 * n, 2), np.int64)
    depths = np.empty(2 * n, np.int64)
    links[0, 0] = 0
    links[0, 1] = n
    depths[0] = 0
    node = 0
    n_nodes = 1
    while node < n_nodes:
        first = links[node, 0]
        end = first + links[node, 1]
        widest = 0
        spread = -1.0
        middle = 0.0
        for axis in range(3):
            low = least_centre = np.inf
            high = greatest_centre = -np.inf
            for at in range(first, end):
                low = min(low, lows[order[at], axis])
                high = max(high, highs[order[at], axis])
                centre = lows[order[at], axis] + highs[order[at], axis]
                least_centre = min(least_centre, centre)
                greatest_centre = max(greatest_centre, centre)
            boxes[node, 0, axis] = low
            boxes[node, 1, axis] = high
            if greatest_centre - least_centre > spread:
                widest = axis
                spread = greatest_centre - least_centre
                middle = least_centre + spread / 2
        if end - first > LEAF_SIZE:
            split = first
            for at in range(first, end):
                if lows[order[at], widest] + highs[order[at], widest] < middle:
                    order[at], order[split] = order[split], order[at]
                    split += 1
            if split in (first, end) or depths[node] > MAX_UNEVEN_DEPTH:
                split = (first + end) // 2
            links[node, 0] = n_nodes
            links[node, 1] = 0
            for child_first, child_end in ((first, split), (split, end)):
                links[n_nodes, 0] = child_first
                links[n_nodes, 1] = child_end - child_first
                depths[n_nodes] = depths[node] + 1
                n_nodes += 1
        node += 1
    return order, boxes[:n_nodes].copy(), links[:n_nodes].copy()
