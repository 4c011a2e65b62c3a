"""Naming how two meshes are related."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from truemap.contract.shapes import UNIT_RATIOS, Relation
from truemap.shapes.alignment import Fit
from truemap.shapes.colours import Colouring, colours_differ
from truemap.shapes.features import changes_a_feature, changes_thickness
from truemap.shapes.fitting import (
    FINE_POINTS,
    FINE_STEPS,
    ROUGH_POINTS,
    Measured,
    close_fits,
    measure,
    rough_fit,
)
from truemap.shapes.shape import Shape

SIMILAR_MEAN = 0.005
"""Surfaces are similar if they are on average this close, over the diameter."""
SIMILAR_DEVIATION = 0.1
"""And nowhere farther apart than this."""
HOPELESS_MEAN = 1.5 * SIMILAR_MEAN
"""No refinement brings a rough fit from here to a similar one."""
MIRROR_GAIN = 3
"""A mirror image with small changes of its own fits at least this many times as closely as any rotation."""


class Painted:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    @cached_property
    def colouring(self) -> Colouring:
        return Colouring(self.shape)


class Related(NamedTuple):
    relation: Relation | None
    """None if the surfaces are not even similar."""
    deviation: float
    fit: Fit


def relate(a: Painted, b: Painted, tolerance: float) -> Related:
    @cache
    def looks_alike(fit: Fit) -> bool:
        return not colours_differ(fit, a.colouring, b.colouring)

    turned, coincide = _closest(a.shape, b.shape, False, tolerance, HOPELESS_MEAN, looks_alike)
    if coincide:
        if (at_a_unit := _at_a_common_unit(turned, tolerance)) is None:
            return Related("rescaled", turned.deviation, turned.fit)
        return Related("same" if looks_alike(turned.fit) else "recolored", at_a_unit.deviation, at_a_unit.fit)
    hopeless_mean = min(HOPELESS_MEAN, turned.mean / 2)
    mirrored, coincide = _closest(a.shape, b.shape, True, tolerance, hopeless_mean, lambda _: True)
    if coincide:
        return Related("mirrored", mirrored.deviation, mirrored.fit)
    is_mirrored = MIRROR_GAIN * mirrored.mean < turned.mean and mirrored.deviation < turned.deviation
    best = mirrored if is_mirrored else turned
    if best.mean > max(SIMILAR_MEAN, tolerance):
        return Related(None, best.deviation, best.fit)
    deviation = measure(best.fit, tolerance, thorough=True).deviation
    if deviation > SIMILAR_DEVIATION:
        return Related(None, deviation, best.fit)
    return Related("mirrored" if is_mirrored else "similar", deviation, best.fit)


def _closest(
    a: Shape,
    b: Shape,
    mirrored: bool,
    tolerance: float,
    hopeless_mean: float,
    looks_alike: Callable[[Fit], bool],
) -> tuple[Measured, bool]:
    """The best fit, and whether the surfaces coincide on it. One whose colours agree ends the search."""
    rough, mean = rough_fit(a, b, mirrored)
    if mean > max(hopeless_mean, tolerance):
        return measure(rough, tolerance, n_points=ROUGH_POINTS), False
    coinciding = []
    others = []
    for measured in close_fits(rough, tolerance):
        if not _coincide(measured, tolerance):
            others.append(measured)
        elif looks_alike(measured.fit):
            return measured, True
        else:
            coinciding.append(measured)
    return min(coinciding or others, key=lambda measured: measured.deviation + measured.mean), bool(
        coinciding
    )


def _coincide(measured: Measured, tolerance: float) -> bool:
    fit = measured.fit
    return measured.deviation <= tolerance and not (
        changes_thickness(fit, tolerance) or changes_a_feature(fit, tolerance)
    )


def _at_a_common_unit(measured: Measured, tolerance: float) -> Measured | None:
    """The fit with its scale held to a change of units, if the surfaces still coincide."""
    fit = measured.fit
    ratios = np.concatenate([UNIT_RATIOS, np.reciprocal(UNIT_RATIOS)])
    growth = min(ratios / fit.size_ratio, key=lambda growth: abs(np.log(growth)))
    at_the_unit = replace(fit, scale=fit.scale * growth, shift=fit.shift * growth)
    moves_by = abs(growth - 1) / 2  # over the diameter, at the ends
    if moves_by > 2 * tolerance:
        return None
    if moves_by < tolerance / 20:
        return replace(measured, fit=at_the_unit)
    again = measure(at_the_unit.refined(FINE_POINTS, FINE_STEPS, free_scale=False), tolerance)
    return again if _coincide(again, tolerance) else None
