from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from tests.cases import brute_force_matches, brute_force_measures, checked, near_copies
from truemap.contract.errors import InvalidInput

THRESHOLDS = [{"min_similarity": value} for value in (1.0, 1 - 1e-12, 0.9999, 0.97, 0.8)] + [
    {"max_distance": value} for value in (0.0, 0.3)
]


def on_a_circle(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


@settings(max_examples=120)
@given(
    st.sampled_from(THRESHOLDS),
    st.sampled_from(["euclidean", "cosine"]),
    st.integers(2, 300),
    st.integers(0, 999),
)
def test_everything_is_what_brute_force_gives(threshold, metric, n, seed):
    vectors = near_copies(np.random.default_rng(seed), n, 8)
    batch, catalogue = vectors[n // 3 + 1 :] if n > 2 else vectors, vectors[: n // 3 + 1]
    result, lists = checked(batch, catalogue, metric=metric, **threshold)
    within, leaks = (brute_force_matches(batch, other, metric, **threshold) for other in (batch, catalogue))

    keep = []
    for row in np.flatnonzero(~leaks.any(axis=1)):
        if not within[row, keep].any():
            keep.append(row)
    assert result.keep == [str(row) for row in keep]
    assert sorted(int(each.id) for each in result.drop) == sorted(set(range(len(batch))) - set(keep))
    for dropped in result.drop:
        row = int(dropped.id)
        if leaks[row].any():
            assert dropped.reason == "leak" and leaks[row, int(dropped.matched[1:])]
        else:
            assert (
                dropped.reason == "duplicate"
                and within[row, int(dropped.matched)]
                and dropped.matched in result.keep
            )

    assert (
        sorted(sorted([int(a), int(b)]) for a, b, _, _ in lists["duplicates"])
        == np.argwhere(np.triu(within, 1)).tolist()
    )
    assert sorted([int(a), int(b[1:])] for a, b, _, _ in lists["leaks"]) == np.argwhere(leaks).tolist()
    assert (result.duplicates.n_pairs, result.leaks.n_pairs) == (np.triu(within, 1).sum(), leaks.sum())
    for step in result.duplicates.by_threshold:
        matches = brute_force_matches(batch, batch, metric, step.min_similarity, step.max_distance)
        assert step.n_pairs == np.triu(matches, 1).sum()

    similarity, distance = brute_force_measures(batch, batch, metric)
    group_of = connected_components(within)[1]
    groups = [
        rows for group in range(group_of.max() + 1) if len(rows := np.flatnonzero(group_of == group)) > 1
    ]
    assert [group.ids for group in result.duplicates.groups] == [
        [str(row) for row in rows] for rows in groups
    ]
    for group, rows in zip(result.duplicates.groups, groups, strict=True):
        if "min_similarity" in threshold:
            assert group.weakest_similarity == pytest.approx(similarity[np.ix_(rows, rows)].min(), abs=1e-12)
        else:
            assert group.weakest_pair.distance == pytest.approx(distance[np.ix_(rows, rows)].max(), abs=1e-12)
    if "min_similarity" in threshold and not within.all():
        assert result.duplicates.just_outside[0].similarity == pytest.approx(
            similarity[~within].max(), abs=1e-12
        )


def test_a_chain_never_drops_c_on_as_account():
    result, _ = checked(on_a_circle(0, 10, 20, 90), min_similarity=0.98)
    assert (result.keep, [(each.id, each.matched) for each in result.drop]) == (["0", "2", "3"], [("1", "0")])
    [group] = result.duplicates.groups
    assert (group.ids, group.weakest_pair.a, group.weakest_pair.b) == (["0", "1", "2"], "0", "2")
    assert group.weakest_similarity == pytest.approx(np.cos(np.radians(20)))
    assert [(pair.a, pair.b) for pair in result.duplicates.just_outside][:2] == [("0", "2"), ("2", "3")]


def test_a_leak_does_not_take_its_neighbour_with_it():
    result, _ = checked(on_a_circle(10, 20), on_a_circle(0), min_similarity=0.98)
    assert (result.keep, result.drop[0].reason, result.drop[0].matched) == (["1"], "leak", "c0")


def test_fifty_thousand_copies_are_one_group(rng):
    vectors = np.vstack([np.tile(rng.standard_normal(32), (50_000, 1)), rng.standard_normal((10, 32))])
    result, lists = checked(vectors, min_similarity=1.0)
    assert (result.duplicates.n_pairs, len(result.duplicates.pairs)) == (50_000 * 49_999 // 2, 1000)
    assert [(len(group.ids), group.weakest_similarity) for group in result.duplicates.groups] == [(50_000, 1)]
    assert (len(result.keep), len(result.drop)) == (11, 49_999)
    assert next(islice(lists["duplicates"], 50_000, None)) == ("1", "3", 1, 0)


def test_the_studys_three_exact_pairs(study_vectors):
    vectors = study_vectors["vectors"]
    result, _ = checked(vectors, min_similarity=1.0)
    assert result.duplicates.n_pairs == 3
    assert all(np.array_equal(vectors[int(pair.a)], vectors[int(pair.b)]) for pair in result.duplicates.pairs)


def test_a_zero_vector_has_a_distance_but_no_similarity():
    vectors = np.array([[0.0, 0], [1, 1], [0, 0]])
    [dropped] = checked(vectors, max_distance=0.1)[0].drop
    assert (dropped.id, dropped.similarity, dropped.distance) == ("2", None, 0)
    with pytest.raises(InvalidInput, match="row 0"):
        checked(vectors, min_similarity=0.9)
    assert checked(vectors[1:2], vectors, min_similarity=0.9)[0].leaks.n_pairs == 1


@pytest.mark.parametrize("scale", [1, 1e-170])
def test_multiples_of_a_row_are_one_group(scale):
    [group] = checked(scale * np.array([[1.0, 0], [2, 0], [3, 0]]), min_similarity=1)[0].duplicates.groups
    assert (group.ids, group.weakest_similarity) == (["0", "1", "2"], 1)


def test_the_largest_distance_allowed_matches_everything():
    result, _ = checked(np.eye(3), max_distance=1e153)
    assert (result.keep, result.duplicates.n_pairs) == (["0"], 3)
