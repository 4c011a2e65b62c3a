import numpy as np
import pytest
import trimesh

from tests.meshes.ray_casting import ray_cast_views
from tests.meshes.shapes import boxes, chair, from_trimesh
from truemap.contract.errors import InvalidInput
from truemap.meshes.mesh import Mesh
from truemap.meshes.render import render_views


def covered(mesh):
    return (render_views(mesh) != 255).any(axis=-1)


def test_the_unit_sphere_is_a_disc_that_just_fits():
    sphere = from_trimesh(trimesh.creation.icosphere(4))
    views = render_views(sphere)
    assert (views.shape, views.dtype) == ((8, 224, 224, 3), np.uint8)
    radius = 112 * np.tan(np.arcsin(1 / 2.1)) / np.tan(np.radians(30))
    np.testing.assert_allclose(covered(sphere).sum(axis=(1, 2)), np.pi * radius**2, rtol=0.005)


def test_a_point_lands_where_a_pinhole_camera_puts_it():
    x, y, z = point = np.array([0.2, 0.5, 0.4])
    pixels = np.argwhere(covered(boxes([point - 0.03, point + 0.03]))[0]).mean(axis=0) + 0.5
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    scale = 112 / np.tan(np.radians(30)) / (2.1 - x * cos - z * sin)
    np.testing.assert_allclose(pixels, [112 - scale * (z * cos - x * sin), 112 + scale * y], atol=0.7)


def test_a_quarter_turn_and_the_winding_change_only_the_order_of_the_views():
    mesh = chair().fitted()
    turned = Mesh(mesh.vertices[:, [1, 0, 2]] * [-1, 1, 1], mesh.faces[:, ::-1])
    assert (render_views(turned) != np.roll(render_views(mesh), 2, axis=0)).mean() < 1e-3


def test_a_mesh_that_shows_in_no_view_is_refused():
    with pytest.raises(InvalidInput, match="too thin"):
        render_views(boxes([[0, 0, -1], [1e-6, 1e-6, 1]]))


@pytest.mark.parametrize(
    "mesh", [chair(), from_trimesh(trimesh.creation.torus(1, 0.3, 16, 8))], ids=["chair", "ring"]
)
def test_the_views_are_those_of_ray_casting(mesh):
    mesh = mesh.fitted()
    assert (render_views(mesh)[:, ::5, ::5] != ray_cast_views(mesh, step=5)).mean() < 1e-3
