import numpy as np
import pytest
from sklearn.datasets import load_digits

from tests.cases import layouts, numeric_gradient, space_of
from truemap.devices.cpu import CPU
from truemap.methods.umap.affinity import curve_for, memberships
from truemap.space.device import NEGATIVE_RATE, SOFTENING


def graph_of(array, k):
    return space_of(array).with_full_graph(k).full_graph(k)


def test_the_weights_and_the_curve_are_umap_learns(rng):
    from umap.umap_ import find_ab_params, smooth_knn_dist

    graph = graph_of(rng.standard_normal((80, 6)), 14)
    widths, nearest = smooth_knn_dist(np.pad(graph.distances, ((0, 0), (1, 0))), 15.0)[:2]
    expected = np.exp(-(graph.distances - nearest[:, None]) / widths[:, None])
    assert memberships(graph).weights == pytest.approx(expected, abs=1e-3)
    assert curve_for(0.1) == pytest.approx(find_ab_params(1.0, 0.1), rel=1e-4)


@pytest.mark.parametrize("dim", [2, 3])
def test_the_gradient_is_the_attractions_slope_less_the_pushes(rng, dim):
    n = 20
    neighbors = memberships(graph_of(rng.standard_normal((n, 4)), 5))
    directed = np.zeros((n, n))
    np.put_along_axis(directed, neighbors.indices, neighbors.weights, axis=1)
    weights = directed + directed.T - directed * directed.T
    a, b = curve = curve_for(0.1)
    axes = rng.permuted(np.tile(np.arange(n, dtype=np.float32), (dim, 1)), axis=1)  # too far apart to clip

    def attraction(at):
        return (weights * np.log1p(a * np.square(at[:, :, None] - at[:, None]).sum(axis=0) ** b)).sum()

    differences = axes[:, :, None] - axes[:, None]
    squared = np.square(differences).sum(axis=0)
    pushes = (2 * b / ((SOFTENING + squared) * (1 + a * squared**b)) * differences).mean(axis=2)
    expected = numeric_gradient(attraction, axes.astype(float)) - NEGATIVE_RATE * weights.sum(1) * pushes
    everyone = np.arange(n, dtype=np.int32)
    assert CPU.umap_loss(neighbors, curve).gradient(axes, everyone, everyone) == pytest.approx(
        expected, abs=5e-3
    )


@pytest.mark.slow
def test_it_is_as_trustworthy_as_umap_learns():
    ours, theirs = layouts(load_digits().data[:600], "umap", {"method": "umap", "reference": True}, k=10)
    assert ours.scores.trustworthiness[10] >= theirs.scores.trustworthiness[10] - 0.002
