"""Joining a mesh to the buffers, materials and textures sent with it, since a stored mesh is read alone."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.meshes.formats.gltf_file import GltfFile, missing_buffer
from truemap.meshes.formats.mtl import libraries_named, textures_named, with_materials

GLTF = (".gltf", ".glb")
NAMING = (*GLTF, ".obj", ".mtl")
"""The files that can name others."""
MATERIALS = (".mtl", ".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".ktx2")
"""With their textures. Beside meshes, one that none of them names is no failure."""
MALFORMED = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


class SideFiles:
    """The files of one archive, or the parts of one upload. A mesh can name nothing else."""

    def __init__(self, files: Iterable[tuple[str, Callable[[], bytes]]]) -> None:
        self._files = defaultdict(list)
        for path, read in files:
            self._files[folded(path)].append((posixpath.normpath(path), read))
        self._bytes_read = 0

    def joined(self, path: str, read: Callable[[], bytes]) -> bytes:
        """The file with the buffers, materials and textures that it names. Only buffers must be there."""
        data = read()
        find = partial(self._find, path)
        if path.lower().endswith(".obj"):
            return with_materials(data, find)
        if not named_files(path, data):
            return data
        try:
            file = GltfFile.of(data)
            images = {at: image for at, uri in _textures(file).items() if (image := find(unquote(uri)))}
            if not images and not file.outside("buffers"):
                return data
            return file.self_contained(partial(self._buffer, path), images)
        except MALFORMED as error:
            raise InvalidInput(f"The file is not valid glTF ({quoted(error)}). Export it again.") from error

    def _buffer(self, naming: str, uri: str) -> bytes:
        if (data := self._find(naming, unquote(uri))) is None:
            raise missing_buffer(uri)
        return data

    def _find(self, naming: str, name: str) -> bytes | None:
        wanted = _resolved(naming, name)
        alike = self._files.get(folded(wanted), [])
        found = [read for path, read in alike if path == wanted] or [read for _, read in alike]
        if not found:
            return None
        if len(found) > 1:
            raise InvalidInput(f"Several files are named {quoted(wanted)}. Send each with its folder.")
        if self._bytes_read > LIMITS.archive_bytes:  # Any number of files can name one buffer.
            raise InvalidInput(
                f"The meshes' buffers and textures come to more than {LIMITS.archive_bytes:,} bytes. Send "
                "fewer."
            )
        try:
            data = found[0]()
        except InvalidInput as error:
            raise InvalidInput(f"A part of the mesh is in {quoted(name)}. {error}") from error
        self._bytes_read += len(data)
        return data


def named_files(path: str, data: bytes) -> set[str]:
    """The folded paths of the files that a glTF, OBJ or MTL file names. Its reader will report any damage."""
    names: list[str] = []
    if path.lower().endswith(".obj"):
        names = libraries_named(data)
    elif path.lower().endswith(".mtl"):
        names = textures_named(data)
    elif path.lower().endswith(GLTF):
        with suppress(InvalidInput, *MALFORMED):
            file = GltfFile.of(data)
            names = [unquote(uri) for kind in ("buffers", "images") for uri in file.outside(kind)]
    return {folded(_resolved(path, name)) for name in names}


def _textures(file: GltfFile) -> dict[int, str]:
    try:
        return file.outside_textures()
    except MALFORMED:  # a broken material does not fail the shape
        return {}


def folded(path: str) -> str:
    """Equal for paths that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFC", posixpath.normpath(path)).casefold()


def _resolved(naming: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(naming), name.replace("\\", "/")))
