import numpy as np
import pytest
import trimesh

from tests.shapes import copies
from truemap.shapes.distance import farthest_point
from truemap.shapes.tree import Tree


@pytest.mark.parametrize("seed", range(3))
def test_closest_points_and_rays_are_those_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    triangles = rng.normal(size=(200, 1, 3)) + 0.4 * rng.normal(size=(200, 3, 3))
    points, directions = rng.normal(size=(2, 60, 3))
    tree = Tree.of(triangles)
    hits = tree.cast(points, directions)
    for row, point in enumerate(points):
        on_each = trimesh.triangles.closest_point(triangles, np.tile(point, (200, 1)))
        assert tree.distances(points)[row] == pytest.approx(np.linalg.norm(on_each - point, axis=1).min())
        sides = triangles[:, 1:] - triangles[:, :1]
        systems = np.concatenate([sides, np.tile(-directions[row], (200, 1, 1))], axis=1).mT
        u, v, length = np.linalg.solve(systems, (point - triangles[:, 0])[..., None])[..., 0].T
        met = length[(u >= 0) & (v >= 0) & (u + v <= 1) & (length > 0)]
        assert (hits.counts[row], hits.lengths[row]) == (len(met), pytest.approx(met.min(initial=np.inf)))


def test_a_triangle_without_area_is_its_edges():
    line_and_point = np.array([[[0, 0, 0], [2, 0, 0], [1, 0, 0]], [[9, 9, 9]] * 3], float)
    assert Tree.of(line_and_point).distances(np.array([[1.5, 3, 4], [9, 9, 8]])).tolist() == [5, 1]


def test_the_farthest_point_is_found_between_vertices(rng):
    """The middle of a hole is as far from the rest as the hole's radius, although every vertex is on it."""
    square = copies.symmetric_shapes()["flat square"]
    holed = copies.with_hole(square, rng, size=0.02)
    tree = Tree.of(holed.vertices[holed.faces])
    distance, _ = farthest_point(square.vertices[square.faces], tree, 0.0, 0.01)
    on_the_square = trimesh.sample.sample_surface(
        trimesh.Trimesh(square.vertices, square.faces), 200_000, seed=0
    )[0]
    assert tree.distances(square.vertices).max() < 1e-9
    assert distance == pytest.approx(tree.distances(on_the_square).max(), rel=0.1)
    assert distance > 0.05
