"""A scene graph into one mesh. Instances of instances multiply, so they are counted before they are made."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput
from truemap.meshes.limits import check_face_count, check_item_count, checked_corners
from truemap.meshes.mesh import Mesh
from truemap.meshes.paint import Paint


@dataclass(frozen=True, eq=False)
class Part:
    triangles: int
    load: Callable[[], Mesh]
    """Called only if the whole scene is within the limits."""


@dataclass(eq=False)
class Node:
    parts: list[Part] = field(default_factory=list)
    children: list[tuple[Floats, "Node"]] = field(default_factory=list)
    """Each child with the (k, 4, 4) matrices that place k copies of it."""


def flattened(root: Node) -> Mesh:
    nodes = parents_first(root)
    _check_counts(nodes)
    loaded = cache(lambda part: part.load().compacted())
    vertices = []
    faces = []
    first = 0
    placed: list[tuple[Mesh, int]] = []
    placements = defaultdict(list, {root: [np.eye(4)[None]]})
    for node in nodes:
        matrices = np.concatenate(placements.pop(node))
        for mesh in (loaded(part) for part in node.parts if part.triangles):
            copies = mesh.vertices @ matrices[:, :3, :3].mT + matrices[:, None, :3, 3]
            firsts = first + len(mesh.vertices) * np.arange(len(matrices))
            vertices.append(copies.reshape(-1, 3))
            faces.append((mesh.faces + firsts[:, None, None]).reshape(-1, 3))
            first += len(vertices[-1])
            placed.append((mesh, len(matrices)))
        for local, child in node.children:
            placements[child].append((matrices[:, None] @ local).reshape(-1, 4, 4))
    points = np.concatenate(vertices)
    return Mesh(points, checked_corners(points, np.concatenate(faces)), partial(_paint_of, placed))


def _paint_of(placed: list[tuple[Mesh, int]]) -> Paint:
    """Of meshes with so many copies each."""
    paint = cache(Mesh.paint)
    return Paint.join(
        [paint(mesh).take(np.tile(np.arange(mesh.faces.size), copies)) for mesh, copies in placed]
    )


def parents_first(root: Node) -> list[Node]:
    """Every node that the root reaches. A tree comes depth first."""
    parents: Counter[Node] = Counter()
    stack = [root]
    while stack:
        for _, child in stack.pop().children:
            parents[child] += 1
            if parents[child] == 1:
                stack.append(child)
    nodes = []
    stack = [root]
    while stack:
        nodes.append(stack.pop())
        for _, child in nodes[-1].children:
            parents[child] -= 1
            if not parents[child]:
                stack.append(child)
    if parents.total():
        raise InvalidInput("A part of the file's scene contains itself. Export the scene again.")
    return nodes


def _check_counts(nodes: list[Node]) -> None:
    copies = Counter(nodes[:1])
    triangles = placed = 0
    for node in nodes:
        placed += copies[node] * max(1, len(node.parts))
        check_item_count(placed, "nodes after instancing")
        triangles += copies[node] * sum(part.triangles for part in node.parts)
        for matrices, child in node.children:
            copies[child] += copies[node] * len(matrices)
    check_face_count(triangles)
    if not triangles:
        raise InvalidInput(
            "The file's scene has no faces: it is empty, a point cloud or lines. Send a surface."
        )
