"""The eight views by ray casting, as an oracle and a peer for our rasteriser."""

from functools import cache

import numpy as np

from truemap.meshes.render import AMBIENT, COLOUR, DISTANCE, FIELD_OF_VIEW, LIGHT, SIZE, _cameras


@cache
def rays():
    """(8, 224, 224, 6) the origin and direction of the ray through each pixel's centre."""
    steps = np.tan(FIELD_OF_VIEW / 2) * ((2 * np.arange(SIZE) + 1) / SIZE - 1)
    right, up = np.meshgrid(steps, -steps)
    directions = np.stack([right, up, -np.ones_like(up)], axis=-1) @ _cameras()[:, None]
    origins = np.broadcast_to(DISTANCE * _cameras()[:, None, None, 2], directions.shape)
    return np.concatenate([origins, directions], axis=-1)


def ray_cast_views(mesh, step):
    """Every `step`-th pixel both ways, by Möller and Trumbore's test of each ray against each face."""
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    views = []
    for view, camera in zip(rays()[:, ::step, ::step], _cameras(), strict=True):
        offsets, directions = view[0, 0, :3] - a, view[..., 3:]
        determinants = -directions @ normals.T
        with np.errstate(all="ignore"):
            u = directions @ np.cross(c - a, offsets).T / determinants
            v = directions @ np.cross(offsets, b - a).T / determinants
            depths = np.where(
                (u >= 0) & (v >= 0) & (u + v <= 1), (offsets * normals).sum(1) / determinants, np.inf
            )
        facing = np.abs(normals @ (LIGHT @ camera)) / np.linalg.norm(normals, axis=1) / np.linalg.norm(LIGHT)
        shaded = np.rint(255 * COLOUR * (AMBIENT + (1 - AMBIENT) * facing[depths.argmin(axis=-1), None]))
        views.append(np.where(np.isfinite(depths.min(axis=-1, keepdims=True)), shaded, 255))
    return np.array(views)
