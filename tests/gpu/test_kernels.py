import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from tests.space.clouds import KINDS, brute_force_order
from truemap.contract.progress import silent
from truemap.devices.cpu import CPU
from truemap.devices.selftest import WrongAnswer, require_agreement
from truemap.space.device import WeightedNeighbors
from truemap.space.points import Points


def test_every_kernel_agrees_with_the_cpus(gpu):
    require_agreement(gpu)


def test_a_card_that_multiplies_in_tf32_fails_the_test(gpu, wide_tiles, monkeypatch):
    exact = gpu.products_at_least

    def rounded(probes, targets, least):
        return exact(probes.astype(np.float16).astype(np.float32), targets.half().float(), least)

    monkeypatch.setattr(gpu, "products_at_least", rounded)
    with pytest.raises(WrongAnswer, match="duplicates"):
        require_agreement(gpu)


@pytest.mark.parametrize("dim", [2, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_neighbours_and_ranks_are_those_of_brute_force(gpu, rng, kind, dim):
    points = Points.normalized(KINDS[kind](rng, 150, dim))
    rows = np.arange(0, 150, 15)
    order = brute_force_order(points.array)[rows]
    gpu.batch_entries = 1000  # so that the rows come in two parts
    distances = gpu.distances(points, all_pairs=False)
    places = rng.integers(0, 149, (10, 20))
    targets = np.take_along_axis(order, places, axis=1).astype(np.int32)
    graph, ranks = distances.nearest_and_ranks(rows, 8, targets, silent)
    assert np.array_equal(graph.indices, order[:, :8])
    assert np.array_equal(ranks, places + 1)
    true = cdist(points.array[rows], points.array)
    np.testing.assert_allclose(gpu.get(distances.block(rows)), true, rtol=1e-6)
    queries = points.array[rows] + 0.25
    nearest = distances.nearest_to(queries, 5, silent)
    assert np.array_equal(
        nearest.indices, CPU.distances(points, False).nearest_to(queries, 5, silent).indices
    )


@pytest.mark.parametrize("is_fused", [False, True])
def test_the_large_graph_is_nearly_right_despite_an_outlier(gpu, rng, monkeypatch, is_fused):
    from truemap.devices.gpu import shortlist

    if is_fused and torch.cuda.is_available() and torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this card takes the plain path")
    monkeypatch.setattr(shortlist, "N_BINS", 128)
    monkeypatch.setattr(shortlist, "_has_tensor_cores_for_triton", lambda _: is_fused)
    array = rng.standard_normal((300, 70))
    array[0] += 1e7
    graph = shortlist.half_precision_graph(gpu.put(array), 5, 40_000, silent)
    true = brute_force_order(array)[1:, :5]
    assert 0.97 < np.mean([np.isin(*each).mean() for each in zip(true, graph.indices[1:], strict=True)]) < 1
    lengths = np.take_along_axis(cdist(array, array), graph.indices, axis=1)
    np.testing.assert_allclose(graph.distances[1:], lengths[1:], rtol=2e-3)


def test_tight_clusters_far_apart_get_the_cpus_graph(gpu, rng):
    points = Points.normalized(KINDS["far clusters"](rng, 300, 8))
    found, expected = (each.distances(points, False).approximate_nearest(5, silent) for each in (gpu, CPU))
    assert np.array_equal(found.indices, expected.indices)


@pytest.mark.parametrize(("dim", "way"), [(2, "mesh"), (2, "stretched mesh"), (3, "pairs"), (3, "tree")])
def test_the_repulsion_is_nearly_the_direct_sum(gpu, wide_tiles, rng, monkeypatch, dim, way):
    from truemap.devices.gpu import tsne_repulsion

    axes = 5 * rng.standard_normal((dim, 400), np.float32)
    if way == "stretched mesh":
        monkeypatch.setattr(tsne_repulsion, "GRID_SIZES", [128, 512])
        axes[0, 0] = 80
    if way == "tree":
        monkeypatch.setattr(tsne_repulsion, "MAX_DIRECT_POINTS", 0)
    differences = axes[:, :, None].astype(float) - axes[:, None, :]
    weights = 1 / (1 + np.square(differences).sum(axis=0))
    expected = (weights**2 * differences).sum(axis=2)
    push, total = tsne_repulsion.Repulsion()(gpu.put(axes))
    tolerance = {"mesh": 0.05, "pairs": 1e-5}.get(way, 0.2)
    assert float(total) == pytest.approx(weights.sum() - 400, rel=tolerance / 2)
    assert np.linalg.norm(gpu.get(push) - expected) < tolerance * np.linalg.norm(expected)


def test_points_far_apart_do_not_repel_themselves(gpu, rng):
    from truemap.devices.gpu.tsne_repulsion import Repulsion

    axes = 10 * rng.standard_normal((2, 5), np.float32)
    expected = (1 / (1 + cdist(axes.T, axes.T, "sqeuclidean"))).sum() - 5
    assert float(Repulsion()(gpu.put(axes))[1]) == pytest.approx(expected, rel=0.02)


def test_the_divergence_is_the_cpus(gpu, wide_tiles, rng):
    indices = brute_force_order(rng.standard_normal((100, 4)))[:, :9].astype(np.int32)
    neighbors = WeightedNeighbors(indices, np.full((100, 9), 1 / 1800, np.float32))
    axes = rng.standard_normal((2, 100), np.float32)
    expected = CPU.tsne_loss(neighbors, 1).divergence(axes)
    assert gpu.tsne_loss(neighbors, 1).divergence(gpu.put(axes)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("tile", [4, 5, 128])
def test_many_pairs_come_in_pieces_of_whole_rows(gpu, rng, monkeypatch, tile):
    from truemap.devices.gpu import thresholds

    monkeypatch.setattr(thresholds, "TILE", tile)
    monkeypatch.setattr(thresholds, "TILES_PER_PIECE", 8)
    scores = rng.random((40, 30), np.float32)
    scores[3] = 0
    scores[5, 7] = np.nan
    least = np.full(40, 0.8, np.float32)
    pieces = list(thresholds.at_least(gpu.put(scores), gpu.put(least)))
    assert np.array_equal(np.hstack([np.stack(piece) for piece in pieces]), np.nonzero(~(scores < 0.8)))
    assert len(pieces) > 3
    assert sum(len(set(rows)) for rows, _ in pieces) == len(set(np.nonzero(~(scores < 0.8))[0]))
    assert not list(thresholds.at_least(gpu.put(scores[:3]), gpu.put(least[:3] + 1)))


def test_every_kernel_compiles_once_for_a_t4_and_for_an_h100(gpu, monkeypatch):
    monkeypatch.delenv("TRITON_INTERPRET", raising=False)
    done = subprocess.run([sys.executable, "-m", "tests.gpu.compiling"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["sm_75: 8 kernels", "sm_90: 9 kernels"]
