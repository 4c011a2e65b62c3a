"""The starts that the iterative methods share."""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.space.points import Points

JITTER = 1e-3


def start(points: Points, init: str, n_components: int, seed: int) -> Floats:
    """Starting coordinates whose first axis has a standard deviation of about 1.

    The PCA start has a slight seeded jitter, which parts points that PCA puts on top of each other.
    """
    noise = np.random.default_rng(seed).standard_normal((len(points), n_components))
    if init == "random":
        return noise
    components = points.rough_components[:, :n_components]
    return components / (components[:, 0].std() or 1.0) + JITTER * noise
