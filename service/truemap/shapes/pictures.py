"""Two aligned meshes side by side, with the places where they differ in colour."""

from io import BytesIO

import numpy as np
from PIL import Image

from truemap.contract.arrays import Floats, Pixels
from truemap.meshes.mesh import lengths
from truemap.shapes.alignment import Fit
from truemap.shapes.shape import spread

SIZE = 320
PLAIN = np.array([175, 184, 199])
LEAST = np.array([255, 200, 60])
GREATEST = np.array([205, 50, 0])
AMBIENT = 0.4
N_DIRECTIONS = 60
N_POINTS = 4000
HIDDEN_OPACITY = 0.5
"""Of the dots that mark differences which the view does not show."""


def difference_picture(fit: Fit, deviation: float) -> bytes:
    """A WebP image of a and of b, from the side that shows the most of what differs."""
    camera = _camera(fit, deviation)
    views = [_view(fit, camera @ fit.turn, deviation), _view(fit.inverse, camera, deviation)]
    file = BytesIO()
    Image.fromarray(np.hstack(views)).save(file, "webp", quality=85)
    return file.getvalue()


def _differing(fit: Fit, deviation: float) -> Floats:
    """Points of a that are far from b."""
    points = np.concatenate([spread(fit.a.samples, N_POINTS), spread(fit.a.corners, N_POINTS)])
    return points[fit.distances(points) > deviation / 2]


def _camera(fit: Fit, deviation: float) -> Floats:
    """(3, 3) right, up and back, in b's frame."""
    directions = np.random.default_rng(0).normal(size=(N_DIRECTIONS, 3))
    directions /= lengths(directions)[:, None]
    scores = np.abs(directions @ spread(fit.b.normals[fit.b.sample_triangles], 200).T).mean(axis=1)
    for side, towards in ((fit, directions @ fit.turn), (fit.inverse, directions)):
        if len(points := spread(_differing(side, deviation), 50)):
            hits = side.a.tree.cast(
                np.tile(points, (N_DIRECTIONS, 1)), towards.repeat(len(points), axis=0), 1e-4
            )
            scores += (hits.counts == 0).reshape(N_DIRECTIONS, -1).mean(axis=1)
    back = directions[scores.argmax()]
    right = np.cross([0, 0, 1], back)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(back, right), back])


def _view(fit: Fit, camera: Floats, deviation: float) -> Pixels:
    shape = fit.a
    seen = shape.vertices @ camera.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    width = 1.1 * np.ptp(seen[:, :2], axis=0).max()
    steps = width * ((np.arange(SIZE) + 0.5) / SIZE - 0.5)
    right, up = np.meshgrid(centre[0] + steps, centre[1] - steps)
    origins = np.column_stack([right.ravel(), up.ravel(), np.full(SIZE**2, seen[:, 2].max() + 1)]) @ camera
    hits = shape.tree.cast(origins, np.tile(-camera[2], (SIZE**2, 1)))
    covered = hits.counts > 0
    shares = fit.distances(origins[covered] - hits.lengths[covered, None] * camera[2])[:, None] / deviation
    tints = LEAST + (GREATEST - LEAST) * (2 * shares - 0.5).clip(0, 1)
    colours = PLAIN + (tints - PLAIN) * (6 * shares - 0.75).clip(0, 1)
    light = np.array([0.3, 0.5, 0.8]) @ camera
    facing = np.abs(shape.normals[hits.triangles[covered]] @ light)[:, None]
    pixels = np.full((SIZE**2, 3), 255.0)
    pixels[covered] = colours * (AMBIENT + (1 - AMBIENT) * facing)
    image = pixels.reshape(SIZE, SIZE, 3)
    columns, rows, _ = (
        ((_differing(fit, deviation) @ camera.T - centre) * [1, -1, 0] / width * SIZE + SIZE / 2)
        .astype(int)
        .T
    )
    for down, across in np.ndindex(2, 2):
        image[rows + down, columns + across] += HIDDEN_OPACITY * (
            GREATEST - image[rows + down, columns + across]
        )
    return image.round().astype(np.uint8)
