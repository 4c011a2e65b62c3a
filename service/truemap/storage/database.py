"""The database connection, which DBOS shares."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

T = TypeVar("T")
PARAMETERS_PER_QUERY = 5000


class Database:
    def __init__(self, path: Path) -> None:
        url = sa.URL.create("sqlite", database=str(path))
        self.engine = sa.create_engine(
            url, max_overflow=-1, connect_args={"timeout": 60, "isolation_level": "IMMEDIATE"}
        )
        sa.event.listen(self.engine, "connect", _configure)
        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "truemap.storage:migrations")
            command.upgrade(config, "head")

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that no other writer can interleave with, on disk once it ends."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def read(self, query: sa.Executable) -> Sequence[Any]:
        with self.engine.connect() as connection:
            return connection.execute(query).all()


def in_batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces small enough for an SQL `IN`."""
    for start in range(0, len(values), PARAMETERS_PER_QUERY):
        yield values[start : start + PARAMETERS_PER_QUERY]


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
