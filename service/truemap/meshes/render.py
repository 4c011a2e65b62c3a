"""Eight views of a posed mesh, drawn on the CPU with no display or driver."""

import numpy as np

from truemap.contract.arrays import Floats, Indices, Pixels
from truemap.contract.errors import InvalidInput
from truemap.meshes.mesh import Mesh
from truemap.meshes.rasteriser import nearest_faces
from truemap.space.compiled import kernel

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
    vertices = np.ascontiguousarray(mesh.vertices, np.float64)
    faces = np.ascontiguousarray(mesh.faces, np.int64)
    views = np.full((VIEWS, SIZE, SIZE, 3), 255, np.uint8)
    for view, camera in zip(views, _cameras(), strict=True):
        seen = nearest_faces(_on_screen(vertices, camera), faces, SIZE)
        _shade(view, seen, vertices, faces, LIGHT / np.linalg.norm(LIGHT) @ camera)
    if views.min() == 255:
        # Blank views would make unrelated meshes duplicates of each other.
        raise InvalidInput(
            "The mesh is too thin or scattered to show in any view. Remove parts far from the rest."
        )
    return views


@kernel
def _on_screen(vertices: Floats, camera: Floats) -> Floats:
    """(v, 3) each vertex's column, row and reciprocal depth. Pixels have their centres at whole numbers."""
    focal_length = SIZE / 2 / np.tan(FIELD_OF_VIEW / 2)
    middle = (SIZE - 1) / 2
    places = vertices @ camera.T
    for place in places:
        nearness = 1 / (DISTANCE - place[2])
        place[0] = middle + focal_length * nearness * place[0]
        place[1] = middle - focal_length * nearness * place[1]
        place[2] = nearness
    return places


@kernel
def _shade(view: Pixels, seen: Indices, vertices: Floats, faces: Indices, light: Floats) -> None:
    last_face = -1
    brightness = 0.0
    for row in range(SIZE):
        for column in range(SIZE):
            face = seen[row, column]
            if face < 0:
                continue
            if face != last_face:
                brightness = 255 * (AMBIENT + (1 - AMBIENT) * _facing(vertices, faces[face], light))
                last_face = face
            for channel in range(3):
                view[row, column, channel] = int(brightness * COLOUR[channel] + 0.5)


@kernel
def _facing(vertices: Floats, corners: Indices, light: Floats) -> float:
    """The cosine between a face's normal and the light, for either side: winding does not matter."""
    a = vertices[corners[0]]
    b = vertices[corners[1]]
    c = vertices[corners[2]]
    along_light = squared_length = 0.0
    for axis in range(3):
        u = (axis + 1) % 3
        v = (axis + 2) % 3
        normal = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
        along_light += normal * light[axis]
        squared_length += normal * normal
    return abs(along_light) / np.sqrt(squared_length + 1e-300)


def _cameras() -> Floats:
    """(8, 3, 3) each camera's right, up and back directions."""
    azimuths = 2 * np.pi * np.arange(VIEWS) / VIEWS
    cos = np.cos(azimuths)
    sin = np.sin(azimuths)
    ones = np.ones(VIEWS)
    back = np.column_stack([cos * np.cos(ELEVATION), sin * np.cos(ELEVATION), ones * np.sin(ELEVATION)])
    right = np.column_stack([-sin, cos, 0 * ones])
    return np.stack([right, np.cross(back, right), back], axis=1)
