"""Files that are written once and never changed: in a folder here, or in a bucket in `bucket`."""

import io
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from truemap.contract.errors import DiskFull

FOLDERS = ("segments", "meshes", "uploads", "results")
ORPHANS = "orphans"
"""Where a sweep puts the blobs that the database does not know."""
PARTIAL = "partial-"
HEADROOM_BYTES = 8 * 2**20
"""What blobs leave of a disk, so that the database can still record failures and deletions."""

Content = bytes | list[bytes] | IO[bytes]
"""Whole, in chunks, or as a file."""


def new_key(folder: str) -> str:
    return f"{folder}/{uuid4().hex}"


class Blobs(ABC):
    """It holds no connection, so it can be handed to a compute process.

    Reading a blob that is not there raises `FileNotFoundError`.
    """

    @abstractmethod
    def put(self, key: str, data: Content) -> None:
        """The blob is durable once this returns. A file is copied from its start."""

    @abstractmethod
    def get(self, key: str) -> bytes: ...

    @abstractmethod
    def open(self, key: str) -> io.BufferedReader: ...

    @abstractmethod
    def size(self, key: str) -> int: ...

    @abstractmethod
    def delete(self, keys: Sequence[str]) -> None: ...

    @abstractmethod
    def set_aside(self, keys: Sequence[str]) -> None:
        """Move blobs under `ORPHANS`, where nothing lists or deletes them."""

    @abstractmethod
    def listing(self) -> dict[str, float]:
        """When each blob was written, and each part of one that a crash left behind."""

    @abstractmethod
    def total_bytes(self, folder: str) -> int:
        """The size of all blobs in one of the `FOLDERS`. This looks at each of them."""

    @abstractmethod
    def free_bytes(self) -> int | None:
        """None if the room has no end."""


class Folder(Blobs):
    def __init__(self, root: Path) -> None:
        for folder in FOLDERS:
            (root / folder).mkdir(parents=True, exist_ok=True)
        for created in (root, root.parent):
            _flush_folder(created)
        self._root = root

    def put(self, key: str, data: Content) -> None:
        size, chunks = _size_and_chunks(data)
        if size + HEADROOM_BYTES > self.free_bytes():
            raise DiskFull
        path = self._root / key
        partial = path.with_name(f"{PARTIAL}{uuid4().hex}")
        try:
            with partial.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        _flush_folder(path.parent)

    def get(self, key: str) -> bytes:
        return (self._root / key).read_bytes()

    def open(self, key: str) -> io.BufferedReader:
        return (self._root / key).open("rb")

    def size(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def delete(self, keys: Sequence[str]) -> None:
        for key in keys:
            (self._root / key).unlink(missing_ok=True)

    def set_aside(self, keys: Sequence[str]) -> None:
        for key in keys:
            place = self._root.parent / ORPHANS / key
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self._root / key, place)

    def listing(self) -> dict[str, float]:
        return {
            f"{folder}/{entry.name}": entry.stat().st_mtime
            for folder in FOLDERS
            for entry in os.scandir(self._root / folder)
        }

    def total_bytes(self, folder: str) -> int:
        total = 0
        for entry in os.scandir(self._root / folder):
            with suppress(FileNotFoundError):  # it has just been deleted
                total += entry.stat().st_size
        return total

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._root).free


def _size_and_chunks(data: Content) -> tuple[int, Iterable[bytes]]:
    if isinstance(data, bytes):
        return len(data), [data]
    if isinstance(data, list):
        return sum(map(len, data)), data
    size = data.seek(0, os.SEEK_END)
    data.seek(0)
    return size, iter(lambda: data.read(2**20), b"")


def _flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
