"""Joining a glTF file to the buffers that were sent with it, since a stored mesh is read alone."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.meshes.formats.gltf_file import GltfFile, missing_buffer

GLTF = (".gltf", ".glb")
MALFORMED = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


class SideFiles:
    """The files of one archive, or the parts of one upload. A glTF file can name nothing else."""

    def __init__(self, files: Iterable[tuple[str, Callable[[], bytes]]]) -> None:
        self._files = defaultdict(list)
        for path, read in files:
            self._files[folded(path)].append((posixpath.normpath(path), read))
        self._bytes_read = 0

    def joined(self, path: str, read: Callable[[], bytes]) -> bytes:
        """The file itself or, if it names buffers in other files, a GLB that holds them."""
        data = read()
        if not named_files(path, data):
            return data
        try:
            return GltfFile.of(data).self_contained(lambda uri: self._read(path, uri))
        except MALFORMED as error:
            raise InvalidInput(f"The file is not valid glTF ({quoted(error)}). Export it again.") from error

    def _read(self, naming: str, uri: str) -> bytes:
        wanted = _resolved(naming, uri)
        alike = self._files.get(folded(wanted), [])
        found = [read for path, read in alike if path == wanted] or [read for _, read in alike]
        if not found:
            raise missing_buffer(uri)
        if len(found) > 1:
            raise InvalidInput(f"Several files are named {quoted(wanted)}. Send each with its folder.")
        if self._bytes_read > LIMITS.archive_bytes:  # Any number of files can name one buffer.
            raise InvalidInput(
                f"The glTF files' buffers come to more than {LIMITS.archive_bytes:,} bytes. Send fewer."
            )
        try:
            data = found[0]()
        except InvalidInput as error:
            raise InvalidInput(f"The geometry is in {quoted(uri)}. {error}") from error
        self._bytes_read += len(data)
        return data


def named_files(path: str, data: bytes, kinds: Iterable[str] = ("buffers",)) -> set[str]:
    """The folded paths of a glTF file's outside buffers or images. Its reader will report any damage."""
    if not path.lower().endswith(GLTF):
        return set()
    try:
        file = GltfFile.of(data)
        return {folded(_resolved(path, uri)) for kind in kinds for uri in file.outside(kind)}
    except (InvalidInput, *MALFORMED):
        return set()


def folded(path: str) -> str:
    """Equal for paths that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFC", posixpath.normpath(path)).casefold()


def _resolved(naming: str, uri: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(naming), unquote(uri).replace("\\", "/")))
