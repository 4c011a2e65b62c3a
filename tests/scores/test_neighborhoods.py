import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.manifold import trustworthiness

from tests.cases import layouts, space_of
from truemap.contract.progress import silent
from truemap.scores import neighborhoods
from truemap.scores.neighborhoods import PointScores, score_neighborhoods


def test_five_points_worked_by_hand():
    # The last point is drawn beside the first. With k = 1 the norm is 2 / (5 * 1 * 6).
    # Drawn nearest: 0 <-> 4 have true ranks 4 and 4, the rest are right, so the penalty is 3 + 3.
    # True nearest: 0 -> 1 is drawn 2nd, and 4 -> 3 is drawn 4th, so the penalty is 1 + 3.
    original, drawn = np.array([[0.0], [1], [3], [7], [15]]), np.array([[0.0], [1], [3], [7], [-0.5]])
    [layout] = layouts(original, drawn, k=1)
    assert layout.scores.trustworthiness[1] == pytest.approx(1 - 6 / 15)
    assert layout.scores.continuity[1] == pytest.approx(1 - 4 / 15)


@given(st.integers(12, 250), st.sampled_from([3, 40, 768]), st.integers(1, 3), st.integers(0, 999))
def test_both_scores_are_scikit_learns(n, dim, drawn_dim, seed):
    rng = np.random.default_rng(seed)
    original = rng.standard_normal((n, dim))
    drawn = original[:, :drawn_dim] + 0.3 * rng.standard_normal((n, drawn_dim))
    sizes = [1, 5, (n - 1) // 2]
    [layout] = layouts(original, drawn, k=sizes)
    for k in sizes:
        assert layout.scores.trustworthiness[k] == pytest.approx(
            trustworthiness(original, drawn, n_neighbors=k), abs=1e-9
        )
        assert layout.scores.continuity[k] == pytest.approx(
            trustworthiness(drawn, original, n_neighbors=k), abs=1e-9
        )


def test_large_sets_are_sampled_unless_exact_is_asked_for(rng, monkeypatch):
    original = rng.standard_normal((900, 5))
    for constant, value in {"EXACT_POINTS": 500, "SAMPLED_POINTS": 300, "MAX_NEIGHBORS_HELD": 1000}.items():
        monkeypatch.setattr(neighborhoods, constant, value)
    [sampled], [exact] = (layouts(original, original[:, :2], k=10, exact=flag) for flag in (False, True))
    assert (sampled.scores.exact, exact.scores.exact, exact.scores.trustworthiness_interval) == (
        False,
        True,
        None,
    )
    assert exact.scores.trustworthiness[10] == pytest.approx(
        trustworthiness(original, original[:, :2], n_neighbors=10)
    )
    low, high = sampled.scores.trustworthiness_interval[10]
    assert low < exact.scores.trustworthiness[10] < high


def test_the_interval_covers_the_exact_score_95_times_in_100(rng):
    original = rng.standard_normal((3000, 6))
    [found], _ = score_neighborhoods(
        space_of(original), [space_of(original[:, :2])], [10], np.arange(3000), silent
    )
    values, covered = found["continuity"].by_k[10], 0
    for _ in range(1000):
        rows = rng.choice(3000, 600, replace=False)
        low, high = PointScores({10: values[rows]}, rows, 3000).estimate(10).interval
        covered += low <= values.mean() <= high
    assert 925 <= covered <= 975
