from typing import get_args

import numpy as np
import pytest
import trimesh
from scipy.spatial.distance import pdist

from tests.meshes.shapes import WEDGE, boxes, from_trimesh, to_trimesh
from truemap.contract.meshes import Change
from truemap.meshes.mesh import Mesh
from truemap.meshes.perturb import perturbed

SPHERE = from_trimesh(trimesh.creation.icosphere(4))
SOUP = Mesh(SPHERE.vertices[SPHERE.faces].reshape(-1, 3), np.arange(SPHERE.faces.size).reshape(-1, 3))


@pytest.mark.parametrize("change", get_args(Change))
def test_a_copy_differs_and_depends_on_the_seed_not_the_units(change):
    copy = perturbed(SPHERE, change, 1)
    assert not np.array_equal(copy.vertices, SPHERE.fitted().vertices)
    np.testing.assert_array_equal(
        perturbed(Mesh(1024 * SPHERE.vertices, SPHERE.faces), change, 1).vertices, copy.vertices
    )


@pytest.mark.parametrize("change", ["rotated", "rescaled"])
def test_the_shape_is_kept(change):
    copy = perturbed(WEDGE, change, 0)
    assert np.ptp(np.log(pdist(copy.vertices) / pdist(WEDGE.vertices))) < 1e-12
    assert to_trimesh(copy).volume > 0


def test_rounding_moves_a_coordinate_by_half_a_step_at_most():
    assert 0.00049 < np.abs(perturbed(SPHERE, "rounded", 0).vertices - SPHERE.vertices).max() < 0.000501


def test_noise_has_its_strength_and_does_not_tear_the_surface():
    copy = perturbed(SOUP, "noised", 0)
    assert np.linalg.norm(copy.vertices, axis=1).std() == pytest.approx(0.002, rel=0.1)
    assert to_trimesh(copy).is_watertight


def test_decimation_halves_the_faces_and_keeps_the_shape():
    copy = perturbed(SOUP, "decimated", 0)
    assert len(copy.faces) == len(SOUP.faces) // 2
    assert to_trimesh(copy).volume == pytest.approx(4 / 3 * np.pi, rel=0.01)


def test_a_cube_has_no_faces_to_spare():
    assert len(perturbed(boxes([[0, 0, 0], [1, 1, 1]]), "decimated", 0).faces) == 12
