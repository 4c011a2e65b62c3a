"""What every method returns, and the starts that they share."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats
from truemap.space.points import Points

JITTER = 1e-3


@dataclass(frozen=True)
class Layout:
    """`coordinates` is (n, n_components), with one row for each point."""

    coordinates: Floats
    keeps_units: bool = False
    """Whether lengths in the layout stand for the same lengths among the points."""
    details: dict[str, Any] = field(default_factory=dict)
    """The fields of `Projection` that are particular to the method."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    """What else to keep with the layout."""
    notes: list[str] = field(default_factory=list)


def start(points: Points, init: str, n_components: int, seed: int) -> Floats:
    """Starting coordinates whose first axis has a standard deviation of about 1.

    The PCA start has a slight seeded jitter, which parts points that PCA puts on top of each other.
    """
    noise = np.random.default_rng(seed).standard_normal((len(points), n_components))
    if init == "random":
        return noise
    components = points.rough_components[:, :n_components]
    return components / (components[:, 0].std() or 1.0) + JITTER * noise
