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
        raw = _stacked(layouts)
        drawn, *others = raw
        return cls(raw, _stacked([drawn, *(aligned(other, drawn) for other in others)]))


def aligned(layout: Floats, target: Floats) -> Floats:
    """`layout` moved, rotated, reflected and scaled to lie as near to `target` as it can (Procrustes)."""
    centred = layout - layout.mean(axis=0)
    centre = target.mean(axis=0)
    size = np.square(centred).sum()
    rotation, overlap = orthogonal_procrustes(centred, target - centre)
    return centre + (rotation.T @ centred.T).T * (overlap / size if size else 0.0)


def movement(places: Floats) -> Floats:
    """For each thing, its mean distance in the other runs from where run 0 has it."""
    shifts = (other - places[0] for other in places[1:])
    return np.mean([np.sqrt(np.einsum("ij,ij->i", shift, shift)) for shift in shifts], axis=0)


def rms_radius(layout: Floats) -> float:
    return float(np.sqrt(layout.var(axis=0).sum()))


def _stacked(layouts: list[Floats]) -> Floats:
    """With each axis in one piece of memory, since NumPy is slow along rows of two numbers."""
    return np.array([layout.T for layout in layouts], order="C").transpose(0, 2, 1)
