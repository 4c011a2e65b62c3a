"""Reports on sets whose groups are known. `./run bench verdicts` is the long form."""

from collections import Counter

import numpy as np
import pytest

from tests.benchmarks.verdicts import tally
from tests.cases import analyse, blobs, layouts
from tests.groups.families import FAMILIES
from truemap.groups import comparison


def triage(layout):
    return layout.verdicts["cluster_triage"]


def apart(rng, sizes, dim, distance):
    """Gaussians along the first axis, and the group of each row."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return rng.standard_normal((len(truth), dim)) + distance * np.outer(truth, np.eye(dim)[0]), truth


def test_the_families_get_their_numbers_of_groups():
    without, planted = Counter(), Counter()
    for name, family in FAMILIES.items():
        if "768" not in name:
            (without if family.n_groups == 1 else planted).update(tally(family, 600, seed=100))
    assert without["right"] >= 0.95 * without["plots"]
    assert planted["right"] >= 0.9 * planted["plots"]
    assert without["shattered"] > 20
    assert without["shattered_yes"] == planted["shattered_yes"] == 0


def test_umaps_islands_in_one_gaussian_are_not_real():
    vectors = np.random.default_rng(0).normal(size=(1000, 5))
    shattering = {"method": "umap", "name": "shattering", "n_neighbors": 5, "min_dist": 0}
    report, arrays = analyse(vectors, shattering, "umap", seeds=2)
    shattered, default = report.projections
    groups = shattered.groups
    assert (groups.drawn > 10, groups.real, triage(shattered).answer) == (True, 1, "no")
    assert f"it draws {groups.drawn} islands, but the data is one group" in triage(shattered).reason
    assert "the islands themselves change" in triage(shattered).reason
    assert groups.islands[0].belongs_with == list(range(1, groups.drawn))
    assert np.bincount(arrays.layout("shattering")["island"]).tolist() == [
        each.size for each in groups.islands
    ]
    assert (default.groups.real, triage(default).answer != "yes") == (1, True)


def test_real_groups_keep_their_rows_whatever_the_seed(rng):
    vectors, truth = apart(rng, [150, 100, 50], 10, 12)
    report, arrays = analyse(vectors, "tsne", labels=[f"topic {each}" for each in truth], seeds=3)
    [layout] = report.projections
    assert [(each.size, each.labels, each.status) for each in layout.groups.islands] == [
        (size, {f"topic {group}": size}, "apart") for group, size in enumerate([150, 100, 50])
    ]
    assert (arrays.layout("tsne")["group"] == truth).all()
    assert triage(layout).answer == "yes"
    assert "much the same islands, and mainly their places change" in triage(layout).reason


def test_a_layout_that_cuts_one_group_and_keeps_another_says_which(rng):
    vectors, truth = apart(rng, [200, 300], 2, 15)
    layout = vectors + np.outer((truth == 0) & (vectors[:, 1] > 0), [0, 10])
    [drawn] = layouts(vectors, layout, labels=np.array(["cut", "whole"])[truth])
    assert (drawn.groups.drawn, drawn.groups.real, triage(drawn).answer) == (3, 2, "caveat")
    assert [(each.status, each.belongs_with) for each in drawn.groups.islands] == [
        ("apart", []),
        ("cut", [2]),
        ("cut", [1]),
    ]
    assert "Real groups: island 0 (300 rows, mostly 'whole')" in triage(drawn).reason


def test_an_island_that_hides_a_group_is_reported(rng):
    vectors, truth = apart(rng, [300, 100], 3, 15)
    [drawn] = layouts(vectors, vectors[:, 1:], labels=np.array(["large", "small"])[truth])
    [island] = drawn.groups.islands
    assert (drawn.groups.hidden, island.status, triage(drawn).answer) == (1, "mixed", "no")
    assert [(each.size, each.labels) for each in island.hides] == [(100, {"small": 100})]
    assert "no island of their own: group 1 (100 rows, mostly 'small')" in triage(drawn).reason


def test_a_true_gap_counts_although_noise_makes_up_most_of_each_distance(rng):
    vectors, _ = apart(rng, [600, 200], 300, 12)
    [pca] = layouts(vectors, "pca")
    assert triage(pca).evidence["group_trust"] < 0.5
    assert (pca.groups.drawn, pca.groups.real, triage(pca).answer) == (2, 2, "yes")


def test_rows_outside_the_sample_get_their_island_and_group(rng, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_POINTS", 300)
    vectors, truth = apart(rng, [900, 600, 300], 5, 14)
    report, arrays = analyse(vectors, "pca")
    assert report.projections[0].groups.sampled
    assert (arrays.layout("pca")["island"] == truth).all() and (arrays.layout("pca")["group"] == truth).all()


def test_copies_and_the_order_of_rows_change_nothing(rng):
    vectors = blobs(150)[0]
    shuffled = rng.permutation(np.vstack([vectors, vectors]))
    once, twice = (layouts(each, "tsne")[0].groups for each in (vectors, shuffled))
    assert [2 * each.size for each in once.islands] == [each.size for each in twice.islands] == [100] * 3


@pytest.mark.parametrize("n", [3, 4, 5, 8, 9, 17, 40])
def test_a_few_rows_of_noise_are_one_group(rng, n):
    assert {each.groups.real for each in layouts(rng.standard_normal((n, 6)))} == {1}
