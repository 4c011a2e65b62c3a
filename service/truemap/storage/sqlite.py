"""SQLite, for one service on one machine."""

import shutil
import sqlite3
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from truemap.contract.errors import DiskFull, TruemapError, Unavailable
from truemap.storage.database import Database

RESERVE_BYTES = 2 * 2**20
"""Deleting takes room too. A file of this size is given up for it when something has filled the disk."""
SLACK_BYTES = 2**19
FULL_VACUUM = 1


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            max_overflow=-1,
            connect_args={"timeout": 60, "isolation_level": "IMMEDIATE"},
        )
        sa.event.listen(engine, "connect", _configure)
        super().__init__(engine)
        self._files = path, path.with_name(f"{path.name}-wal")
        self._reserve = path.with_name("reserve")

    def migrate(self) -> None:
        self._make_room()
        if self._run("PRAGMA auto_vacuum") != FULL_VACUUM:
            with suppress(DiskFull):
                self._run("PRAGMA auto_vacuum = FULL", "VACUUM")
        super().migrate()
        self.shrink()

    def insert_new(self, table: sa.Table) -> sa.Insert:
        return sqlite.insert(table).on_conflict_do_nothing()

    def shrink(self) -> None:
        """A commit frees pages, but the file and its log shrink only at a checkpoint."""
        with self._writer, suppress(DiskFull, Unavailable, OSError):  # the next call tries again
            self._make_room()
            needed = self._run("PRAGMA page_count") * self._run("PRAGMA page_size")
            if sum(file.stat().st_size for file in self._files) > needed + SLACK_BYTES:
                self._run("PRAGMA wal_checkpoint(TRUNCATE)")
            if not self._reserve.exists() and self._free_bytes() > 4 * RESERVE_BYTES:
                self._reserve.write_bytes(bytes(RESERVE_BYTES))

    def _exclude_writers(self, connection: sa.Connection) -> None:
        self._make_room()
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _exclude_processes(self, name: str) -> AbstractContextManager[None]:
        return nullcontext()  # the folder's lock keeps them out

    def _explain(self, error: Any) -> TruemapError | None:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                return DiskFull()
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_BUSY | sqlite3.SQLITE_CANTOPEN:
                return Unavailable(f"The database cannot be used: {error}. Check the data folder's disk.")
        return None

    def _make_room(self) -> None:
        if self._free_bytes() < RESERVE_BYTES:
            self._reserve.unlink(missing_ok=True)

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._reserve.parent).free

    def _run(self, *statements: str) -> Any:
        """Outside a transaction. Returns the first value that the last one gives."""
        with self._explaining(), self.engine.connect() as connection:
            *_, result = map(connection.exec_driver_sql, statements)
            return result.scalar() if result.returns_rows else None


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
