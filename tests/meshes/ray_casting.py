"""The eight views by Open3D's ray casting, as an oracle and a peer for our rasteriser."""

from functools import cache

import numpy as np

from truemap.meshes.open3d_loader import load_open3d
from truemap.meshes.render import AMBIENT, COLOUR, DISTANCE, FIELD_OF_VIEW, LIGHT, SIZE, _cameras


@cache
def _rays():
    steps = np.tan(FIELD_OF_VIEW / 2) * ((2 * np.arange(SIZE) + 1) / SIZE - 1)
    right, up = np.meshgrid(steps, -steps)
    directions = np.stack([right, up, -np.ones_like(up)], axis=-1) @ _cameras()[:, None]
    origins = np.broadcast_to(DISTANCE * _cameras()[:, None, None, 2], directions.shape)
    return np.concatenate([origins, directions], axis=-1).astype(np.float32)


def ray_cast(mesh):
    open3d = load_open3d()
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32, order="C"), mesh.faces.astype(np.uint32, order="C"))
    return scene.cast_rays(open3d.core.Tensor.from_numpy(_rays()))


def ray_cast_views(mesh):
    hits = ray_cast(mesh)
    lights = LIGHT / np.linalg.norm(LIGHT) @ _cameras()
    facing = np.abs(hits["primitive_normals"].numpy() @ lights[:, None, :, None])
    shaded = np.rint(255 * COLOUR * (AMBIENT + (1 - AMBIENT) * facing))
    return np.where(np.isfinite(hits["t_hit"].numpy())[..., None], shaded, 255).astype(np.uint8)
