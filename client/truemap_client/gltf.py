"""The files that a glTF file keeps its geometry in."""

import json
import os
import posixpath
import struct
from pathlib import Path
from urllib.parse import unquote

GLB_HEADER = struct.Struct("<4s8xI4x")
BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
"""Those that glTF allows. A downloaded file must not be able to have just any other file sent."""


def buffers_of(name: str, path: Path) -> dict[str, Path]:
    """Each buffer by the name to send, unless it is outside the folder that `name` is relative to."""
    buffers = {}
    for uri in _buffer_uris(path) if name.lower().endswith((".gltf", ".glb")) else []:
        relative = unquote(uri).replace("\\", "/")
        sent_as = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
        inside = not relative.startswith("/") and not sent_as.startswith("../") and ":" not in relative
        if inside and relative.lower().endswith(BUFFER_SUFFIXES) and (file := _found(path.parent / relative)):
            buffers[sent_as] = file
    return buffers


def _found(path: Path) -> Path | None:
    """A file that was made on Windows may name its buffer in another letter case."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return Path(os.path.normpath(path))
    siblings = path.parent.iterdir() if os.path.isdir(path.parent) else []  # noqa: PTH112
    alike = (each for each in siblings if each.name.lower() == path.name.lower())
    return next(filter(Path.is_file, alike), None)


def _buffer_uris(path: Path) -> list[str]:
    """A damaged file has none. The service says what is wrong with it."""
    try:
        with path.open("rb") as file:
            start = file.read(GLB_HEADER.size)
            magic, length = GLB_HEADER.unpack(start)
            description = json.loads(file.read(length) if magic == b"glTF" else start + file.read())
        uris = [buffer.get("uri", "data:") for buffer in description["buffers"]]
        return [uri for uri in uris if not uri.startswith("data:")]
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError, struct.error):
        return []
