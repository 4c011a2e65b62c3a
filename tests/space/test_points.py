import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from tests.cases import brute_force_order
from tests.space.clouds import KINDS
from truemap.space import points as points_module
from truemap.space.points import Points
from truemap.space.products import gram


@given(
    st.sampled_from(list(KINDS)), st.integers(3, 300), st.sampled_from([1, 2, 7, 100]), st.integers(0, 999)
)
def test_neighbours_and_ranks_are_those_of_brute_force(kind, n, dim, seed):
    rng = np.random.default_rng(seed)
    points = Points.framed(KINDS[kind](rng, n, dim))
    order, k = brute_force_order(points.array), int(rng.integers(1, n))
    graph = points.graph(k)
    assert np.array_equal(graph.indices, order[:, :k])
    true = np.take_along_axis(cdist(points.array, points.array), order[:, :k], axis=1)
    np.testing.assert_allclose(graph.distances, true, rtol=1e-3)
    places = rng.integers(0, n - 1, (n, 20))
    targets = np.take_along_axis(order, places, axis=1).astype(np.int32)
    assert np.array_equal(points.ranks(np.arange(n), targets), places + 1)


def test_blocks_give_what_the_whole_product_gives(rng, monkeypatch):
    array = rng.standard_normal((400, 50))
    monkeypatch.setattr(points_module, "DENSE_ROWS", 10)
    monkeypatch.setattr(points_module, "BLOCK_ENTRIES", 1)
    assert np.array_equal(Points(array).graph(7).indices, brute_force_order(array)[:, :7])


def test_copies_are_at_distance_zero(rng):
    unit = rng.standard_normal((200, 768))
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    distances = Points(np.vstack([unit, unit])).distances(np.arange(200), np.arange(200, 400))
    assert not distances.diagonal().any()
    assert distances == pytest.approx(cdist(unit, unit), rel=1e-5)


def test_the_symmetric_product_is_numpys(rng):
    rows = rng.standard_normal((1301, 40), dtype=np.float32)
    np.testing.assert_allclose(gram(rows), rows @ rows.T, atol=1e-4)


def test_a_large_graph_is_nearly_right_and_no_score_sees_it(shared, monkeypatch):
    points = Points.framed(np.unique(np.load(shared / "views-12000.npz")["vectors"], axis=0))
    rows = np.arange(0, len(points), 20)
    true = points.neighbors(rows, 30).indices
    monkeypatch.setattr(points_module, "EXACT_ROWS", 0)
    found = points.graph(30).indices[rows]
    assert 0.95 < np.mean([np.isin(*each).mean() for each in zip(true, found, strict=True)]) < 1
    assert np.array_equal(points.neighbors(rows, 30).indices, true)
