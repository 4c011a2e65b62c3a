import numpy as np
import pytest
import trimesh

from tests.shapes import copies
from truemap.contract.shapes import DEFAULT_TOLERANCE
from truemap.meshes.perturb import perturbed
from truemap.shapes.descriptor import descriptors
from truemap.shapes.relations import Painted, relate
from truemap.shapes.shape import Shape

HOOK = copies.joined(
    copies.box(40, 6, 6),
    copies.shifted(copies.box(6, 20, 6), 17, 13, 0),
    copies.shifted(copies.box(6, 6, 10), -17, 0, 8),
)
"""Three bars at right angles, which have a handedness."""
SHAPES = {"hook": HOOK, **copies.symmetric_shapes()}


def related(a, b, tolerance=DEFAULT_TOLERANCE):
    return relate(Painted(Shape(a)), Painted(Shape(b)), tolerance)


@pytest.mark.parametrize("name", SHAPES)
def test_a_disguised_copy_is_the_same_and_a_changed_one_is_not(name, rng):
    mesh = SHAPES[name]
    copy = copies.disguised(mesh, rng)
    assert related(mesh, copy).relation == related(copy, mesh).relation == "same"
    assert np.linalg.norm(descriptors(Shape(mesh)) - descriptors(Shape(copy)), axis=1).max() < 0.02
    for changed in (copies.stretched(mesh), copies.with_hole(mesh, rng), copies.with_bump(mesh, rng)):
        assert related(mesh, copies.disguised(changed, rng)).relation != "same"


@pytest.mark.parametrize("name", ["cube", "cylinder", "round cylinder", "ball", "square sheet"])
def test_a_small_feature_finds_its_place_on_a_symmetric_body(name, rng):
    mesh = copies.with_bump(SHAPES[name], rng, size=0.02)
    assert related(mesh, copies.disguised(mesh, rng)).relation == "same"


def test_a_mirror_image_and_another_size_are_named_and_measured(rng):
    assert related(HOOK, copies.disguised(copies.mirrored(HOOK), rng)).relation == "mirrored"
    for factor, relation in [
        (1.5, "rescaled"),
        (1.02, "rescaled"),
        (25.4, "same"),
        (1 / 2.54, "same"),
        (1.001, "same"),
    ]:
        found = related(HOOK, copies.scaled(HOOK, factor))
        assert (found.relation, found.fit.size_ratio) == (relation, pytest.approx(factor, rel=2e-3))


def test_the_deviation_is_the_largest_distance_over_the_diameter():
    """A pin that stands 2 above a cube of side 100, whose diagonal is 173.2."""
    cube = copies.box(100, 100, 100)
    pinned = copies.joined(cube, copies.shifted(copies.box(1, 1, 2), 10, 20, 51))
    found = related(cube, pinned)
    assert (found.relation, found.deviation) == ("similar", pytest.approx(2 / 173.2, rel=0.03))
    assert related(cube, pinned, tolerance=0.03).relation == "same"


@pytest.mark.parametrize(
    "make",
    [
        lambda thickness: copies.box(1000, 500, thickness),
        lambda thickness: copies.rod(2 + thickness),
        lambda thickness: copies.of(trimesh.creation.annulus(200 - thickness, 200, 1000)),
        lambda thickness: copies.joined(
            copies.box(1000, 500, thickness), copies.shifted(copies.box(1000, thickness, 300), 0, 250, 150)
        ),
    ],
    ids=["sheet", "rod", "pipe", "bracket"],
)
def test_thin_parts_of_another_thickness_are_not_the_same(make, rng):
    found = related(make(1), copies.disguised(make(2), rng))
    assert found.deviation < DEFAULT_TOLERANCE and found.relation == "similar"
    assert related(make(1), copies.disguised(make(1), rng)).relation == "same"


def test_a_pin_within_a_narrow_gap_is_a_change():
    plates = copies.joined(copies.box(100, 100, 5), copies.shifted(copies.box(100, 100, 5), 0, 0, 5.6))
    found = related(plates, copies.joined(plates, copies.shifted(copies.box(1, 1, 0.6), 10, 20, 2.8)))
    assert found.deviation < DEFAULT_TOLERANCE and found.relation == "similar"


def test_rough_copies_are_similar_and_other_shapes_are_nothing(rng):
    ring = copies.twisted(copies.scaled(copies.of(trimesh.creation.torus(10, 3)), [1.4, 1, 1]))
    for change in ("decimated", "noised"):
        assert related(ring, copies.reposed(perturbed(ring, change, 0), rng)).relation in (
            "similar",
            "rescaled",
        )
    assert related(ring, HOOK).relation is related(SHAPES["cube"], SHAPES["ball"]).relation is None
