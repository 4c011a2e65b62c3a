"""glTF's two containers, JSON and GLB. The API process uses this too, so it imports nothing heavy."""

import json
import struct
from base64 import b64decode
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.limits import check_byte_count, check_item_count, truncated

HEADER = struct.Struct("<4sIII4s")
CHUNK = struct.Struct("<I4s")


class GltfFile(NamedTuple):
    description: dict[str, Any]
    binary: memoryview
    """What a GLB holds after its JSON: a chunk for each buffer that has no URI."""

    @classmethod
    def of(cls, data: bytes) -> "GltfFile":
        """The content decides the container, since a joined .gltf is stored as GLB."""
        text, binary = _split(data) if data.startswith(b"glTF") else (data, memoryview(b""))
        check_item_count(sum(map(text.count, b",[{")), "JSON values")
        try:
            description = json.loads(text)
        except ValueError as error:
            raise InvalidInput(
                f"The file is neither GLB nor whole glTF JSON ({quoted(str(error))}). "
                "It is damaged or truncated: export or send it again."
            ) from error
        if isinstance(description.get("meshes"), dict):  # Many files of 1.0 state no version.
            raise _wrong_version(1)
        return cls(description, binary)

    def outside(self, kind: str) -> list[str]:
        """The URIs of the `buffers` or `images` that are in other files."""
        uris = (each.get("uri", "data:") for each in self.description.get(kind, []))
        return [uri for uri in uris if not uri.startswith("data:")]

    def outside_textures(self) -> dict[int, str]:
        """The URIs of the images in other files that colour a material, by their places in `images`."""
        textures = filter(None, map(base_texture, self.description.get("materials", [])))
        images = {image_of(texture, self.description) for texture in textures}
        uris = {at: self.description["images"][at].get("uri", "data:") for at in sorted(images)}
        return {at: uri for at, uri in uris.items() if not uri.startswith("data:")}

    def buffers(self, fetch: Callable[[str], bytes]) -> list[memoryview]:
        buffers = []
        rest = self.binary
        total = 0
        for buffer in self.description.get("buffers", []):
            if (uri := buffer.get("uri")) is None:
                length = CHUNK.unpack_from(rest)[0] if len(rest) >= CHUNK.size else 0
                content = rest[CHUNK.size :][:length]
                rest = rest[CHUNK.size + length :]
            else:
                content = memoryview(b64decode(uri.partition(",")[2]) if uri[:5] == "data:" else fetch(uri))
            buffers.append(content)
            check_byte_count(total := total + len(content), "The file's buffers have at least")
        return buffers

    def self_contained(self, fetch: Callable[[str], bytes], images: Mapping[int, bytes]) -> bytes:
        """A GLB that holds every buffer, and these images. `fetch` gives the content for a URI."""
        buffers = [*self.buffers(fetch), *(memoryview(image) for image in images.values())]
        starts = [0]
        for buffer in buffers:
            starts.append(starts[-1] + len(buffer) + -len(buffer) % 4)
        views = []
        for view in self.description.get("bufferViews", []):
            if "extensions" not in view:  # meshopt's views point at a buffer that is empty on purpose.
                viewed(buffers, view)
            start = starts[view["buffer"]] + view.get("byteOffset", 0)
            views.append(view | {"buffer": 0, "byteOffset": start})
        description = self.description | {"buffers": [{"byteLength": starts[-1]}], "bufferViews": views}
        for buffer_index, (at, image) in enumerate(images.items(), len(buffers) - len(images)):
            description["images"][at] = {"bufferView": len(views)}
            views.append({"buffer": 0, "byteOffset": starts[buffer_index], "byteLength": len(image)})
        text = json.dumps(description, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        length = HEADER.size + len(text) + CHUNK.size + starts[-1]
        pieces = [HEADER.pack(b"glTF", 2, length, len(text), b"JSON"), text, CHUNK.pack(starts[-1], b"BIN\0")]
        return b"".join([*pieces, *(part for each in buffers for part in (each, bytes(-len(each) % 4)))])


def base_texture(material: dict[str, Any]) -> dict[str, Any] | None:
    gloss = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
    return material.get("pbrMetallicRoughness", {}).get("baseColorTexture") or gloss.get("diffuseTexture")


def image_of(texture: dict[str, Any], document: dict[str, Any]) -> int:
    """WebP and KTX images are named by an extension."""
    described = document["textures"][texture["index"]]
    [source, *_] = [
        each["source"] for each in (described, *described.get("extensions", {}).values()) if "source" in each
    ]
    return source


def viewed(buffers: list[memoryview], view: dict[str, Any]) -> memoryview:
    buffer = buffers[view["buffer"]]
    start = view.get("byteOffset", 0)
    end = start + view["byteLength"]
    if not 0 <= start <= end <= len(buffer):
        raise truncated(f"it reads up to byte {end:,} of a buffer that holds {len(buffer):,}")
    return buffer[start:end]


def missing_buffer(uri: str) -> InvalidInput:
    return InvalidInput(
        f"The geometry is in another file, {quoted(uri)}, which is missing. Send the two in one archive, "
        "folder or upload, or export one self-contained GLB."
    )


def _split(data: bytes) -> tuple[bytes, memoryview]:
    if len(data) < HEADER.size:
        raise truncated("it ends within its header")
    _, version, length, text_length, _ = HEADER.unpack_from(data)
    if version != 2:
        raise _wrong_version(version)
    if len(data) < length:
        raise truncated(f"it declares {length:,} bytes and holds {len(data):,}")
    end = HEADER.size + text_length
    return data[HEADER.size : end], memoryview(data)[end:]


def _wrong_version(version: int) -> InvalidInput:
    return InvalidInput(f"The file is glTF {version}.0, and only glTF 2.0 is read. Convert it.")
