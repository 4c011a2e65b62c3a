"""Blobs in S3. The endpoint and the credentials come from the usual `AWS_*` variables."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from obstore.exceptions import BaseError
from obstore.store import S3Store

from truemap.contract.errors import StorageDown, quoted
from truemap.storage.blobs import FOLDERS, ORPHANS, Blobs, Content


class Bucket(Blobs):
    def __init__(self, url: str) -> None:
        self._url = url

    def put(self, key: str, data: Content) -> None:
        if isinstance(data, list):
            data = b"".join(data)  # chunks would make a multipart upload of even a small blob
        elif not isinstance(data, bytes):
            data.seek(0)
        with self._store() as store:
            store.put(key, data)

    def get(self, key: str) -> bytes:
        with self._store() as store:
            return store.get(key).bytes().to_bytes()

    def open(self, key: str) -> io.BufferedReader:
        """A local copy, since reading an archive in place would take a request for each seek."""
        file = io.BufferedRandom(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        with self._store() as store:
            file.writelines(store.get(key).stream())
        file.seek(0)
        return io.BufferedReader(file.detach())

    def size(self, key: str) -> int:
        with self._store() as store:
            return store.head(key)["size"]

    def delete(self, keys: Sequence[str]) -> None:
        with self._store() as store:
            store.delete(list(keys))

    def set_aside(self, keys: Sequence[str]) -> None:
        with self._store() as store:
            for key in keys:
                store.rename(key, f"{ORPHANS}/{key}")

    def listing(self) -> dict[str, float]:
        with self._store() as store:
            return {
                blob["path"]: blob["last_modified"].timestamp()
                for folder in FOLDERS
                for page in store.list(folder)
                for blob in page
            }

    def total_bytes(self, folder: str) -> int:
        with self._store() as store:
            return sum(blob["size"] for page in store.list(folder) for blob in page)

    def free_bytes(self) -> None:
        return None

    @contextmanager
    def _store(self) -> Iterator[S3Store]:
        try:
            yield _connect(self._url)
        except BaseError as error:
            cause = quoted(str(error).partition("\n")[0], 400)
            raise StorageDown(f"The blob store cannot be used: {cause}") from error


@cache
def _connect(url: str) -> S3Store:
    # By default a download must end within 30 s, and a dead server is tried for three minutes.
    return S3Store.from_url(
        url,
        client_options={
            "allow_http": True,  # which matters only if the operator's endpoint asks for it
            "timeout": timedelta(minutes=30),
            "read_timeout": timedelta(seconds=60),
        },
        retry_config={"max_retries": 6, "retry_timeout": timedelta(seconds=30)},
    )
