import numpy as np
import pytest
from zadu.measures import (
    local_continuity_meta_criteria,
    mean_relative_rank_error,
    neighborhood_hit,
    scale_normalized_stress,
)

from tests.cases import analyse, layouts


@pytest.fixture(scope="module", params=[(0, 60, 0.3), (1, 301, 3.0)])
def case(request):
    seed, n, noise = request.param
    rng = np.random.default_rng(seed)
    vectors = rng.standard_normal((n, 12)) * np.linspace(3, 1, 12)
    layout, labels = 7 * (vectors[:, :2] + noise * rng.standard_normal((n, 2))), vectors[:, :4].argmax(axis=1)
    return vectors, layout, labels, analyse(vectors, layout, labels=labels, k=[1, 7, 25])[0]


@pytest.mark.parametrize("k", [1, 7, 25])
def test_the_neighbour_measures(case, k):
    vectors, layout, labels, report = case
    [ours] = report.projections
    errors = mean_relative_rank_error.measure(vectors, layout, k)
    assert (ours.scores.mrre_false[k], ours.scores.mrre_missing[k]) == pytest.approx(
        (errors["mrre_false"], errors["mrre_missing"]), abs=1e-9
    )
    above_chance = local_continuity_meta_criteria.measure(vectors, layout, k)["lcmc"]
    assert ours.scores.neighbor_recall[k] == pytest.approx(above_chance + k / (len(vectors) - 1), abs=1e-9)
    for classes, space in ((ours.classes, layout), (report.classes, vectors)):
        expected = neighborhood_hit.measure(space, labels, k)["neighborhood_hit"]
        assert classes.neighborhood_hit[k] == pytest.approx(expected, abs=1e-9)


def test_scale_normalized_stress(case):
    vectors, layout, _, report = case
    expected = scale_normalized_stress.measure(vectors, layout)["scale_normalized_stress"]
    assert report.projections[0].scores.scale_normalized_stress == pytest.approx(expected, abs=1e-9)


def test_the_stresss_interval_covers_it_about_95_times_in_100(rng):
    covered = 0
    for vectors in rng.standard_normal((100, 80, 6)):
        expected = scale_normalized_stress.measure(vectors, vectors[:, :2])["scale_normalized_stress"]
        scores = layouts(vectors, vectors[:, :2], k=1, pairs=1000, baseline=False)[0].scores
        low, high = scores.scale_normalized_stress_interval
        covered += low < expected < high
    assert 88 <= covered < 100
