"""The heavy steps, which a device provides. Schedules, optimisers and formulas are written once, above this.

A step's `rows` are those of the distance matrix: indices of points, each once and in rising order. Distances
that have the same `tie_key` rank by their points' order, so that every device gives the same neighbours and
the same ranks.

A layout's `axes` are an (n_components, n) float32 array on the device.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points

DeviceArray = Any
"""A NumPy array or a torch tensor. Shared code uses only what the two have in common."""


class WeightedNeighbors(NamedTuple):
    """Directed edges from each point, as two (n, k) arrays."""

    indices: Indices
    weights: Floats

    def matrix(self) -> csr_array:
        n, k = self.indices.shape
        starts = np.arange(0, n * k + 1, k, dtype=np.int32)
        return csr_array((self.weights.ravel(), self.indices.ravel(), starts), shape=(n, n))


class Curve(NamedTuple):
    """UMAP's similarity of two drawn points at the distance d is 1 / (1 + a * d^(2b))."""

    a: float
    b: float


MAX_FORCE = 4.0
"""Of one of UMAP's pairs, along one axis."""
SOFTENING = 0.001
"""Added to a squared distance in UMAP's repulsion."""
NEGATIVE_RATE = 5.0
"""How many random points push a point in UMAP, for each edge that pulls it."""


class Distances(Protocol):
    """Some points, in the device's memory."""

    def nearest(self, rows: Indices, k: int, progress: Progress) -> NeighborGraph:
        """The exact k nearest others of these points."""

    def approximate_nearest(self, k: int, progress: Progress) -> NeighborGraph:
        """Nearly the k nearest others of every point, in far less time than the exact ones take."""

    def nearest_to(self, queries: Floats, k: int, progress: Progress) -> NeighborGraph:
        """The exact k nearest points to each of some new vectors, whatever the other queries are."""

    def ranks(self, rows: Indices, targets: Indices, progress: Progress) -> Indices:
        """The rank of each `targets[r, t]` by distance from point `rows[r]`. The nearest other has rank 1."""

    def nearest_and_ranks(
        self, rows: Indices, k: int, targets: Indices, progress: Progress
    ) -> tuple[NeighborGraph, Indices]:
        """Both, from one pass over the distances."""

    def block(self, rows: Indices | None = None, columns: Indices | None = None) -> DeviceArray:
        """The float32 distances from any `rows` to `columns`, each by default all the points."""

    def scatter(self) -> Floats:
        """(dim, dim) the sum of the points' outer products, in float64, from which PCA follows."""


class TsneLoss(Protocol):
    def gradient(self, axes: DeviceArray, exaggeration: float) -> DeviceArray:
        """Of all the runs at once, as (runs, n_components, n), so that they share one pass over the edges."""

    def divergence(self, axes: DeviceArray) -> float:
        """Of one run."""


class UmapLoss(Protocol):
    def gradient(self, axes: DeviceArray, shuffled: DeviceArray, shifts: DeviceArray) -> DeviceArray:
        """Point i is pushed by the points `shuffled[(i + shift) % n]`, whatever order the device has."""


class SammonLoss(Protocol):
    safe_steps: DeviceArray
    """For each point, the multiple of its gradient that majorisation (SMACOF) would move it by."""

    def __call__(self, axes: DeviceArray) -> tuple[float, DeviceArray]:
        """The stress of a layout, and its gradient."""


class Device(Protocol):
    name: str
    notes: list[str]
    """What a result should say about where it was computed."""
    min_rows: int
    """A set with fewer is quicker on the CPU."""
    batch_entries: int
    """The size of matrix that it works on best."""
    measuring_cost: float
    """The time of one number of a single pair, in float64 on the host, over that of one in its products."""

    def put(self, array: Floats | Indices) -> DeviceArray: ...

    def get(self, array: DeviceArray) -> Floats: ...

    def elementwise(self, kernel: Any) -> Callable[..., Any]:
        """A kernel that is written as arithmetic on whole arrays, for this device's arrays."""

    def distances(self, points: Points, all_pairs: bool) -> Distances:
        """`all_pairs` says that every point will be asked about, so that it may pay to keep all products."""

    def tsne_loss(self, neighbors: WeightedNeighbors, n_runs: int) -> TsneLoss:
        """A pair's two weights are summed. The loss follows its runs from step to step."""

    def umap_loss(self, neighbors: WeightedNeighbors, curve: Curve) -> UmapLoss:
        """A pair's weight is the chance that at least one of its two edges exists."""

    def sammon_loss(self, distances: DeviceArray, anchors: DeviceArray | None = None) -> SammonLoss:
        """The distances run to the fixed `anchors`, or else between the points themselves."""

    def products_at_least(
        self, probes: Floats, targets: DeviceArray, least: Floats
    ) -> Iterator[tuple[Indices, Indices]]:
        """The rows and columns where the float32 `probes @ targets.T` is not below its row's `least`.

        They come in rising order, some whole rows at a time. A product that overflowed to NaN passes.
        A device may start on them before the first is asked for.
        """
