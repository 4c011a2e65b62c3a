"""Running each of a device's kernels on a small case, beside the CPU's. That also compiles them."""

from collections.abc import Iterator

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import silent
from truemap.devices.cpu import CPU
from truemap.space.device import Curve, Device, WeightedNeighbors
from truemap.space.points import Points

N_POINTS = 130
K = 10
EXACT = 0.0
ROUNDING = 2e-3
APPROXIMATION = 0.1
"""Each device approximates t-SNE's repulsion and a large graph in its own way."""


class WrongAnswer(RuntimeError):
    pass


def require_agreement(device: Device) -> None:
    for (step, tolerance, ours), (_, _, expected) in zip(_answers(device), _answers(CPU), strict=True):
        is_close = np.shape(ours) == np.shape(expected) and (
            np.linalg.norm(ours - expected) <= tolerance * np.linalg.norm(expected)
        )
        if not is_close:
            raise WrongAnswer(f"its answer for {step} differs from the CPU's")


def _answers(device: Device) -> Iterator[tuple[str, float, Floats | Indices]]:
    """Each step's name, the relative difference that it may show, and its result."""
    rng = np.random.default_rng(0)
    points = Points.normalized(rng.integers(0, 5, (N_POINTS, 9)).astype(float))  # with many ties
    rows = np.arange(N_POINTS)
    distances = device.distances(points, all_pairs=False)
    graph = distances.nearest(rows, K, silent)
    block = distances.block()
    yield "neighbours", EXACT, graph.indices
    yield "ranks", EXACT, distances.ranks(rows[:8], np.tile(rows[8:40].astype(np.int32), (8, 1)), silent)
    yield "distances", ROUNDING, device.get(block)
    yield "PCA", ROUNDING, distances.scatter()
    yield "the large graph", APPROXIMATION, distances.approximate_nearest(K, silent).distances

    # Whole numbers, whose products float32 has exactly, and TF32 has not.
    whole = rng.integers(-(2**10), 2**10, (N_POINTS, 3)).astype(np.float32)
    whole[:, 0] = 2**11 + 1
    pieces = device.products_at_least(whole, device.put(whole), np.square(whole).sum(axis=1))
    yield "duplicates", EXACT, np.hstack([np.stack(piece) for piece in pieces])

    neighbors = WeightedNeighbors(graph.indices, rng.random((N_POINTS, K), np.float32) / (N_POINTS * K))
    umap_loss = device.umap_loss(neighbors, Curve(1.5, 0.9))
    stress = device.sammon_loss(block)
    shuffled = device.put(rng.permutation(N_POINTS).astype(np.int32))
    shifts = device.put(rng.integers(N_POINTS, size=32, dtype=np.int32))
    for n_components in (2, 3):
        axes = device.put(2 * rng.standard_normal((n_components, N_POINTS), np.float32))
        yield "t-SNE", APPROXIMATION, device.get(device.tsne_loss(neighbors, 1).gradient(axes[None], 4.0))
        yield "UMAP", 10 * ROUNDING, device.get(umap_loss.gradient(axes, shuffled, shifts))
        yield "Sammon", ROUNDING, device.get(stress(axes)[1])
