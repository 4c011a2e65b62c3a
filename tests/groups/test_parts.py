"""The pieces of the group test, against oracles and cases worked by hand."""

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from truemap.groups.comparison import adjusted_rand_index
from truemap.groups.islands import _spanning_tree, find_islands
from truemap.groups.valleys import VALLEY_DEPTH, valley


@pytest.mark.parametrize("seed", range(5))
def test_the_adjusted_rand_index_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    a = rng.integers(1 + seed, size=200)
    b = np.where(rng.random(200) < 0.7, a, rng.integers(4, size=200))
    assert adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b))
    assert adjusted_rand_index(a, a) == 1


def test_the_spanning_tree_is_as_short_as_scipys(rng):
    places = rng.standard_normal((200, 3))
    spacing = rng.uniform(0, 0.5, 200)
    reachability = np.maximum(cdist(places, places), np.maximum.outer(spacing, spacing))
    first, second, lengths = _spanning_tree(places.T.astype(np.float32, order="C"), np.float32(spacing**2))
    assert lengths == pytest.approx(reachability[first, second], rel=1e-5)
    assert lengths.sum() == pytest.approx(minimum_spanning_tree(reachability).sum(), rel=1e-5)


def test_a_valley_by_hand():
    """Each side's middle has 7 spacings of 1, and one spacing of 50 lies between the sides."""
    side = np.arange(12.0)
    width = VALLEY_DEPTH * 50
    pooled = (1 + 7) / (width + 7)
    assert valley(side, side + 61) == pytest.approx(np.log(1 / width / pooled) + 7 * np.log(1 / pooled))
    assert valley(side, side + 12) == 0


def test_islands_do_not_depend_on_the_plots_scale_turn_or_strays(rng):
    centres = np.array([[0, 0], [12, 0], [0, 15]])
    truth = np.repeat([0, 1, 2], [200, 100, 30])
    layout = centres[truth] + rng.standard_normal((330, 2))
    strays = [[5, 0], [7, 0], [500, 500]]
    turn = np.linalg.qr(rng.standard_normal((2, 2)))[0]
    for drawn in (layout, 1e-9 * layout @ turn + 3, np.vstack([layout, strays])):
        assert adjusted_rand_score(truth, find_islands(drawn, 10)[:330]) == 1
