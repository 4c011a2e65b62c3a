"""The files that a mesh keeps its geometry, its materials and its textures in."""

import json
import os
import posixpath
import re
import struct
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

GLB_HEADER = struct.Struct("<4s8xI4x")
SUFFIXES = (
    ".bin",
    ".glbin",
    ".glbuf",
    ".mtl",
    ".bmp",
    ".jpeg",
    ".jpg",
    ".png",
    ".tga",
    ".tif",
    ".tiff",
    ".webp",
)
"""A downloaded mesh must not be able to have just any other file sent."""
NAMES_A_FILE = re.compile(
    r"^[ \t]*(?:mtllib|map_Kd)[ \t]+(?:-\w+(?: +(?:[-+.\d]+|on|off)(?= ))* +)*(.*\S)", re.M | re.I
)
OBJ_HEAD_BYTES = 2**16


def side_files_of(name: str, path: Path) -> dict[str, Path]:
    """Each by the name to send, unless it is outside the folder that `name` is relative to."""
    if name.lower().endswith((".gltf", ".glb")):
        return _beside(name, path, map(unquote, _gltf_uris(path)))
    if not name.lower().endswith(".obj"):
        return {}
    libraries = _beside(name, path, _names_in(path, OBJ_HEAD_BYTES))
    files = dict(libraries)
    for library_name, library in libraries.items():
        files |= _beside(library_name, library, _names_in(library))
    return files


def _beside(name: str, path: Path, named: Iterable[str]) -> dict[str, Path]:
    files = {}
    for relative in (each.replace("\\", "/") for each in named):
        sent_as = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
        inside = not relative.startswith("/") and not sent_as.startswith("../") and ":" not in relative
        if inside and relative.lower().endswith(SUFFIXES) and (file := _found(path.parent / relative)):
            files[sent_as] = file
    return files


def _names_in(path: Path, size: int = -1) -> list[str]:
    """In an OBJ or MTL file. A line has one name with spaces in it, or several names."""
    with path.open(encoding="utf-8", errors="replace") as file:
        return [name for line in NAMES_A_FILE.findall(file.read(size)) for name in (line, *line.split())]


def _found(path: Path) -> Path | None:
    """A file that was made on Windows may name another in another letter case."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return Path(os.path.normpath(path))
    siblings = path.parent.iterdir() if os.path.isdir(path.parent) else []  # noqa: PTH112
    alike = (each for each in siblings if each.name.lower() == path.name.lower())
    return next(filter(Path.is_file, alike), None)


def _gltf_uris(path: Path) -> list[str]:
    """A damaged file has none. The service says what is wrong with it."""
    try:
        with path.open("rb") as file:
            start = file.read(GLB_HEADER.size)
            magic, length = GLB_HEADER.unpack(start)
            description = json.loads(file.read(length) if magic == b"glTF" else start + file.read())
        uris = [
            each.get("uri", "data:") for kind in ("buffers", "images") for each in description.get(kind, [])
        ]
        return [uri for uri in uris if not uri.startswith("data:")]
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError, struct.error):
        return []
