"""The storage, opened: a data folder, or a cluster's database and bucket."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

import sqlalchemy as sa
from filelock import FileLock, Timeout

from truemap.contract.errors import Unavailable
from truemap.contract.extras import naming_the_extra
from truemap.storage.blob_refs import Collector
from truemap.storage.blobs import FOLDERS, Blobs, Folder
from truemap.storage.database import Database
from truemap.storage.jobs import JobStore
from truemap.storage.meshes import MeshStore
from truemap.storage.reserve import Reserve
from truemap.storage.schema import blob_refs, cluster
from truemap.storage.set_records import SetRecords
from truemap.storage.sets import Sets
from truemap.storage.sqlite import Sqlite, require_whole
from truemap.storage.worker_registry import WorkerRegistry

MARKER = "cluster"
"""The blob that names the database to which a bucket belongs."""


class Cluster(NamedTuple):
    database_url: str
    blob_url: str


class Store:
    """Opening it runs the migrations. A folder is also locked, and cleared of what any crash left."""

    def __init__(self, place: Path | Cluster) -> None:
        self._closing = ExitStack()
        opening = _open_cluster(place) if isinstance(place, Cluster) else _open_folder(place.resolve())
        database, blobs = self._closing.enter_context(opening)
        self.database = database
        self.blobs = blobs
        self.registry = registry = WorkerRegistry(database) if isinstance(place, Cluster) else None
        self.collector = Collector(database, blobs)
        self.set_records = SetRecords(database, self.collector)
        self.sets = Sets(database, self.set_records, blobs)
        self.jobs = JobStore(database, blobs, self.collector, registry)
        self.meshes = MeshStore(database, blobs)

    def probe(self) -> None:
        """Raises `Unavailable` unless the storage answers."""
        self.database.read(cluster.select())
        if self.registry:
            self.blobs.size(MARKER)

    def sizes(self) -> dict[str, int]:
        """The bytes in the database, and in each folder of blobs."""
        of_blobs = {folder: self.blobs.total_bytes(folder) for folder in FOLDERS}
        return {"database": self.database.total_bytes(), **of_blobs}

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def _open_folder(folder: Path) -> Iterator[tuple[Database, Blobs]]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / "truemap.sqlite"
    try:
        lock = FileLock(folder / "lock", thread_local=False).acquire(blocking=False)
    except Timeout:
        raise Unavailable(
            f"Another service is using {folder}. Stop it, or give another --data-dir."
        ) from None
    with lock:
        Reserve(folder).make_room_to_start()
        if any(folder.glob("blobs/*/*")):
            require_whole(file)
        with closing(Sqlite(file)) as database:
            database.migrate()
            blobs = Folder(folder / "blobs")
            Collector(database, blobs).sweep()
            yield database, blobs


@contextmanager
def _open_cluster(place: Cluster) -> Iterator[tuple[Database, Blobs]]:
    with naming_the_extra():
        from truemap.storage.bucket import Bucket
        from truemap.storage.postgres import Postgres

    with closing(Postgres(place.database_url)) as database:
        database.migrate()
        blobs = Bucket(place.blob_url)
        _pair(database, blobs)
        yield database, blobs


def _pair(database: Database, blobs: Blobs) -> None:
    """Refuse another database's bucket, whose blobs the sweep would take for leftovers."""
    with database.writing() as connection:
        identity = connection.execute(sa.select(cluster.c.id)).scalar_one().encode()
        with suppress(FileNotFoundError):
            if blobs.get(MARKER) == identity:
                return
        if blobs.listing() or connection.execute(blob_refs.select().limit(1)).first():
            raise Unavailable(
                "The database and the bucket do not belong together. Give every replica and worker the same "
                "TRUEMAP_DATABASE_URL and TRUEMAP_BLOB_URL, and restore both from one backup."
            )
        blobs.put(MARKER, identity)
