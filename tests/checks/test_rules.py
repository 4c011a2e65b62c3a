import numpy as np
import pytest

from tests.cases import blobs, checked, layouts
from truemap.checks.rules import apply_rules
from truemap.contract.check_requests import Bounds
from truemap.contract.errors import InvalidInput
from truemap.contract.scores import SCORES, Estimate

CLEAN = blobs(40)[0]
ONE_COPY = np.vstack([CLEAN[:39], CLEAN[:1]])


@pytest.mark.parametrize(
    ("value", "interval", "bounds", "verdict"),
    [
        (0.9, None, {"min": 0.9}, "pass"),
        (0.89, None, {"min": 0.9}, "fail"),
        (0.5, None, {"min": 0.1, "max": 0.4}, "fail"),
        (0.95, (0.91, 0.99), {"min": 0.9}, "pass"),
        (0.95, (0.89, 0.99), {"min": 0.9}, "inconclusive"),
        (0.85, (0.80, 0.91), {"min": 0.9}, "inconclusive"),
        (0.85, (0.80, 0.89), {"min": 0.9}, "fail"),
        (0.1, (0.05, 0.21), {"max": 0.2}, "inconclusive"),
        (None, None, {"min": 0}, "inconclusive"),
    ],
)
def test_doubt_is_never_a_pass(value, interval, bounds, verdict):
    measures = {"spearman": Estimate(value=value, interval=interval), "failure_rate": Estimate(value=0)}
    [rule] = apply_rules({"spearman": Bounds(**bounds)}, measures)
    assert rule.verdict == verdict


@pytest.mark.parametrize(
    ("vectors", "options", "verdict"),
    [
        (CLEAN, {}, "pass"),
        (CLEAN, {"catalogue": CLEAN[:1]}, "fail"),
        (CLEAN, {"catalogue": CLEAN[:1], "require": {"leak_rate": {"max": 1 / 40}}}, "pass"),
        (ONE_COPY, {}, "fail"),
        (ONE_COPY, {"require": {"duplicate_rate": {"max": 1 / 40}}}, "pass"),
        (CLEAN, {"failed": ["x"]}, "inconclusive"),
        (ONE_COPY, {"failed": ["x"]}, "fail"),
        (CLEAN, {"failed": ["x"], "require": {"failure_rate": {"max": 1 / 41}}}, "pass"),
        (CLEAN, {"failed": ["x", "y"], "require": {"failure_rate": {"max": 1 / 41}}}, "fail"),
        (
            CLEAN,
            {"copy": CLEAN, "require": {"neighbor_recall": {"min": 1}, "continuity": {"min": 1}}},
            "pass",
        ),
        (CLEAN, {"copy": blobs(40, classes=7)[0], "require": {"trustworthiness": {"min": 0.9}}}, "fail"),
        (CLEAN, {"copy": CLEAN, "require": {"duplicate_recall": {"min": 0.5}}}, "inconclusive"),
        (ONE_COPY, {"copy": ONE_COPY, "require": {"duplicate_recall": {"min": 0.9}}}, "inconclusive"),
        (
            np.tile(CLEAN, (2, 1)),
            {"projection": {"method": "pca"}, "require": {"duplicate_precision": {"min": 0.9}}},
            "pass",
        ),
        (
            np.ones((50, 4)),
            {"projection": {"method": "tsne"}, "require": {"trustworthiness": {"min": 0}}},
            "inconclusive",
        ),
        (CLEAN, {"projection": {"method": "pca"}, "require": {"seed_drift": {"max": 9}}}, "inconclusive"),
        (CLEAN, {"projection": {"method": "sammon"}, "require": {"seed_drift": {"max": 9}}}, "pass"),
        (CLEAN, {"copy": CLEAN}, "pass"),
        (CLEAN, {"copy": ONE_COPY}, "inconclusive"),
        (CLEAN, {"catalogue": CLEAN[:1], "require": {"duplicate_rate": {"max": 1}}}, "fail"),
    ],
    ids=range(20),
)
def test_verdicts(vectors, options, verdict):
    assert checked(vectors, min_similarity=0.999, **options)[0].verdict == verdict


def test_allowing_failed_meshes_leaves_the_gate_on_and_other_rules_say_what_they_ignore():
    doubled, allowed = np.vstack([CLEAN, CLEAN[:1]]), {"failure_rate": {"max": 0.5}}
    assert checked(doubled, min_similarity=0.99, failed=["x"], require=allowed)[0].verdict == "fail"
    check, _ = checked(
        doubled, min_similarity=0.99, projection={"method": "pca"}, require={"spearman": {"min": 0}}
    )
    assert check.verdict == "pass" and "no rule on duplicate_rate" in check.notes[0]


def test_the_default_k_fits_the_distinct_vectors():
    rules = {"trustworthiness": {"min": 0.5}}
    check, _ = checked(np.tile(CLEAN[:15], (2, 1)), projection={"method": "pca"}, require=rules)
    assert (check.verdict, list(check.projection.scores.trustworthiness)) == ("pass", [7])


def test_values_too_small_to_audit_are_refused():
    with pytest.raises(InvalidInput, match="too small to audit"):
        checked(CLEAN * 1e-200, copy=CLEAN, min_similarity=0.9)


@pytest.mark.parametrize("score", SCORES, ids=lambda score: score.name)
def test_every_score_can_be_a_rule_that_passes_or_fails(score, rng):
    vectors = rng.standard_normal((60, 5))
    value = layouts(vectors, "pca", k=10)[0].scores.estimate(score.name, 10).value
    for bound, verdict in ((value - 1e-3, "pass"), (value + 1e-3, "fail")):
        result, _ = checked(vectors, projection={"method": "pca"}, require={score.name: {"min": bound}})
        assert result.verdict == verdict


def test_without_a_threshold_the_core_refuses_and_does_not_pass():
    with pytest.raises(InvalidInput, match="needs a threshold"):
        checked(np.ones((3, 2)))
