import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

from tests.cases import blobs, near_copies
from tests.comparisons.cases import compared, measured
from truemap.contract.errors import InvalidInput

VECTORS, LABELS = blobs(300, classes=5)
IDS = [f"r{row}" for row in range(300)]


def turned(vectors, rng):
    return vectors @ np.linalg.qr(rng.standard_normal((vectors.shape[1],) * 2))[0]


def test_a_worse_model_does_not_pass_and_the_swap_says_the_opposite(banking):
    old, new = (measured(banking[model], banking["label"]) for model in ("minilm", "e5"))
    forward, backward = compared(old, new), compared(new, old)
    assert (forward.kind, forward.verdict, backward.verdict) == ("same_rows", "fail", "pass")
    change = forward.model_change
    assert (change.accuracy_change.before, change.accuracy_change.after) == pytest.approx(
        (0.885, 0.859), abs=0.002
    )
    assert change.by_class[0].label in change.worse
    assert change.by_class[0].value == pytest.approx(-0.3, abs=0.02)
    assert set(change.worse) == set(backward.model_change.better)
    assert "is worse" in forward.summary[1] and "is better" in backward.summary[1]


def test_the_neighbours_kept_are_those_of_brute_force_and_rows_join_by_id(rng):
    other = VECTORS[:, :8].copy()
    other[17] = other[18] + 0.1
    order = rng.permutation(300)
    change = compared(
        measured(VECTORS, ids=IDS), measured(other[order], ids=[IDS[row] for row in order])
    ).model_change
    ours, theirs = (NearestNeighbors(n_neighbors=10).fit(each).kneighbors()[1] for each in (VECTORS, other))
    assert change.neighbors_kept.value == pytest.approx(np.mean(list(map(np.isin, ours, theirs))))
    assert change.moved[0].id == "r17"


def test_the_same_model_turned_passes_and_is_drawn_alike(rng):
    result = compared(measured(VECTORS, LABELS), 3 * turned(VECTORS, rng))
    assert (result.verdict, result.model_change.accuracy_change.interval) == ("pass", (0, 0))
    first, other = (np.array(picture.coordinates) for picture in result.layouts)
    assert np.linalg.norm(first - other) < 0.3 * np.linalg.norm(first - first.mean(axis=0))


def test_two_equally_good_models_are_seldom_called_different(rng):
    digits = load_digits()
    n_called = 0
    for _ in range(20):
        first, other = digits.data[:250] + 5 * rng.standard_normal((2, 250, 64))
        low, high = compared(
            measured(first, digits.target[:250]), other
        ).model_change.accuracy_change.interval
        n_called += not low <= 0 <= high
    assert n_called <= 2


def test_without_labels_a_change_is_not_passed_unless_a_rule_allows_it():
    assert compared(VECTORS, VECTORS[:, :8]).verdict == "inconclusive"
    assert compared(VECTORS, VECTORS[:, :8], require={"neighbors_kept": {"min": 0.2}}).verdict == "pass"
    assert compared(VECTORS, VECTORS, require={"accuracy_change": {"min": 0}}).verdict == "inconclusive"


def test_another_rule_does_not_switch_off_the_one_on_accuracy(rng):
    broken = rng.standard_normal((300, 7))
    assert (
        compared(measured(VECTORS, LABELS), broken, require={"neighbors_kept": {"min": 0}}).verdict == "fail"
    )


def test_the_matching_threshold_follows_a_change_of_scale(rng):
    vectors = near_copies(rng, 200, 30, noises=(1e-3,))
    match = compared(vectors, 10 * turned(vectors, rng), max_distance=0.1).model_change.matching_threshold
    assert (match.recall.value, match.precision.value) == (1, 1)
    assert 0.1 < match.threshold.max_distance < 1


def test_no_threshold_is_offered_for_a_model_that_has_other_duplicates(rng):
    old, new = (near_copies(rng, 200, 30, noises=(1e-3,)) for _ in range(2))
    assert compared(old, new, max_distance=0.1).summary[-1].startswith("No threshold finds")


def test_the_rows_decide_what_is_being_compared(rng):
    by_class = np.argsort(LABELS, kind="stable")
    month, next_month = VECTORS[by_class[::2]], VECTORS[by_class[1::2]]
    shuffled = rng.permutation(VECTORS)
    for kind, first, other in [
        ("different_rows", month, next_month),
        ("different_rows", measured(VECTORS[:200], ids=IDS[:200]), measured(VECTORS, ids=IDS)),
        ("same_rows", month, turned(month, rng) + 0.5 * rng.standard_normal(month.shape)),
        ("same_rows", measured(VECTORS, ids=IDS), turned(VECTORS, rng)),
        ("same_rows", measured(VECTORS, ids=IDS), measured(shuffled, ids=IDS)),  # vectors under wrong ids
    ]:
        assert compared(first, other).kind == kind


def test_rows_in_another_order_are_not_called_a_worse_model(rng):
    order = rng.permutation(300)
    with pytest.raises(InvalidInput, match="not the same rows: paired by position"):
        compared(measured(VECTORS, LABELS), measured(VECTORS[order, :8], np.array(LABELS)[order]))
    assert "paired wrongly" in compared(measured(VECTORS, LABELS), VECTORS[order, :8]).summary[0]


def test_what_cannot_be_compared_is_refused():
    with pytest.raises(InvalidInput, match="0 distinct rows in common"):
        compared(measured(VECTORS[:100], ids=IDS[:100]), measured(VECTORS[100:, :5], ids=IDS[100:]))
    with pytest.raises(ValidationError, match="ask for one kind"):
        compared(VECTORS, VECTORS, kind="different_rows", min_similarity=0.9)
    with pytest.raises(ValidationError, match="could not fail"):
        compared(VECTORS, VECTORS, require={"p_value": {"min": 1e-4}})
