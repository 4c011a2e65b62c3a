"""What is kept of each mesh file, to choose the pairs that are worth aligning."""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.signatures import SIGNATURE
from truemap.shapes.descriptor import descriptors
from truemap.shapes.relations import Painted
from truemap.shapes.shape import spread

COLOUR_POINTS = 500


def signature(painted: Painted) -> bytes:
    shape = painted.shape
    record = np.zeros((), SIGNATURE)
    record["descriptors"] = descriptors(shape)
    record["moments"] = [*np.sqrt(shape.variances), np.linalg.norm(shape.skew), np.log(shape.area)]
    record["radius"] = shape.unit
    record["diameter"] = shape.diameter * shape.unit
    record["faces"] = len(shape.mesh.faces)
    record["has_colors"] = painted.colouring.has_colours
    record["colour"] = _mean_colour(painted)
    return record.tobytes()


def _mean_colour(painted: Painted) -> Floats:
    if not painted.colouring.has_colours:
        return np.full(3, np.nan)
    return painted.colouring.at(spread(painted.shape.samples, COLOUR_POINTS)).colours[:, :3].mean(axis=0)
