"""Seed drift: how far a layout moves when it is drawn again."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from truemap.contract.arrays import Floats


@dataclass(frozen=True)
class Runs:
    """The same things placed by several runs, as (runs, things, n_components). Run 0 is the drawn one."""

    raw: Floats
    aligned: Floats

    @classmethod
    def of(cls, layouts: list[Floats]) -> "Runs":
        drawn, *others = layouts
        return cls(np.stack(layouts), np.stack([drawn, *(aligned(other, drawn) for other in others)]))


def aligned(layout: Floats, target: Floats) -> Floats:
    """`layout` moved, rotated, reflected and scaled to lie as near to `target` as it can (Procrustes)."""
    centred = layout - layout.mean(axis=0)
    centre = target.mean(axis=0)
    size = np.square(centred).sum()
    rotation, overlap = orthogonal_procrustes(centred, target - centre)
    return centre + centred @ rotation * (overlap / size if size else 0.0)


def movement(places: Floats) -> Floats:
    """For each thing, its mean distance in the other runs from where run 0 has it."""
    return np.linalg.norm(places[1:] - places[0], axis=2).mean(axis=0)


def rms_radius(layout: Floats) -> float:
    return float(np.sqrt(layout.var(axis=0).sum()))
