import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from tests.meshes.shapes import (
    ELL,
    WEDGE,
    bottle,
    boxes,
    chair,
    from_trimesh,
    polygon_file,
    table,
    to_trimesh,
)
from truemap.contract.meshes import Recipe
from truemap.meshes.mesh import Mesh
from truemap.meshes.perturb import perturbed
from truemap.meshes.pose import posed
from truemap.meshes.read import read_mesh

CANONICAL = Recipe.of("facebook/dinov2-small", "canonical")
SHAPES = {
    "wedge": WEDGE,
    "chair": chair(),
    "table": table(),
    "square table": table(1.5, 1.5),
    "bottle": bottle(),
    "five-sided bottle": bottle(5),
    "cube": boxes([[0, 0, 0], [1, 1, 1]]),
    "brick": boxes([[0, 0, 0], [1, 2, 3]]),
    "bracket": boxes([[0, 0, 0], [3, 1, 0.5]], [[0, 1, 0], [1, 2, 0.5]]),
    "zigzag": boxes([[0, 0, 0], [3, 1, 0.5]], [[0, 1, 0], [1, 2, 0.5]], [[2, -1, 0], [3, 0, 0.5]]),
    "nut": from_trimesh(trimesh.creation.annulus(0.5, 1, 0.6, sections=6)),
    "pyramid": from_trimesh(trimesh.creation.cone(1, 1, sections=4)),
    "flat square": read_mesh(*polygon_file("off", [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [range(4)])),
    "flat ell": read_mesh(*polygon_file("off", ELL, [range(6)])),
    "triangle": Mesh(WEDGE.vertices[1:], np.array([[0, 1, 2]])),
}


@pytest.mark.parametrize(("axis", "index"), [("x", 0), ("y", 1), ("z", 2)])
def test_upright_turns_the_named_axis_to_z_without_mirroring(axis, index):
    mesh = posed(WEDGE, Recipe.of("facebook/dinov2-small", "upright", axis))
    assert mesh.vertices[:, 2].argmax() == index + 1
    assert to_trimesh(mesh).volume > 0


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 5e7)])
def test_only_used_vertices_are_fitted_at_any_scale(scale, offset):
    mesh = Mesh(np.vstack([WEDGE.vertices, [1000, 0, 0]]) * scale + offset, WEDGE.faces)
    fitted = posed(mesh, Recipe.of("facebook/dinov2-small", "upright"))
    np.testing.assert_allclose(fitted.vertices, (WEDGE.vertices - [1.5, 1, 0.5]) / np.sqrt(3.5))


def disguised(mesh, seed):
    """Rotated, moved, rescaled, with half of the faces split and half wound the other way."""
    random = np.random.default_rng(seed)
    vertices, faces = trimesh.remesh.subdivide(mesh.vertices, mesh.faces, np.arange(0, len(mesh.faces), 2))
    faces = np.where(random.random((len(faces), 1)) < 0.5, faces, faces[:, ::-1])
    return Mesh(7 * perturbed(Mesh(vertices, faces), "rotated", seed).vertices + 100, faces)


def gap(vertices, others):
    """How far a vertex can be from the nearest of the others, after the best turn of the ring of views."""
    turns = Rotation.from_rotvec(np.outer(np.arange(8) * np.pi / 4, [0, 0, 1]))
    return min(KDTree(others).query(turn.apply(vertices))[0].max() for turn in turns)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SHAPES)
def test_the_canonical_pose_depends_on_the_shape_alone(name):
    original = posed(SHAPES[name], CANONICAL).vertices
    for seed in range(8):
        assert gap(original, posed(disguised(SHAPES[name], seed), CANONICAL).vertices) < 0.01


def test_an_icosahedron_is_posed_up_to_a_mirror_image():
    mesh = from_trimesh(trimesh.creation.icosahedron())
    original = posed(mesh, CANONICAL).vertices
    for seed in range(8):
        copy = posed(disguised(mesh, seed), CANONICAL).vertices
        assert min(gap(original, copy), gap(original, copy * [-1, 1, 1])) < 0.01


@pytest.mark.parametrize("name", ["chair", "table", "square table", "bottle"])
def test_the_canonical_pose_stands_things_up(name):
    mesh = posed(perturbed(SHAPES[name], "rotated", 0), CANONICAL)
    assert np.corrcoef(mesh.vertices[:, 2], SHAPES[name].vertices[:, 2])[0, 1] > 0.999


def test_the_canonical_pose_never_mirrors():
    assert all(
        to_trimesh(posed(perturbed(WEDGE, "rotated", seed), CANONICAL)).volume > 0 for seed in range(8)
    )
