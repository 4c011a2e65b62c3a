"""Files that are written once and never changed."""

import io
import os
from pathlib import Path
from typing import IO
from uuid import uuid4

import obstore
from obstore.store import LocalStore

FOLDERS = ("segments", "meshes", "uploads", "results")


def new_key(folder: str) -> str:
    return f"{folder}/{uuid4().hex}"


class Blobs:
    """It holds no connection, so it can be handed to a compute process."""

    def __init__(self, root: Path) -> None:
        for folder in FOLDERS:
            (root / folder).mkdir(parents=True, exist_ok=True)
        self._root = root
        self._store = LocalStore(root)

    def put(self, key: str, data: bytes | IO[bytes]) -> None:
        """The blob is on disk once this returns."""
        obstore.put(self._store, key, data, use_multipart=not isinstance(data, bytes))
        path = self._root / key
        for written in (path, path.parent):  # obstore's local store does not flush
            descriptor = os.open(written, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def get(self, key: str) -> bytes:
        return obstore.get(self._store, key).bytes().to_bytes()

    def open(self, key: str) -> io.BufferedReader:
        return (self._root / key).open("rb")

    def size(self, key: str) -> int:
        return obstore.head(self._store, key)["size"]

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def keys(self) -> list[str]:
        """Every blob, and every part of one that a crash left behind."""
        return [f"{folder}/{path.name}" for folder in FOLDERS for path in (self._root / folder).iterdir()]
