"""SQLite, for one service on one machine."""

import sqlite3
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from truemap.contract.errors import DiskFull, TruemapError, Unavailable
from truemap.storage.database import Database
from truemap.storage.reserve import Reserve

SLACK_BYTES = 2**19
FULL_VACUUM = 1
IN_USE = "in-use"
"""A file that is there while the latest commits may be in the write-ahead log alone."""


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            max_overflow=-1,
            connect_args={"timeout": 60, "isolation_level": "IMMEDIATE"},
        )
        sa.event.listen(engine, "connect", _configure)
        super().__init__(engine)
        self._files = path, _log_of(path)
        self._in_use = path.with_name(IN_USE)
        self._reserve = Reserve(path.parent)

    def migrate(self) -> None:
        if self._run("PRAGMA auto_vacuum") != FULL_VACUUM:
            with suppress(DiskFull):
                self._run("PRAGMA auto_vacuum = FULL", "VACUUM")
        super().migrate()
        self.shrink()
        with suppress(OSError):
            self._in_use.touch()

    def close(self) -> None:
        self._in_use.unlink(missing_ok=True)  # first, since closing removes the log
        super().close()
        self._reserve.save_for_next_start()

    def insert_new(self, table: sa.Table) -> sa.Insert:
        return sqlite.insert(table).on_conflict_do_nothing()

    def total_bytes(self) -> int:
        return sum(file.stat().st_size for file in self._files)

    def shrink(self) -> None:
        """A commit frees pages, but the file and its log shrink only at a checkpoint."""
        with self._writer, suppress(DiskFull, Unavailable, OSError):  # the next call tries again
            self._reserve.make_room()
            needed = self._run("PRAGMA page_count") * self._run("PRAGMA page_size")
            if self.total_bytes() > needed + SLACK_BYTES:
                self._run("PRAGMA wal_checkpoint(TRUNCATE)")
            self._reserve.refill()

    def _exclude_writers(self, connection: sa.Connection) -> None:
        self._reserve.make_room()
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _exclude_processes(self, name: str) -> AbstractContextManager[None]:
        return nullcontext()  # the folder's lock keeps them out

    def _explain(self, error: Any) -> TruemapError | None:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_IOERR_SHMSIZE:  # there was no room for the log's index
            return DiskFull()
        match code & 0xFF:
            case sqlite3.SQLITE_FULL:
                return DiskFull()
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_BUSY | sqlite3.SQLITE_CANTOPEN:
                return Unavailable(f"The database cannot be used: {error}. Check the data folder's disk.")
        return None

    def _run(self, *statements: str) -> Any:
        """Outside a transaction. Returns the first value that the last one gives."""
        with self.explaining(), self.engine.connect() as connection:
            *_, result = map(connection.exec_driver_sql, statements)
            return result.scalar() if result.returns_rows else None


def require_whole(path: Path) -> None:
    """Refuse a database that cannot be the one to which the folder's blobs belong."""
    folder = path.parent
    log = _log_of(path)
    if not path.exists() or not path.stat().st_size:
        raise Unavailable(
            f"{folder} has blobs but no {path.name}, or an empty one. Restore that file, or use another "
            "folder."
        )
    if path.with_name(IN_USE).exists() and not log.exists():
        raise Unavailable(
            f"{folder} was not closed in order, and lacks {log.name}, which has the latest writes. Restore "
            f"that file. To start without those writes, delete the file '{IN_USE}' in that folder."
        )
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("SELECT count(*) FROM holds")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Unavailable(
                f"{folder} has blobs, but its {path.name} is empty or damaged ({error}). Restore that file "
                f"together with {log.name}, or use another folder."
            ) from None


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
