"""A data folder, opened."""

from pathlib import Path

from filelock import FileLock, Timeout

from truemap.contract.errors import Unavailable
from truemap.storage.blobs import Blobs
from truemap.storage.catalog import Catalog
from truemap.storage.database import Database
from truemap.storage.holds import Collector
from truemap.storage.jobs import JobStore
from truemap.storage.meshes import MeshStore
from truemap.storage.sets import Sets


class Store:
    """Opening it takes the folder's lock, runs the migrations and clears up after any crash."""

    def __init__(self, folder: Path) -> None:
        folder = folder.resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (folder / "blobs").exists() and not (folder / "truemap.sqlite").exists():
            # The sweep would take every blob for a leftover.
            raise Unavailable(
                f"{folder} has blobs but no truemap.sqlite. Restore that file, or use another folder."
            )
        self._lock = FileLock(folder / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Unavailable(
                f"Another service is using {folder}. Stop it, or give another --data-dir."
            ) from None
        self.database = Database(folder / "truemap.sqlite")
        self.blobs = Blobs(folder / "blobs")
        self.collector = Collector(self.database, self.blobs)
        self.catalog = Catalog(self.database, self.collector)
        self.sets = Sets(self.catalog, self.blobs)
        self.jobs = JobStore(self.database, self.blobs, self.collector)
        self.meshes = MeshStore(self.database, self.blobs)
        self.collector.sweep()

    def close(self) -> None:
        self.database.engine.dispose()
        self._lock.release()
