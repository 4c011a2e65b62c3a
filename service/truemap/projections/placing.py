"""Places for new points on a finished layout, whichever method drew it.

A point goes to the geometric median of where its nearest known points are drawn, weighted by their nearness.
A mean would put a point whose neighbours lie in two clusters in the void between them.
"""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.space.points import Neighbors

SHARPNESS = 4
ROUNDS = 30


def among_neighbors(layout: Floats, nearest: Neighbors) -> Floats:
    """(new points, n_components), by Weiszfeld's iteration. No row depends on another."""
    anchors = layout[nearest.indices]
    weights = ((nearest.distances[:, :1] + 1e-300) / (nearest.distances + 1e-300)) ** SHARPNESS
    places = _weighted_mean(anchors, weights)
    # Distances are softened by a share of their size, so that a point does not settle on an anchor.
    for _ in range(ROUNDS):
        lengths = np.linalg.norm(anchors - places[:, None], axis=2)
        softening = 0.5 * np.median(lengths, axis=1, keepdims=True) + 1e-300
        places = _weighted_mean(anchors, weights * softening / (lengths + softening))
    return places


def _weighted_mean(anchors: Floats, weights: Floats) -> Floats:
    return (anchors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
