"""The heavy steps, which a device provides. Schedules, optimisers and formulas are written once, above this.

A step's `rows` are those of the distance matrix: indices of points, each once and in rising order.
 Distances that have the same `tie_key`
rank by their points' order, so that every device gives the same neighbours and the same ranks.
"""

from typing import Protocol

from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.contract.progress import Progress
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points


class Distances(Protocol):
    """Some points, in the device's memory."""

    def nearest(self, rows: Indices, k: int, progress: Progress) -> NeighborGraph:
        """The exact k nearest others of these points."""

    def approximate_nearest(self, k: int, progress: Progress) -> NeighborGraph:
        """Nearly the k nearest others of every point, in far less time than all pairs take."""

    def nearest_to(self, queries: Floats, k: int, progress: Progress) -> NeighborGraph:
        """The exact k nearest points to each of some new vectors, whatever the other queries are."""

    def ranks(self, rows: Indices, targets: Indices, progress: Progress) -> Indices:
        """The rank of each `targets[r, t]` by distance from point `rows[r]`. The nearest other has rank 1."""

    def block(self, rows: Indices | None = None, columns: Indices | None = None) -> Floats:
        """The float32 distances from any `rows` to `columns`, each by default all the points."""


class TsneLoss(Protocol):
    """Both methods take a layout as (n_components, n) axes."""

    def gradient(self, axes: Floats, exaggeration: float) -> Floats: ...

    def divergence(self, axes: Floats) -> float: ...


class SammonLoss(Protocol):
    safe_steps: Floats
    """For each point, the multiple of its gradient that majorisation (SMACOF) would move it by."""

    def __call__(self, axes: Floats) -> tuple[float, Floats]:
        """The stress of a layout, given as (n_components, n) axes, and its gradient."""


class Device(Protocol):
    def distances(self, points: Points, all_pairs: bool) -> Distances:
        """`all_pairs` says that every point will be asked about, so that it may pay to keep all products."""

    def tsne_loss(self, affinity: csr_array) -> TsneLoss: ...

    def sammon_loss(self, distances: Floats, anchors: Floats | None = None) -> SammonLoss:
        """The distances run to the fixed `anchors`, or else between the points themselves."""
