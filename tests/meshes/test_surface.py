import numpy as np
import pytest
import trimesh

from tests.meshes.shapes import WEDGE, boxes, from_trimesh, to_trimesh
from truemap.meshes import surface
from truemap.meshes.mesh import Mesh
from truemap.meshes.surface import Surface, convex_hull

TRIANGLE = Mesh(np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]), np.array([[0, 1, 2]]))


def test_the_moments_of_a_triangle():
    # x has the density 2 (1 - x).
    moments = Surface.of(TRIANGLE)
    np.testing.assert_allclose(moments.centroid, [1 / 3, 1 / 3, 0])
    np.testing.assert_allclose(moments.covariance[0], [1 / 18, -1 / 36, 0])
    np.testing.assert_allclose(moments.third_moments[0, 0], [1 / 135, -1 / 270, 0])


@pytest.mark.parametrize("pieces", [WEDGE, from_trimesh(to_trimesh(WEDGE).subdivide())])
def test_integrals_agree_with_sampling(pieces):
    points, _ = trimesh.sample.sample_surface(to_trimesh(WEDGE), 200_000, seed=0)
    moments = Surface.of(pieces)
    direction, levels = np.array([0.48, 0.6, 0.64]), np.array([-1, 0.3, 0.9, 1.3, 2])
    sampled = (points @ direction < levels[:, None]).mean(axis=1)
    np.testing.assert_allclose(moments.shares_below(direction, levels).sum(axis=1), sampled, atol=0.005)
    points -= points.mean(axis=0)
    third = np.einsum("ni,nj,nk->ijk", points, points, points) / len(points)
    np.testing.assert_allclose(moments.third_moments, third, atol=0.005)


def test_level_faces_lie_wholly_on_one_side():
    cube = Surface.of(boxes([[0, 0, 0], [1, 1, 1]]))
    assert cube.shares_below(np.array([0, 0, 1]), np.array([0.25])).sum() == pytest.approx(2 / 6)


def test_a_flat_sheet_has_a_hull_with_two_sides_and_a_rim():
    assert to_trimesh(convex_hull(TRIANGLE)).area == pytest.approx(1 + 0.02 * (2 + np.sqrt(2)))


def test_the_hull_of_a_dense_mesh_is_close(monkeypatch):
    monkeypatch.setattr(surface, "HULL_POINTS", 1000)
    monkeypatch.setattr(surface, "HULL_CELLS", 8)
    hull = convex_hull(from_trimesh(trimesh.creation.icosphere(4)))
    assert len(hull.vertices) < 1200
    assert to_trimesh(hull).area == pytest.approx(4 * np.pi, rel=0.01)
