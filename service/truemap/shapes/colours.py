"""Whether two meshes with one surface also look alike."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from truemap.contract.arrays import Floats, Indices
from truemap.meshes.paint import Material, Paint
from truemap.shapes.alignment import Fit
from truemap.shapes.shape import Shape

MAX_DIFFERENCE = 0.05
"""In any channel, on a scale from 0 to 1."""
MAX_UV_DIFFERENCE = 0.02
"""Where neither file's texture is at hand."""
MAX_UV_DIFFERENCE_TO_KNOWN = 0.1
"""Where one is. The other file is then a bare export, and only a move to another cell of an atlas counts."""
MAX_AREA = 0.002
"""The share of the surface that may differ by more, as it does along the edge between two colours."""
COPY_NUMBER = re.compile(r"\.\d{3}$")
"""Blender names each further copy of a material so."""


class Looks(NamedTuple):
    """At some points of a surface. NaN stands for what the file does not say."""

    colours: Floats
    finishes: Floats
    unread: Floats
    """A number for the name of each material that is not at hand."""
    maps: Floats
    uvs: Floats


class Colouring:
    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self.is_broken = False
        """Colours that cannot be read are unknown ones, which match no other file's."""
        try:
            with np.errstate(all="ignore"):
                self._paint = shape.mesh.paint()
        except Exception:  # A malformed file can raise any exception at all.
            self._paint = Paint.of(shape.mesh.faces.size, [Material(unread="broken")])
            self.is_broken = True
        self._decoded = cache(_decoded)

    @property
    def is_plain(self) -> bool:
        """Whether the file has no colours, materials or textures."""
        return not self.has_colours and all(each == Material() for each in self._paint.materials)

    @property
    def has_colours(self) -> bool:
        """Whether it has any that are at hand."""
        return bool(np.isfinite(self._paint.colours).any()) or any(
            each.colour for each in self._paint.materials
        )

    def at(self, points: Floats) -> Looks:
        """At the closest points of the surface."""
        tree = self._shape.tree
        points, triangles = tree.closest(points)
        weights = _barycentric(points, tree.triangles[triangles])
        corners = 3 * tree.faces[triangles, None] + np.arange(3)
        own_colours = np.einsum("nc,nci->ni", weights, self._paint.colours[corners])
        uvs = np.einsum("nc,nci->ni", weights, self._paint.uvs[corners])
        material = self._paint.material[corners[np.arange(len(points)), weights.argmax(axis=1)]]
        colours, finishes, unread, maps = (np.full((len(points), width), np.nan) for width in (4, 5, 1, 1))
        looks = Looks(colours, finishes, unread, maps, uvs)
        for place in np.unique(material):
            self._apply(self._paint.materials[place], np.flatnonzero(material == place), own_colours, looks)
        return looks

    def _apply(self, material: Material, rows: Indices, own_colours: Floats, looks: Looks) -> None:
        factors = [own_colours[rows], np.broadcast_to(_or_nan(material.colour), (len(rows), 4))]
        unread = material.unread
        if material.texture and (image := self._decoded(material.texture)) is not None:
            factors.append(_texels(image, looks.uvs[rows]))
        elif material.texture:
            unread = str(zlib.crc32(material.texture))
        if unread is None:
            looks.colours[rows] = np.where(np.isnan(factors).all(axis=0), np.nan, np.nanprod(factors, axis=0))
        else:
            looks.unread[rows] = zlib.crc32(COPY_NUMBER.sub("", unread).encode())
        looks.finishes[rows] = _or_nan(material.finish)
        if material.maps:
            looks.maps[rows] = zlib.crc32(material.maps.encode())


def colours_differ(fit: Fit, a: Colouring, b: Colouring) -> bool:
    """Only what both files say is compared, so a plain STL never differs from its painted source."""
    if a.is_plain or b.is_plain:
        return False
    if a.is_broken or b.is_broken:
        return True
    ours = a.at(fit.a.samples)
    theirs = b.at(fit.forward(fit.a.samples))
    differs = np.zeros(len(fit.a.samples), bool)
    for field in ("colours", "finishes", "unread", "maps"):
        differs |= (np.abs(getattr(ours, field) - getattr(theirs, field)) > MAX_DIFFERENCE).any(axis=1)
    # Without the texture, the same place in it is the best sign of the same colour.
    n_unread = np.isfinite(np.hstack([ours.unread, theirs.unread])).sum(axis=1)
    allowed = np.choose(n_unread, [np.inf, MAX_UV_DIFFERENCE_TO_KNOWN, MAX_UV_DIFFERENCE])
    differs |= np.abs(ours.uvs - theirs.uvs).max(axis=1) > allowed
    return bool(differs.mean() > MAX_AREA)


def _decoded(data: bytes) -> Floats | None:
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        return np.asarray(Image.open(BytesIO(data)).convert("RGBA"))
    return None


def _texels(image: Floats, uvs: Floats) -> Floats:
    height, width, _ = image.shape
    columns, rows = (np.nan_to_num(uvs, posinf=0, neginf=0) % 1 * [width, height]).astype(int).T
    return image[rows.clip(max=height - 1), columns.clip(max=width - 1)] / 255


def _or_nan(values: Sequence[float] | None) -> Floats:
    return np.array(np.nan if values is None else values, float)


def _barycentric(points: Floats, triangles: Floats) -> Floats:
    """(n, 3) the weights of each triangle's corners at a point within it."""
    spokes = triangles - points[:, None]
    areas = np.linalg.norm(np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), axis=2) + 1e-300
    return areas / areas.sum(axis=1, keepdims=True)
