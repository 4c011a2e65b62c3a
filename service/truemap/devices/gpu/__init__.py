"""The heavy steps on an NVIDIA GPU, in torch and Triton.

The kernels take their sizes with `do_not_specialize`, or Triton would compile them again for other sizes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from truemap.contract.arrays import Floats, Indices
from truemap.devices.gpu.distances import GpuDistances
from truemap.devices.gpu.edges import undirected
from truemap.devices.gpu.sammon_stress import Stress
from truemap.devices.gpu.thresholds import at_least
from truemap.devices.gpu.tsne_loss import Divergence
from truemap.devices.gpu.umap_loss import CrossEntropy
from truemap.space.device import Curve, Distances, SammonLoss, TsneLoss, UmapLoss, WeightedNeighbors
from truemap.space.points import Points

BYTES_PER_BATCH_ENTRY = 128
"""Of the card's memory. An entry takes at most 8, and the rest is for the points and torch's own copies."""


class Gpu:
    min_rows = 5000
    measuring_cost = 1500.0

    def __init__(self, place: str, name: str, memory_bytes: int) -> None:
        """`place` is torch's name for the device. With Triton's interpreter it may be "cpu"."""
        self.name = name
        self.notes: list[str] = []
        self.batch_entries = min(2**30, memory_bytes // BYTES_PER_BATCH_ENTRY)
        self._place = place

    @classmethod
    def first(cls) -> "Gpu":
        torch.set_float32_matmul_precision("highest")  # the duplicate search's bounds rest on it
        card = torch.cuda.get_device_properties(0)
        return cls("cuda", f"cuda ({card.name})", card.total_memory)

    def put(self, array: Floats | Indices) -> Tensor:
        return torch.tensor(array, device=self._place)

    def get(self, array: Tensor) -> Floats:
        return array.cpu().numpy()

    def elementwise(self, kernel: Any) -> Callable[..., Any]:
        return kernel.py_func

    def distances(self, points: Points, all_pairs: bool) -> Distances:
        return GpuDistances(points, self._place, self.batch_entries)

    def tsne_loss(self, neighbors: WeightedNeighbors, n_runs: int) -> TsneLoss:
        return Divergence(undirected(neighbors, self._place, fuzzy=False), n_runs)

    def umap_loss(self, neighbors: WeightedNeighbors, curve: Curve) -> UmapLoss:
        return CrossEntropy(undirected(neighbors, self._place, fuzzy=True), curve)

    def sammon_loss(self, distances: Tensor, anchors: Tensor | None = None) -> SammonLoss:
        return Stress(distances, anchors)

    def products_at_least(
        self, probes: Floats, targets: Tensor, least: Floats
    ) -> Iterator[tuple[Indices, Indices]]:
        return at_least(self.put(probes) @ targets.T, self.put(least))

    def release(self) -> bool:
        """Give its memory back, for the encoder. False if a CUDA error has broken this process's context."""
        try:
            torch.ones(1, device=self._place).item()
            torch.cuda.empty_cache()
        except RuntimeError:
            return False
        return True
