"""A tree of meshes in a folder or an archive, of which the study wants only some."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from truemap_client.mesh_files import is_mesh, meshes_in

ARCHIVES = tuple(suffix for _, suffixes, _ in shutil.get_unpack_formats() for suffix in suffixes)
DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def paths_in(source: Path, suffixes: Collection[str]) -> list[str]:
    """Archives within the tree are passed over, since the study counts one mesh for each file."""
    paths = meshes_in(source, suffixes) if source.is_dir() else (path for path, _ in _entries(source))
    return [path for path in paths if is_mesh(path, suffixes) and not path.lower().endswith(ARCHIVES)]


def files_for(source: Path, paths: Collection[str], scratch: Path) -> dict[str, Path]:
    """A file for each path. An archive's are unpacked under numbers, so its names never pick a place."""
    if source.is_dir():
        return {path: source / path for path in paths}
    files = {path: scratch / str(index) for index, path in enumerate(paths)}
    for path, open_entry in _entries(source):
        if path in files and (entry := open_entry()):
            with entry, files[path].open("wb") as file:
                shutil.copyfileobj(entry, file)
    return files


def _entries(archive: Path) -> Iterator[tuple[str, Callable[[], IO[bytes] | None]]]:
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield from ((name, partial(zipped.open, name)) for name in zipped.namelist())
    else:
        with tarfile.open(archive) as tar:
            yield from ((member.name, partial(tar.extractfile, member)) for member in tar if member.isfile())
