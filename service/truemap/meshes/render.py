"""Eight views of a posed mesh, ray-cast on the CPU with no display or driver."""

from functools import cache

import numpy as np

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import InvalidInput
from truemap.meshes.mesh import Mesh
from truemap.meshes.open3d_loader import load_open3d

VIEWS = 8
SIZE = 224
ELEVATION = np.radians(20)
FIELD_OF_VIEW = np.radians(60)
DISTANCE = 2.1
"""From the camera to the origin. The unit sphere fills the view at 2."""
COLOUR = np.array([0.55, 0.62, 0.75])
AMBIENT = 0.3
LIGHT = np.array([0.3, 0.5, 0.8])
"""Towards the light, as (right, up, back) of the camera."""


def render_views(mesh: Mesh) -> Pixels:
    """(8, 224, 224, 3) RGB views, at azimuths 0 to 315 degrees, of a mesh within the unit sphere."""
    open3d = load_open3d()
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32, order="C"), mesh.faces.astype(np.uint32, order="C"))
    hits = scene.cast_rays(open3d.core.Tensor.from_numpy(_rays()))
    covered = np.isfinite(hits["t_hit"].numpy())
    if not covered.any():
        # Blank views would make unrelated meshes duplicates of each other.
        raise InvalidInput(
            "The mesh is too thin or scattered to show in any view. Remove parts far from the rest."
        )
    lights = (LIGHT / np.linalg.norm(LIGHT) @ _cameras()).astype(np.float32)
    # The absolute value lights both sides of a face, so that winding does not matter.
    facing = np.abs(hits["primitive_normals"].numpy() @ lights[:, None, :, None])[..., 0]
    views = np.full((VIEWS, SIZE, SIZE, 3), 255, np.uint8)
    views[covered] = np.rint(255 * COLOUR * (AMBIENT + (1 - AMBIENT) * facing[covered, None]))
    return views


def _cameras() -> Floats:
    """(8, 3, 3) each camera's right, up and back directions."""
    azimuths = 2 * np.pi * np.arange(VIEWS) / VIEWS
    cos = np.cos(azimuths)
    sin = np.sin(azimuths)
    ones = np.ones(VIEWS)
    back = np.column_stack([cos * np.cos(ELEVATION), sin * np.cos(ELEVATION), ones * np.sin(ELEVATION)])
    right = np.column_stack([-sin, cos, 0 * ones])
    return np.stack([right, np.cross(back, right), back], axis=1)


@cache
def _rays() -> Floats:
    """(8, 224, 224, 6) the origin and direction of the ray through each pixel's centre."""
    steps = np.tan(FIELD_OF_VIEW / 2) * ((2 * np.arange(SIZE) + 1) / SIZE - 1)
    right, up = np.meshgrid(steps, -steps)
    cameras = _cameras()
    directions = np.stack([right, up, -np.ones_like(up)], axis=-1) @ cameras[:, None]
    origins = np.broadcast_to(DISTANCE * cameras[:, None, None, 2], directions.shape)
    return np.concatenate([origins, directions], axis=-1).astype(np.float32)
