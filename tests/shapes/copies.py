"""Copies of a mesh whose relation to it is known by construction."""

import io

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from truemap.meshes.mesh import Mesh

UNITS = [1, 10, 1000, 25.4, 1 / 25.4, 0.001, 0.01]


def of(made):
    return Mesh(np.array(made.vertices), np.array(made.faces))


def box(*extents):
    return of(trimesh.creation.box(extents))


def rod(thickness, length=1000, sections=24):
    return of(trimesh.creation.cylinder(thickness / 2, length, sections=sections))


def joined(*meshes):
    firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    faces = [mesh.faces + first for mesh, first in zip(meshes, firsts, strict=False)]
    return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.vstack(faces))


def shifted(mesh, *offset):
    return Mesh(mesh.vertices + offset, mesh.faces)


def scaled(mesh, factors):
    return Mesh(mesh.vertices * factors, mesh.faces)


def symmetric_shapes():
    """Those whose principal axes do not settle their pose, and thin ones."""
    square = Mesh(np.array([[0, 0, 0], [9, 0, 0], [9, 9, 0], [0, 9, 0.0]]), np.array([[0, 1, 2], [0, 2, 3]]))
    return {
        "coarse ball": of(trimesh.creation.icosphere(1)),
        "ball": of(trimesh.creation.icosphere(2)),
        "fine ball": of(trimesh.creation.icosphere(4)),
        "globe": of(trimesh.creation.uv_sphere(count=[11, 13])),
        "cylinder": rod(20, 30, sections=17),
        "round cylinder": rod(20, 17.32, sections=64),
        "cone": of(trimesh.creation.cone(5, 12, sections=11)),
        "ring": of(trimesh.creation.torus(10, 3, 19, 12)),
        "cube": box(10, 10, 10),
        "flat square": square,
        "flat strip": scaled(square, [5, 1, 1]),
        "sheet": box(1000, 700, 1),
        "square sheet": box(1000, 1000, 2),
        "rod": rod(3),
        "bar": box(1000, 4, 4),
    }


def longest_side(mesh):
    return np.ptp(mesh.vertices, axis=0).max()


def reposed(mesh, rng, units=UNITS):
    """Turned, moved by about its own size, and put in other units."""
    centred = mesh.vertices - mesh.vertices.mean(axis=0)
    turned = Rotation.random(rng=rng).apply(centred) + longest_side(mesh) * rng.uniform(-1, 1, 3)
    return Mesh(turned * rng.choice(units), mesh.faces)


def retriangulated(mesh, rng):
    """A third of the faces are split in three, and all are shuffled."""
    is_split = rng.random(len(mesh.faces)) < 1 / 3
    split = mesh.faces[is_split]
    weights = rng.dirichlet([4, 4, 4], len(split))
    centres = len(mesh.vertices) + np.arange(len(split))
    thirds = [np.column_stack([split[:, at], split[:, (at + 1) % 3], centres]) for at in range(3)]
    vertices = np.vstack([mesh.vertices, np.einsum("fc,fci->fi", weights, mesh.vertices[split])])
    return Mesh(vertices, rng.permutation(np.vstack([mesh.faces[~is_split], *thirds])))


def rounded(mesh, digits=5):
    return Mesh(np.char.mod(f"%.{digits - 1}e", mesh.vertices).astype(float), mesh.faces)


def disguised(mesh, rng):
    """The same surface, after all that may happen to it between tools."""
    return rounded(reposed(retriangulated(mesh, rng), rng))


def mirrored(mesh):
    return Mesh(mesh.vertices * [-1, 1, 1], mesh.faces[:, ::-1])


def twisted(mesh, degrees=40):
    """Wrung about a slanted axis, which gives any shape a handedness."""
    axis = np.array([1, 2, 3]) / np.sqrt(14)
    centred = mesh.vertices - mesh.vertices.mean(axis=0)
    angles = np.radians(degrees) * centred @ axis / longest_side(mesh)
    return Mesh(Rotation.from_rotvec(angles[:, None] * axis).apply(centred), mesh.faces)


def stretched(mesh, factor=1.02):
    return scaled(mesh, np.where(np.arange(3) == np.ptp(mesh.vertices, axis=0).argmax(), factor, 1))


def _spot(mesh, rng):
    """A point of the surface, which is as likely to be underneath or inside as anywhere, and its normal."""
    surface = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    [point], [face] = trimesh.sample.sample_surface(surface, 1, seed=int(rng.integers(2**31)))
    return point, surface.face_normals[face]


def with_bump(mesh, rng, size=0.01):
    """A small pyramid, as wide and as high as that share of the longest side."""
    point, normal = _spot(mesh, rng)
    length = size * longest_side(mesh)
    pyramid = trimesh.creation.cone(length / 2, length, sections=4)
    pyramid.apply_transform(trimesh.geometry.align_vectors([0, 0, 1], normal))
    return joined(mesh, shifted(of(pyramid), *point))


def with_hole(mesh, rng, size=0.01):
    """All is cut away within a ball that is as wide as that share of the longest side."""
    centre, _ = _spot(mesh, rng)
    radius = size * longest_side(mesh) / 2
    kept, pieces = [], mesh.vertices[mesh.faces]
    while len(pieces):
        edges = np.linalg.norm(pieces - np.roll(pieces, -1, axis=1), axis=2)
        pieces = np.take_along_axis(
            pieces, ((edges.argmax(axis=1)[:, None] + np.arange(3)) % 3)[..., None], 1
        )
        distances = np.linalg.norm(pieces.mean(axis=1) - centre, axis=1)
        is_done = (distances > radius + edges.max(axis=1)) | (edges.max(axis=1) < radius / 8)
        kept.append(pieces[is_done & (distances > radius)])
        a, b, c = pieces[~is_done].transpose(1, 0, 2)
        pieces = np.concatenate([np.stack([end, (a + b) / 2, c], axis=1) for end in (a, b)])
    corners = np.concatenate(kept).reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3))


def saved(mesh, suffix):
    """A file's content. trimesh's OBJ has eight decimals, which would round a small part too coarsely."""
    if suffix == ".obj":
        text = io.BytesIO()
        np.savetxt(text, mesh.vertices, "v %.9g %.9g %.9g")
        np.savetxt(text, mesh.faces + 1, "f %d %d %d")
        return text.getvalue()
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(file_type=suffix[1:])
