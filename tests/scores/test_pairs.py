import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr, spearmanr

from tests.cases import layouts


@pytest.mark.parametrize("with_ties", [False, True])
def test_the_correlations_are_scipys(rng, with_ties):
    original = np.unique(rng.integers(0, 4, (150, 8)), axis=0) if with_ties else rng.standard_normal((150, 8))
    drawn = original[:, :3]
    [layout] = layouts(original, drawn)
    assert layout.scores.spearman == pytest.approx(spearmanr(pdist(original), pdist(drawn))[0], abs=1e-9)
    assert layout.scores.pearson == pytest.approx(pearsonr(pdist(original), pdist(drawn))[0], abs=1e-9)
    assert layout.scores.pairs_exact
    assert layout.scores.spearman_interval is None


def test_intervals_of_sampled_pairs_cover_the_exact_value(rng):
    covered = np.zeros(2)
    for _ in range(200):
        original = rng.standard_normal((120, 5))
        scores = layouts(original, original[:, :2], pairs=1000, k=1)[0].scores
        assert (scores.pairs, scores.pairs_exact) == (1000, False)
        distances = pdist(original), pdist(original[:, :2])
        covered[0] += scores.spearman_interval[0] <= spearmanr(*distances)[0] <= scores.spearman_interval[1]
        covered[1] += scores.pearson_interval[0] <= pearsonr(*distances)[0] <= scores.pearson_interval[1]
    assert ((covered >= 180) & (covered <= 198)).all()


def test_equal_distances_have_no_correlation(rng):
    [layout] = layouts(np.eye(12), rng.standard_normal((12, 2)))
    assert (layout.scores.spearman, layout.scores.pearson) == (None, None)
    assert "do not vary" in layout.notes[0]
