import numpy as np
import pytest
from sklearn.datasets import load_digits

from tests.comparisons.cases import compared, measured, shift_between, two_mixes

DIGITS = load_digits()


@pytest.mark.parametrize("copies", ["none", "across the sets", "within each set"])
def test_random_halves_differ_one_time_in_twenty(rng, copies):
    p_values = []
    for _ in range(60):
        rows = rng.permutation(len(DIGITS.data))[:120]
        if copies == "across the sets":
            rows = rng.choice(rows, 120)
        halves = [np.repeat(half, 3 if copies == "within each set" else 1) for half in np.split(rows, 2)]
        p_values.append(shift_between(*(DIGITS.data[half] for half in halves))[0].p_value)
    assert np.mean(np.less(p_values, 0.05)) <= 0.12
    assert 0.38 < np.mean(p_values) < 0.62


@pytest.mark.parametrize(
    ("shares", "change"), [((0.1, 0.3), "grew"), ((0.3, 0.1), "shrank"), ((0, 0.1), "new")]
)
def test_a_change_of_mix_is_found_where_it_is(rng, shares, change):
    first, other = two_mixes(DIGITS.target == 6, 400, shares, rng)
    result = compared(*(measured(DIGITS.data[rows], DIGITS.target[rows]) for rows in (first, other)))
    assert (result.kind, result.verdict) == ("different_rows", "fail")
    region = result.shift.regions[0]
    assert (region.change, region.labels[0].label) == (change, "6")
    assert (region.before, region.after) == pytest.approx(shares, abs=0.06)
    rows = first if change == "shrank" else other
    assert set(DIGITS.target[rows[list(map(int, region.examples))]]) == {6}
    assert result.shift.effect_size.interval[0] > 0 or change == "new"


@pytest.mark.parametrize(
    "change", [lambda rows: rows + 0.1, lambda rows: 1.1 * rows], ids=["offset", "scale"]
)
def test_a_change_that_is_everywhere_is_found(rng, change):
    first, other = rng.standard_normal((2, 400, 50))
    first[0] = 1e6
    assert shift_between(first, change(other))[0].p_value < 0.01


def test_no_region_is_everything_else_or_names_a_label_that_went_the_other_way(rng, banking):
    months = two_mixes(np.char.find(banking["label"], "top_up") >= 0, 700, (0.1, 0.3), rng)
    regions = compared(
        *(measured(banking["minilm"][rows], banking["label"][rows]) for rows in months)
    ).shift.regions
    assert "top_up" in regions[0].labels[0].label
    for region in regions:
        assert min(region.before, region.after) <= 0.5
        assert {each.after > each.before for each in region.labels} == {region.change != "shrank"}


def test_batches_of_two_models_are_not_called_a_shift(banking):
    result = compared(banking["minilm"][:800], banking["e5"][800:1600])
    assert result.verdict == "fail" and "different models" in result.summary[0]


def test_a_flood_of_one_row_is_a_shift(rng):
    rows = rng.permutation(DIGITS.data)
    shift, members = shift_between(rows[:300], np.vstack([rows[300:600], np.tile(rows[700], (200, 1))]))
    assert shift.p_value < 0.01
    assert (members[0] >= 300).mean() > 0.5


def test_a_set_does_not_differ_from_itself_in_another_order(rng):
    result = compared(DIGITS.data[:100], rng.permutation(DIGITS.data[:100]))
    assert (result.verdict, result.shift.p_value, result.shift.effect_size.value) == ("pass", 1, 0)


def test_too_few_rows_never_pass():
    assert compared(DIGITS.data[:10], DIGITS.data[10:300]).verdict == "inconclusive"


def test_a_rule_on_the_effect_size_lets_a_small_shift_pass(rng):
    first, other = rng.standard_normal((2, 600, 4))
    assert compared(first, other + 0.15).verdict == "fail"
    assert compared(first, other + 0.15, require={"effect_size": {"max": 0.3}}).verdict == "pass"
    assert compared(first, other + 10, require={"effect_size": {"max": 0.3}}).shift.effect_size.value == 1
