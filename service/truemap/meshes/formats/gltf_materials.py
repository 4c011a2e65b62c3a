"""glTF's materials."""

import hashlib
import posixpath
from base64 import b64decode
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats
from truemap.meshes.formats.gltf_file import base_texture, image_of, viewed
from truemap.meshes.paint import WHITE, Material

Json = dict[str, Any]

OTHER_MAPS = ("normalTexture", "emissiveTexture", "metallicRoughnessTexture")


def material_of(described: Json, document: Json, buffers: list[memoryview]) -> Material:
    def content(texture: Json) -> bytes | str:
        """The image's bytes, or its name if it is in a file that was not sent."""
        image = document["images"][image_of(texture, document)]
        if "bufferView" in image:
            return bytes(viewed(buffers, document["bufferViews"][image["bufferView"]]))
        uri = image["uri"]
        return b64decode(uri.partition(",")[2]) if uri.startswith("data:") else posixpath.basename(uri)

    metal = described.get("pbrMetallicRoughness", {})
    gloss = described.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
    texture = base_texture(described)
    image = content(texture) if texture else None
    others = [content(each) for name, each in (described | metal).items() if name in OTHER_MAPS]
    names = [each if isinstance(each, str) else hashlib.sha256(each).hexdigest() for each in others]
    return Material(
        colour=metal.get("baseColorFactor") or gloss.get("diffuseFactor") or WHITE,
        texture=image if isinstance(image, bytes) else None,
        finish=(
            metal.get("metallicFactor", 1),
            metal.get("roughnessFactor", 1),
            *described.get("emissiveFactor", [0] * 3),
        ),
        unread=image if isinstance(image, str) else None,
        maps=" ".join(sorted(names)) or None,
    )


def transformed(uvs: Floats, texture: Json) -> Floats:
    """By KHR_texture_transform, with which one atlas serves several colours."""
    transform = texture.get("extensions", {}).get("KHR_texture_transform", {})
    angle = transform.get("rotation", 0)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return uvs * transform.get("scale", 1) @ turn + transform.get("offset", 0)
