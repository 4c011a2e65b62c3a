"""An OBJ file's materials. They are stored within it, as comments, since a stored mesh is read alone."""

import posixpath
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from itertools import takewhile

from truemap.meshes.paint import WHITE, Material

LIBRARY = re.compile(rb"^[ \t]*mtllib[ \t]+([^\r\n]*)", re.MULTILINE)
TEXTURE = re.compile(rb"^[ \t]*map_Kd[ \t]+([^\r\n]*)", re.MULTILINE | re.IGNORECASE)
TEXTURE_OPTIONS = re.compile(r"^(-\w+(\s+([-+.\d]+|on|off)(?=\s))*\s+)*")
EMBEDDED = re.compile(rb"^#truemap-file (\S*) (\S*)$", re.MULTILINE)
OTHER_MAPS = ("map_bump", "bump", "norm", "disp", "map_d", "map_ke")
HEAD_BYTES = 2**16
"""Exporters name the libraries at the top, and a scan of the whole file would slow every upload."""


def libraries_named(obj: bytes) -> list[str]:
    """A line has one name with spaces in it, or several names."""
    lines = [_text(line) for line in LIBRARY.findall(obj[:HEAD_BYTES])]
    return list(dict.fromkeys(name for line in lines for name in (line, *line.split())))


def textures_named(library: bytes) -> list[str]:
    return [_texture_name(_text(line)) for line in TEXTURE.findall(library)]


def with_materials(obj: bytes, fetch: Callable[[str], bytes | None]) -> bytes:
    """The OBJ file with the libraries and textures that `fetch` finds, by their paths from it."""
    files = {}
    for name in libraries_named(obj):
        if library := fetch(name):
            files[name] = library
            for texture in textures_named(library):
                if image := fetch(posixpath.join(posixpath.dirname(name), texture)):
                    files[texture] = image
    comments = [
        b"#truemap-file %b %b\n" % (b64encode(name.encode()), b64encode(data)) for name, data in files.items()
    ]
    return obj + b"\n" + b"".join(comments) if files else obj


def materials_in(obj: bytes) -> dict[str, Material]:
    files = {b64decode(name).decode(): b64decode(data) for name, data in EMBEDDED.findall(obj)}
    described: dict[str, dict[str, str]] = {}
    statements: dict[str, str] = {}
    for name in libraries_named(obj):
        for line in files.get(name, b"").decode(errors="replace").splitlines():
            keyword, _, rest = line.strip().replace("\t", " ").partition(" ")
            if keyword == "newmtl":
                statements = described[rest.strip()] = {}
            statements[keyword.lower()] = rest.strip()
    return {name: _material(statements, files) for name, statements in described.items()}


def _material(statements: dict[str, str], files: dict[str, bytes]) -> Material:
    diffuse = _numbers(statements.get("kd", ""))
    [opacity, *_] = [*_numbers(statements.get("d", "")), 1.0]
    texture = _texture_name(statements["map_kd"]) if "map_kd" in statements else None
    if texture and len(set(diffuse)) <= 1:  # exporters leave a default grey beside a texture
        diffuse = list(WHITE)
    others = sorted(
        posixpath.basename(_texture_name(rest)) for key, rest in statements.items() if key in OTHER_MAPS
    )
    return Material(
        colour=(*(diffuse * 3)[:3], opacity) if diffuse else None,
        texture=files.get(texture or ""),
        unread=posixpath.basename(texture) if texture and texture not in files else None,
        maps=" ".join(others) or None,
    )


def _numbers(text: str) -> list[float]:
    return [
        float(word)
        for word in takewhile(re.compile(r"[-+]?\.?\d[\d.]*(e[-+]?\d+)?", re.I).fullmatch, text.split())
    ]


def _texture_name(statement: str) -> str:
    return TEXTURE_OPTIONS.sub("", statement).replace("\\", "/")


def _text(data: bytes) -> str:
    return data.decode(errors="replace").strip()
