"""Whether the groups in a plot are real: trustworthiness and continuity by distance instead of by rank.

Ranks punish a plot for shuffling the inside of a cluster, which does no harm to someone who looks for
clusters. So each point's neighbours in the other space are placed on a scale of mean squared distance, from
its nearest in this space (1) to points taken at random (0).
"""

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.space import Space

SAMPLED_POINTS = 1000
RANDOM_POINTS = 20


class LocalScale:
    """What is near to some points of one space, and how far the rest is."""

    def __init__(self, space: Space, sample: Indices, k: int) -> None:
        rng = np.random.default_rng(0)
        self._points = space.points
        self._sample = np.sort(rng.permutation(sample)[:SAMPLED_POINTS])
        self._nearest = space.neighbors(self._sample, k).indices
        steps = rng.integers(1, len(space), (len(self._sample), RANDOM_POINTS))
        self._near = self._mean_square(self._nearest)
        self._far = self._mean_square((self._sample[:, None] + steps) % len(space))

    def closeness_of(self, other: "LocalScale") -> float:
        """How close the other space's neighbours are in this one."""
        excess = self._mean_square(other._nearest) - self._near
        room = np.maximum(self._far - self._near, 1e-6 * self._near + 1e-300)  # where all distances tie
        return float(1 - np.clip(excess / room, 0, 1).mean())

    def _mean_square(self, others: Indices) -> Floats:
        lengths = self._points.pair_distances(
            self._sample.repeat(others.shape[1]), others.ravel().astype(int)
        )
        return np.square(lengths).reshape(others.shape).mean(axis=1)
