import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities

from tests.cases import layouts, numeric_gradient, space_of
from truemap.devices.cpu import CPU, tsne_loss
from truemap.devices.cpu.tsne_repulsion import Repulsion
from truemap.methods.tsne.affinity import affinities


def dense(neighbors):
    n = len(neighbors.indices)
    matrix = np.zeros((n, n))
    np.put_along_axis(matrix, neighbors.indices, neighbors.weights, axis=1)
    return matrix + matrix.T


def dense_divergence(affinity, axes):
    weights = 1 / (1 + pdist(axes.T, "sqeuclidean"))
    p, q = squareform(dense(affinity), checks=False), weights / (2 * weights.sum())
    return 2 * (p[p > 0] * np.log(p[p > 0] / q[p > 0])).sum()


def affinities_of(array, perplexity):
    k = 3 * perplexity
    return affinities(space_of(array).with_full_graph(k).full_graph(k), perplexity)


def test_affinities_are_scikit_learns(rng):
    array = rng.standard_normal((31, 5))
    expected = _joint_probabilities(squareform(pdist(array, "sqeuclidean")), 10, 0)
    assert dense(affinities_of(array, 10)) == pytest.approx(squareform(expected), abs=1e-6)


@pytest.mark.parametrize("dim", [2, 3])
def test_the_gradient_is_the_numeric_one(rng, dim, monkeypatch):
    affinity = affinities_of(rng.standard_normal((70, 6)), 4)
    axes = rng.standard_normal((dim, 70), np.float32)
    monkeypatch.setattr(tsne_loss, "STEP_ANGLE", 0.0)
    monkeypatch.setattr(tsne_loss, "REPORTING_ANGLE", 0.0)
    loss = CPU.tsne_loss(affinity, n_runs=10)
    assert loss.divergence(axes) == pytest.approx(dense_divergence(affinity, axes), rel=1e-5)
    expected = numeric_gradient(lambda at: dense_divergence(affinity, at), axes.astype(float))
    signs = np.float32([1, -1] * 5)[:, None, None]  # more runs than there are lanes
    assert loss.gradient(signs * axes, exaggeration=1.0) == pytest.approx(signs * expected, abs=1e-6)


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("width", [1e-4, 3, 30])
def test_the_tree_gives_nearly_the_direct_repulsion_fresh_or_stale(rng, width, dim):
    axes = (width * rng.standard_normal((dim, 1500))).astype(np.float32)
    differences = axes[:, :, None].astype(float) - axes[:, None, :]
    weights = 1 / (1 + np.square(differences).sum(axis=0))
    expected = (weights**2 * differences).sum(axis=2)
    stale = Repulsion(1500, tsne_loss.STEP_ANGLE)
    push = np.empty_like(axes)
    stale(axes + (0.02 * width * rng.standard_normal(axes.shape)).astype(np.float32), push)
    for repel in (Repulsion(1500, tsne_loss.STEP_ANGLE), stale):
        total = repel(axes, push)
        assert total == pytest.approx(weights.sum() - 1500, rel=0.03)
        assert np.linalg.norm(push - expected) < 0.05 * np.linalg.norm(expected)


def test_the_tree_draws_as_good_a_layout_as_the_direct_sum(monkeypatch):
    digits = load_digits().data
    [quick] = layouts(digits, "tsne", k=10)
    monkeypatch.setattr(tsne_loss, "STEP_ANGLE", 0.0)
    [direct] = layouts(digits, "tsne", k=10)
    assert quick.coordinates != direct.coordinates
    assert quick.scores.trustworthiness[10] >= direct.scores.trustworthiness[10] - 0.002


def test_the_studys_trustworthiness(study_vectors):
    [layout] = layouts(study_vectors["vectors"], "tsne")
    assert layout.scores.trustworthiness[10] >= 0.987


@pytest.mark.parametrize("n", [40, 300])
def test_it_is_as_trustworthy_as_scikit_learns(n):
    digits = load_digits().data[:n] + np.random.default_rng(0).random((n, 64))
    [ours] = layouts(digits, "tsne", k=5)
    theirs = TSNE(perplexity=ours.params["perplexity"], random_state=0).fit_transform(digits)
    assert ours.scores.trustworthiness[5] >= trustworthiness(digits, theirs, n_neighbors=5) - 0.005
