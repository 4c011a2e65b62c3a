import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from tests.cases import brute_force_order, space_of
from tests.space.clouds import KINDS
from truemap.contract.progress import silent
from truemap.devices.cpu import distances as cpu
from truemap.space import space as space_module
from truemap.space.points import Points
from truemap.space.products import gram, product


@given(
    st.sampled_from(list(KINDS)), st.integers(3, 300), st.sampled_from([1, 2, 7, 100]), st.integers(0, 999)
)
def test_neighbours_and_ranks_are_those_of_brute_force(kind, n, dim, seed):
    rng = np.random.default_rng(seed)
    points = Points.normalized(KINDS[kind](rng, n, dim))
    order, k = brute_force_order(points.array), int(rng.integers(1, n))
    space = space_of(points.array)
    graph = space.neighbors(np.arange(n), k)
    assert np.array_equal(graph.indices, order[:, :k])
    true = np.take_along_axis(cdist(points.array, points.array), order[:, :k], axis=1)
    np.testing.assert_allclose(graph.distances, true, rtol=1e-3)
    places = rng.integers(0, n - 1, (n, 20))
    targets = np.take_along_axis(order, places, axis=1).astype(np.int32)
    assert np.array_equal(space.distances.ranks(np.arange(n), targets, silent), places + 1)
    graph, ranks = space.distances.nearest_and_ranks(np.arange(n), k, targets, silent)
    assert np.array_equal(graph.indices, order[:, :k])
    assert np.array_equal(ranks, places + 1)


def test_blocks_give_what_the_whole_product_gives(rng, monkeypatch):
    array = rng.standard_normal((400, 50))
    monkeypatch.setattr(cpu, "DENSE_POINTS", 10)
    monkeypatch.setattr(cpu, "BLOCK_ENTRIES", 1)
    assert np.array_equal(
        space_of(array).neighbors(np.arange(400), 7).indices, brute_force_order(array)[:, :7]
    )


def test_copies_are_at_distance_zero(rng):
    unit = rng.standard_normal((200, 768))
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    distances = space_of(np.vstack([unit, unit])).distances.block(np.arange(200), np.arange(200, 400))
    assert not distances.diagonal().any()
    assert distances == pytest.approx(cdist(unit, unit), rel=1e-5)


def test_the_symmetric_product_is_numpys(rng):
    rows = rng.standard_normal((1301, 40), dtype=np.float32)
    np.testing.assert_allclose(gram(rows), rows @ rows.T, atol=1e-4)


@pytest.mark.parametrize(("m", "n"), [(3, 40_001), (40_001, 3), (1, 1)])
def test_wide_and_tall_products_are_numpys(rng, m, n):
    left, right = (rng.standard_normal((size, 5), dtype=np.float32) for size in (m, n))
    np.testing.assert_allclose(product(left, right), left @ right.T, atol=1e-5)


def shifted_digits():
    """About 12,000 rows of real structure, which need no download."""
    images = load_digits().images
    shifts = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)]
    return np.vstack([np.roll(images, shift, axis=(1, 2)).reshape(-1, 64) for shift in shifts])


@pytest.mark.parametrize("source", ["digits", "views"])
def test_a_large_graph_is_nearly_right_and_no_score_sees_it(source, request, monkeypatch):
    vectors = shifted_digits()
    if source == "views":
        vectors = np.load(request.getfixturevalue("shared") / "views-12000.npz")["vectors"]
    space = space_of(Points.normalized(np.unique(vectors, axis=0)).array)
    rows = np.arange(0, len(space), 20)
    true = space.neighbors(rows, 30).indices
    monkeypatch.setattr(space_module, "EXACT_POINTS", 0)
    with_graph = space.with_full_graph(30)
    found = with_graph.full_graph(30).indices[rows]
    assert 0.95 < np.mean([np.isin(*each).mean() for each in zip(true, found, strict=True)]) < 1
    assert np.array_equal(with_graph.neighbors(rows, 30).indices, true)
