"""The mesh files in a zip or tar archive, one at a time and each complete in itself."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple, Self

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.progress import Progress, silent
from truemap.meshes import zips
from truemap.meshes.limits import check_byte_count
from truemap.meshes.side_files import NAMING, SideFiles, folded, named_files

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
READABLE = (".off", ".obj", ".stl", ".ply", ".glb", ".gltf", ".drc", ".3mf", ".dae")
# Yielded although nothing reads them, so that they fail visibly instead of vanishing.
UNREADABLE = (
    *(".3dm", ".3ds", ".abc", ".amf", ".blend", ".dxf", ".fbx", ".ifc", ".iges", ".igs", ".lwo", ".max"),
    *(".msh", ".sldprt", ".skp", ".step", ".stp", ".usd", ".usda", ".usdc", ".usdz", ".vrml", ".vtk"),
    *(".vtp", ".wrl", ".x3d", ".7z", ".bz2", ".gz", ".rar", ".xz", ".zst"),
)
# RuntimeError is how zipfile reports a password or an unknown compression.
DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)
TAR_METADATA = (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK, b"x", b"X", b"g")
TAR_METADATA_BYTES = 2**20

Content = bytes | InvalidInput
"""A file's bytes, or the reason that they cannot be had."""


class Entry(NamedTuple):
    path: str
    size: int
    is_file: bool
    read: Callable[[], bytes]

    def checked(self) -> bytes:
        check_byte_count(self.size)
        return self.read()


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVES)


def folder_label(path: str) -> str | None:
    """The nearest folder above a file that is not `train`, `test` or an archive."""
    folders = (name for name in reversed(PurePosixPath(path).parts[:-1]) if not is_archive(name))
    return next((name for name in folders if name.lower() not in ("train", "test", "/", "..")), None)


def content_of(read: Callable[[], bytes]) -> Content:
    try:
        return read()
    except InvalidInput as error:
        return error


def members(name: str, file: BinaryIO, progress: Progress = silent) -> Iterator[tuple[str, Content]]:
    """Each mesh file's path and content. `file` must be seekable.

    An archive that is damaged or past a limit raises before its first file.
    """
    waiting, named = _survey(name, file, progress)
    # A compressed tar is quick to read only in order, so meshes and their side files wait on disk.
    with TemporaryDirectory() as folder:
        set_aside = []
        for index, entry in enumerate(_files(name, file, progress)):
            if entry.path in waiting or folded(entry.path) in named:
                set_aside.append((entry.path, _set_aside(entry, Path(folder, str(index)))))
            if _is_mesh(entry.path) and entry.path not in waiting:
                yield entry.path, content_of(partial(SideFiles([]).joined, entry.path, entry.checked))
        side_files = SideFiles(set_aside)
        for path, read in set_aside:
            if path in waiting:
                yield path, content_of(partial(side_files.joined, path, read))


def _survey(name: str, file: BinaryIO, progress: Progress) -> tuple[set[str], set[str]]:
    """The paths of the meshes that need other files, and the folded paths that any file names."""
    names: dict[str, set[str]] = {}
    present = set()
    found = False
    for entry in _files(name, file, progress):
        found |= _is_mesh(entry.path)
        present.add(folded(entry.path))
        if entry.path.lower().endswith(NAMING) and isinstance(content := content_of(entry.checked), bytes):
            names[entry.path] = named_files(entry.path, content)
    if not found:
        raise InvalidInput(f"The archive {quoted(name)} holds no mesh file ({', '.join(READABLE)}).")
    waiting = {path for path, named in names.items() if _is_mesh(path) and named & present}
    return waiting, set().union(*names.values())


def _is_mesh(path: str) -> bool:
    """By its name. Textures, READMEs and hidden files are not."""
    parts = PurePosixPath(path).parts
    hidden = any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)
    return not hidden and path.lower().endswith(READABLE + UNREADABLE + ARCHIVES)


def _set_aside(entry: Entry, place: Path) -> Callable[[], bytes]:
    content = content_of(entry.checked)
    if isinstance(content, bytes):
        place.write_bytes(content)
        return place.read_bytes

    def refuse() -> bytes:
        raise content

    return refuse


def _files(name: str, file: BinaryIO, progress: Progress) -> Iterator[Entry]:
    file.seek(0)
    entries = _zip_entries(file) if name.lower().endswith(".zip") else _tar_entries(file)
    unpacked = 0
    for count, entry in enumerate(_undamaged(name, entries), 1):
        progress("unpacking", 0.0)
        unpacked += entry.size
        if count > LIMITS.files:
            raise InvalidInput(
                f"The archive {quoted(name)} has more than {LIMITS.files:,} entries. Split it."
            )
        if unpacked > LIMITS.archive_bytes:
            raise InvalidInput(
                f"The archive {quoted(name)} unpacks to more than {LIMITS.archive_bytes:,} bytes. Split it."
            )
        if entry.is_file:
            yield Entry(str(PurePosixPath(entry.path)), entry.size, True, partial(_unpacked, entry))


def _undamaged(name: str, entries: Iterator[Entry]) -> Iterator[Entry]:
    try:
        yield from entries
    except DAMAGE as error:
        cause = quoted(str(error).partition("\n")[0])
        raise InvalidInput(
            f"The archive {quoted(name)} is damaged or truncated ({cause}). Pack and send it again."
        ) from error


def _unpacked(entry: Entry) -> bytes:
    try:
        return entry.read()
    except DAMAGE as error:
        raise InvalidInput(f"The file cannot be unpacked ({quoted(str(error))}). Pack it again.") from error


def _zip_entries(file: BinaryIO) -> Iterator[Entry]:
    def read(info: zipfile.ZipInfo) -> bytes:
        content = BytesIO()
        content.writelines(zips.chunks(archive, info))
        return content.getvalue()

    with zips.open_zip(file) as archive:
        for info in archive.infolist():
            path = zips.name_of(info).replace("\\", "/")
            is_file = not path.endswith("/") and not stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(path, info.file_size, is_file, partial(read, info))


class _TarInfo(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, *args: Any) -> Self:
        """tarfile reads a header's metadata whole, whatever size it claims."""
        info = super().frombuf(*args)
        if info.size < 0 or (info.type in TAR_METADATA and info.size > TAR_METADATA_BYTES):
            raise tarfile.ReadError(f"a header claims {info.size:,} bytes")
        return info


def _tar_entries(file: BinaryIO) -> Iterator[Entry]:
    def read(info: tarfile.TarInfo) -> bytes:
        stream = archive.extractfile(info)
        assert stream is not None
        return stream.read()

    with tarfile.open(fileobj=file, tarinfo=_TarInfo, errors="backslashreplace") as archive:
        for info in archive:
            info.pax_headers = {}  # tarfile keeps every entry to the end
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
