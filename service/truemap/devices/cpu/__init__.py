"""The heavy steps on the CPU, in numba."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from truemap.contract.arrays import Floats, Indices
from truemap.devices.cpu.distances import CpuDistances
from truemap.devices.cpu.edges import undirected
from truemap.devices.cpu.sammon_stress import Stress
from truemap.devices.cpu.thresholds import at_least
from truemap.devices.cpu.tsne_loss import Divergence
from truemap.devices.cpu.umap_loss import CrossEntropy
from truemap.space.device import Curve, Distances, SammonLoss, TsneLoss, UmapLoss, WeightedNeighbors
from truemap.space.points import Points
from truemap.space.products import product


class Cpu:
    name = "cpu"
    min_rows = 0
    batch_entries = 2**21
    measuring_cost = 30.0

    def __init__(self, notes: Sequence[str] = ()) -> None:
        self.notes = list(notes)

    def put(self, array: Floats | Indices) -> Floats | Indices:
        return array

    def get(self, array: Floats) -> Floats:
        return array

    def elementwise(self, kernel: Any) -> Callable[..., Any]:
        return kernel

    def distances(self, points: Points, all_pairs: bool) -> Distances:
        return CpuDistances(points, all_pairs)

    def tsne_loss(self, neighbors: WeightedNeighbors, n_runs: int) -> TsneLoss:
        return Divergence(undirected(neighbors, fuzzy=False), n_runs)

    def umap_loss(self, neighbors: WeightedNeighbors, curve: Curve) -> UmapLoss:
        return CrossEntropy(undirected(neighbors, fuzzy=True), curve)

    def sammon_loss(self, distances: Floats, anchors: Floats | None = None) -> SammonLoss:
        return Stress(distances, anchors)

    def products_at_least(
        self, probes: Floats, targets: Floats, least: Floats
    ) -> Iterator[tuple[Indices, Indices]]:
        yield at_least(product(probes, targets), least)


CPU = Cpu()
