"""Milliseconds to read, pose and render a mesh, each beside the plain library call for that work."""

from functools import partial
from io import BytesIO

import DracoPy
import numpy as np
import open3d
import trimesh
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import best
from tests.meshes.ray_casting import rays
from tests.meshes.shapes import WRITERS, to_trimesh
from truemap.contract.meshes import Recipe
from truemap.meshes import render
from truemap.meshes.mesh import Mesh
from truemap.meshes.pose import posed
from truemap.meshes.read import read_mesh

FACES = [100, 10_000, 200_000, 2_000_000]
RECIPE = Recipe.of("facebook/dinov2-base", "canonical")


def run(sizes=FACES, kinds=tuple(WRITERS)):
    meshes = [knobbly_ring(faces) for faces in sizes]

    def row(step, peer, ours, theirs, inputs):
        cells = {}
        for faces, each in zip(sizes, inputs, strict=True):
            runs = 1 if faces > 10**6 else 3
            times = [best(lambda: work(each), runs)[0] for work in (ours, theirs)]  # noqa: B023
            cells[f"{faces:,} faces"] = " / ".join(f"{1000 * time:,.{int(time < 0.01)}f}" for time in times)
        return {"Step": step, "Beside": peer, **cells}

    with threadpool_limits(1):  # as in a renderer
        for kind in kinds:
            name, write = WRITERS[kind]
            plain = DracoPy.decode if kind == "drc" else partial(load_mesh, name)
            peer = "DracoPy" if kind == "drc" else "trimesh"
            yield row(f"Read {kind}", peer, partial(read_mesh, name), plain, map(write, meshes))
        yield row(
            "Pose", "trimesh's hull and inertia", lambda mesh: posed(mesh, RECIPE), hull_and_inertia, meshes
        )
        fitted = [mesh.fitted() for mesh in meshes]
        yield row("Render", "Open3D's ray cast, unshaded", render.render_views, ray_cast, fitted)


def load_mesh(name, data):
    return trimesh.load_mesh(BytesIO(data), file_type=name.partition(".")[2], process=False)


def knobbly_ring(faces):
    """A closed surface with no symmetry, in coordinates that have all of float32's digits, like a scan."""
    side = round((faces / 2) ** 0.5)
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, side, endpoint=False)] * 2)
    tube = 0.4 + 0.1 * np.sin(3 * u + 1) * np.cos(2 * v) + 0.05 * np.sin(u + 5 * v)
    ring = 1 + tube * np.cos(v)
    vertices = np.stack([1.3 * ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], axis=-1)
    a = np.arange(side**2).reshape(side, side)
    b, c, d = (np.roll(a, shift, axis=(0, 1)) for shift in [(0, 1), (1, 1), (1, 0)])
    triangles = np.stack([a, b, c, a, c, d], axis=-1)
    return Mesh(vertices.reshape(-1, 3).astype(np.float32).astype(float), triangles.reshape(-1, 3))


def hull_and_inertia(mesh):
    loaded = to_trimesh(mesh)
    return loaded.convex_hull, loaded.principal_inertia_transform


def ray_cast(mesh):
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    return scene.cast_rays(open3d.core.Tensor.from_numpy(rays().astype(np.float32)))
