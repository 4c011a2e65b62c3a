import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import binomtest
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_curve

from tests.cases import brute_force_matches, checked, near_copies
from truemap.audits import agreement
from truemap.scores.intervals import share_interval

PLOT = {"name": "copy", "coordinates": []}


def pairs_at(vectors, **threshold):
    return {
        tuple(pair)
        for pair in np.argwhere(np.triu(brute_force_matches(vectors, vectors, **threshold), 1)).tolist()
    }


def curve(vectors, dissimilarities):
    """scikit-learn's precision and recall at every threshold on the pairs' gaps."""
    precision, recall, _ = precision_recall_curve(
        pdist(vectors, "cosine") <= 0.02, -dissimilarities.round(13)
    )
    return precision[:-1], recall[:-1]


@given(st.integers(30, 150), st.integers(2, 6), st.booleans(), st.integers(0, 999))
def test_the_audit_is_what_brute_force_gives(n, width, is_plot, seed):
    rng = np.random.default_rng(seed)
    vectors = near_copies(rng, n, 12, noises=[0, 0.05, 0.2])
    copy = vectors[:, :width] + rng.choice([0, 0.05]) * rng.standard_normal((n, width))
    result, lists = checked(
        vectors, copy=copy, min_similarity=0.98, **{"projection": PLOT} if is_plot else {}
    )
    found, true = result.audit, pairs_at(vectors, min_similarity=0.98)
    if is_plot:
        assert found.threshold == found.best.threshold
        theirs = pairs_at(copy, max_distance=found.threshold.max_distance * (1 + 1e-12))
    else:
        theirs = pairs_at(copy, min_similarity=0.98)
    assert found.recall.value == pytest.approx(len(true & theirs) / len(true))
    assert found.precision.value == pytest.approx(len(true & theirs) / len(theirs))
    for name, expected in (("lost", true - theirs), ("invented", theirs - true)):
        assert {tuple(sorted([int(a), int(b)])) for a, b, _, _ in lists[name]} == expected
        assert getattr(found, name).n_pairs == len(expected)
    precision, recall = curve(vectors, pdist(copy, "euclidean" if is_plot else "cosine"))
    best = found.best.precision.value, found.best.recall.value
    assert 2 * np.prod(best) / sum(best) == pytest.approx(
        (2 * precision * recall / (precision + recall + 1e-30)).max()
    )


def test_abandoning_loose_thresholds_finds_the_same_best(rng, monkeypatch):
    vectors = near_copies(rng, 3000, 12, noises=[0.05])
    copy = np.vstack([vectors[:-50, :4], rng.standard_normal((50, 4))])
    thorough = checked(vectors, copy=copy, min_similarity=0.99)[0].audit.best
    monkeypatch.setattr(agreement, "ALWAYS_COUNTED", 0)
    assert checked(vectors, copy=copy, min_similarity=0.99)[0].audit.best == thorough


def test_a_64_d_pca_of_the_study_is_judged_at_the_pipelines_threshold(study_vectors):
    vectors = study_vectors["vectors"]
    copy = PCA(64, svd_solver="full").fit_transform(vectors)
    found = checked(vectors, copy=copy, metric="cosine", min_similarity=0.98)[0].audit
    assert (found.precision.value, found.best.precision.value) == pytest.approx((0.54, 0.93), abs=0.01)
    own = checked(
        vectors, copy=copy, metric="cosine", min_similarity=0.98, copy_threshold=found.best.threshold
    )[0].audit
    assert own.precision == found.best.precision


def test_the_fewest_pca_dimensions_are_the_fewest(rng):
    vectors = near_copies(rng, 200, 30, noises=[0.1, 0.2])
    goal = {"recall": 0.9, "precision": 0.95}
    found = checked(vectors, min_similarity=0.98, reduction=goal)[0].reduction
    components = PCA(svd_solver="full").fit_transform(vectors)
    curves = [curve(vectors, pdist(components[:, :width], "cosine")) for width in range(1, 31)]
    meets = [((precision >= 0.95) & (recall >= 0.9)).any() for precision, recall in curves]
    assert found.dimensions == meets.index(True) + 1 > 2
    true = pairs_at(vectors, min_similarity=0.98)
    theirs = pairs_at(
        components[:, : found.dimensions], min_similarity=found.threshold.min_similarity - 1e-12
    )
    assert len(true & theirs) / len(theirs) == pytest.approx(found.precision.value)


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (3, 3), (27, 29), (500, 1000)])
def test_the_interval_is_wilsons(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert share_interval(successes / trials, trials) == pytest.approx((expected.low, expected.high))
