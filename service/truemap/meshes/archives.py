"""The mesh files in a zip or tar archive, one at a time and in memory."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO, NamedTuple

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
READABLE = (".off", ".obj", ".stl", ".ply", ".glb")
# Yielded although nothing reads them, so that they fail visibly instead of vanishing.
UNREADABLE = (
    *(".3dm", ".3ds", ".3mf", ".abc", ".amf", ".blend", ".dae", ".drc", ".dxf", ".fbx", ".gltf", ".ifc"),
    *(".iges", ".igs", ".lwo", ".max", ".msh", ".sldprt", ".skp", ".step", ".stp", ".usd", ".usda"),
    *(".usdc", ".usdz", ".vrml", ".vtk", ".vtp", ".wrl", ".x3d", ".7z", ".bz2", ".gz", ".rar", ".xz", ".zst"),
)
# RuntimeError is how zipfile reports a password or an unknown compression.
DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)


class Entry(NamedTuple):
    path: str
    size: int
    is_file: bool
    read: Callable[[], bytes | InvalidInput]


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVES)


def folder_label(path: str) -> str | None:
    """The nearest folder above a file that is not `train`, `test` or an archive."""
    folders = (name for name in reversed(PurePosixPath(path).parts[:-1]) if not is_archive(name))
    return next((name for name in folders if name.lower() not in ("train", "test", "/", "..")), None)


def members(name: str, file: BinaryIO) -> Iterator[tuple[str, bytes | InvalidInput]]:
    """Each mesh file's path, with its content or the reason that it cannot be had. `file` must be seekable.

    Damage to the archive as a whole raises where it is found, which may be after the last file.
    """
    entries = _zip_entries(file) if name.lower().endswith(".zip") else _tar_entries(file)
    unpacked, found = 0, False
    try:
        for count, entry in enumerate(entries, 1):
            unpacked += entry.size
            _check_limits(name, count, unpacked)
            path = PurePosixPath(entry.path.replace("\\", "/"))
            if entry.is_file and _is_wanted(path):
                found = True
                yield str(path), entry.read() if entry.size <= LIMITS.mesh_bytes else _too_large(entry)
    except DAMAGE as error:
        cause = quoted(str(error).partition("\n")[0])
        raise InvalidInput(
            f"The archive {quoted(name)} is damaged or truncated ({cause}). Pack and send it again."
        ) from error
    if not found:
        raise InvalidInput(f"The archive {quoted(name)} holds no mesh file ({', '.join(READABLE)}).")


def _is_wanted(path: PurePosixPath) -> bool:
    hidden = any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in path.parts)
    return not hidden and path.name.lower().endswith(READABLE + UNREADABLE + ARCHIVES)


def _check_limits(name: str, count: int, unpacked: int) -> None:
    if count > LIMITS.files:
        raise InvalidInput(f"The archive {quoted(name)} has more than {LIMITS.files:,} entries. Split it.")
    if unpacked > LIMITS.archive_bytes:
        raise InvalidInput(
            f"The archive {quoted(name)} unpacks to more than {LIMITS.archive_bytes:,} bytes. Split it."
        )


def _too_large(entry: Entry) -> InvalidInput:
    return InvalidInput(
        f"The file has {entry.size:,} bytes, and the limit is {LIMITS.mesh_bytes:,}. Simplify the mesh."
    )


def _zip_entries(file: BinaryIO) -> Iterator[Entry]:
    def read(info: zipfile.ZipInfo) -> bytes | InvalidInput:
        if info.flag_bits & 1:
            return InvalidInput("The file is encrypted. Pack it without a password.")
        try:
            with archive.open(info) as stream:
                # With a size, an entry that understates its own is never unpacked in full.
                return stream.read(info.file_size + 1)
        except DAMAGE as error:
            return InvalidInput(f"The file cannot be unpacked ({quoted(str(error))}). Pack it again.")

    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            is_file = not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(info.filename, info.file_size, is_file, partial(read, info))


def _tar_entries(file: BinaryIO) -> Iterator[Entry]:
    def read(info: tarfile.TarInfo) -> bytes:
        stream = archive.extractfile(info)
        assert stream is not None
        return stream.read()

    with tarfile.open(fileobj=file, errors="backslashreplace") as archive:
        for info in archive:
            yield Entry(info.name, info.size, info.isfile(), partial(read, info))
        # tarfile takes a cut or garbled header for the end. A true end is zeros, and reading
        # them all makes the decompressor verify its checksum.
        stream = archive.fileobj
        assert stream is not None
        if stream.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("the end marker is missing")
        while padding := stream.read(2**20):
            if padding.strip(b"\0") or stream.tell() > LIMITS.archive_bytes + LIMITS.mesh_bytes:
                raise tarfile.ReadError("an entry's header is garbled")
