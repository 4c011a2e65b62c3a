"""The database connection, which DBOS shares. `sqlite` and `postgres` have what differs between the two."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from truemap.contract.errors import StorageDown, TruemapError, Unavailable

T = TypeVar("T")
PARAMETERS_PER_QUERY = 5000


class Database(ABC):
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._writer = threading.Lock()  # threads queue here, which is quicker than in the database
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._turns_guard = threading.Lock()

    def migrate(self) -> None:
        """Safe when several replicas start at once, since one transaction looks and upgrades."""
        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "truemap.storage:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise Unavailable(f"A newer truemap wrote this database ({error}). Run that one.") from None

    def read(self, query: sa.Executable) -> Sequence[Any]:
        with self.explaining(), self.engine.connect() as connection:
            return connection.execute(query).all()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that no other `writing` can interleave with, on disk once it ends."""
        with self._writer, self.explaining(), self.engine.begin() as connection:
            self._exclude_writers(connection)
            yield connection

    def transaction(self) -> AbstractContextManager[sa.Connection]:
        """Like `writing`, for changes that are right whatever is written beside them."""
        return self.writing()

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """A re-entrant lock among all threads of all processes that use this database."""
        with self._turns_guard:
            turn = self._turns.setdefault(name, _Turn())
        with turn.lock, nullcontext() if turn.depth else self._exclude_processes(name):
            turn.depth += 1
            try:
                yield
            finally:
                turn.depth -= 1

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def insert_new(self, table: sa.Table) -> sa.Insert:
        """An insert that passes over the rows whose keys the table has."""

    @abstractmethod
    def total_bytes(self) -> int: ...

    @abstractmethod
    def shrink(self) -> None:
        """Give the space of deleted rows back."""

    @abstractmethod
    def _exclude_writers(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def _exclude_processes(self, name: str) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _explain(self, error: Any) -> TruemapError | None:
        """The driver's error as users should see it, unless it is a bug of ours."""

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the driver's errors into ours."""
        try:
            yield
        except sa.exc.DBAPIError as error:
            if explained := self._explain(error.orig):
                raise explained from error
            raise
        except sa.exc.TimeoutError as error:
            raise StorageDown("All connections to the database are busy. Try again.") from error


class _Turn:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.depth = 0


def in_batches(values: Sequence[T], size: int = PARAMETERS_PER_QUERY) -> Iterator[Sequence[T]]:
    """Pieces small enough for an SQL `IN`."""
    for start in range(0, len(values), size):
        yield values[start : start + size]


def insert_plain(connection: sa.Connection, table: sa.Table, rows: Iterator[tuple[Any, ...]]) -> None:
    """Rows of text and integers, straight to the driver, which for many is twice as quick."""
    marks = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(table.c))
    statement = f"INSERT INTO {table.name} ({', '.join(table.c.keys())}) VALUES ({marks})"
    while batch := list(islice(rows, PARAMETERS_PER_QUERY)):
        connection.exec_driver_sql(statement, batch)


def storable(text: str) -> bool:
    """Postgres refuses a NUL even in a comparison. No stored text has one, so it matches nothing."""
    return "\0" not in text


def as_bound(cursor: str | None) -> str:
    return (cursor or "").partition("\0")[0]
