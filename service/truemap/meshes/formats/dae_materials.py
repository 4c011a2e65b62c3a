"""COLLADA's materials, read apart from the shape so that a broken one cannot fail it."""

import posixpath
from typing import Any

import numpy as np

from truemap.meshes.formats.text import numbers
from truemap.meshes.paint import Material, Paint, from_top


def materials_in(root: Any) -> dict[tuple[str, str], Material]:
    """By the geometry's id and its faces' symbol. A geometry takes the materials of its first instance."""
    by_url = {f"#{each.get('id')}": each for each in root.iterfind(".//*[@id]")}
    materials: dict[tuple[str, str], Material] = {}
    for binding in root.iter("{*}instance_material"):
        url = binding.getparent().getparent().getparent().get("url")
        if (skin := by_url[url].find("{*}skin")) is not None:
            url = skin.get("source")
        target = by_url.get(binding.get("target"))
        effect = None if target is None else by_url.get(target.find("{*}instance_effect").get("url"))
        material = Material(unread=binding.get("target")) if effect is None else _material(effect, by_url)
        materials.setdefault((url[1:], binding.get("symbol")), material)
    return materials


def paint_of(primitive: Any, material: Material) -> Paint:
    """Of one of pycollada's primitives."""
    indices = np.reshape(primitive.index, (-1, primitive.nindices))

    def attribute(semantic: str) -> Any:
        for offset, *_, source in primitive.sources.get(semantic, []):
            return np.asarray(source.data)[indices[:, offset]]
        return None

    uvs = attribute("TEXCOORD")
    return Paint.of(
        len(indices), [material], colours=attribute("COLOR"), uvs=None if uvs is None else from_top(uvs)
    )


def _material(effect: Any, by_url: dict[str, Any]) -> Material:
    if colour := effect.findtext(".//{*}diffuse/{*}color"):
        return Material(colour=[*numbers(colour), 1.0][:4])
    if (texture := effect.find(".//{*}diffuse/{*}texture")) is None:
        return Material()
    image = by_url.get(f"#{effect.findtext('.//{*}init_from') or texture.get('texture')}")
    path = texture.get("texture") if image is None else "".join(image.itertext()).strip()
    return Material(unread=posixpath.basename(path))
