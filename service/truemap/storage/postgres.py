"""Postgres, for any number of replicas and workers."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from truemap.contract.errors import DiskFull, InvalidInput, StorageDown, TruemapError, Unavailable
from truemap.storage.database import Database

# Both ends notice a vanished machine within half a minute, which frees the locks that it held.
CONNECTION = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    "target_session_attrs": "read-write",  # which passes over a primary that has been demoted
}
# Set once connected: startup options would replace the URL's own, and PgBouncer refuses them.
SESSION = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
    " SET idle_in_transaction_session_timeout = '60s'"
)


class Postgres(Database):
    def __init__(self, url: str) -> None:
        try:
            address = sa.make_url(url).set(drivername="postgresql+psycopg")
        except (sa.exc.ArgumentError, ValueError):  # whose text may hold a part of the password
            raise Unavailable("TRUEMAP_DATABASE_URL is not a URL. Percent-encode its password.") from None
        defaults = {name: value for name, value in CONNECTION.items() if name not in address.query}
        options = {"connect_args": defaults, "pool_pre_ping": True}
        super().__init__(sa.create_engine(address, pool_size=5, max_overflow=10, **options))
        # Apart, so that those who hold locks cannot use up the connections that they need to finish.
        self._lockers = sa.create_engine(
            address, pool_size=2, max_overflow=-1, isolation_level="AUTOCOMMIT", **options
        )
        for engine in (self.engine, self._lockers):
            sa.event.listen(engine, "connect", _configure)
            sa.event.listen(engine, "handle_error", _reconnect_if_demoted)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self.explaining(), self.engine.begin() as connection:
            yield connection

    def close(self) -> None:
        super().close()
        self._lockers.dispose()

    def insert_new(self, table: sa.Table) -> sa.Insert:
        return postgresql.insert(table).on_conflict_do_nothing()

    def total_bytes(self) -> int:
        return self.read(sa.select(sa.func.pg_database_size(sa.func.current_database())))[0][0]

    def shrink(self) -> None:
        """Autovacuum does it."""

    def _exclude_writers(self, connection: sa.Connection) -> None:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_lock_id("writers"))))

    @contextmanager
    def _exclude_processes(self, name: str) -> Iterator[None]:
        with self.explaining(), self._lockers.connect() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_lock(_lock_id(name))))
            try:
                yield
            finally:
                try:
                    connection.execute(sa.select(sa.func.pg_advisory_unlock(_lock_id(name))))
                except sa.exc.DBAPIError:
                    connection.invalidate()  # the lock ends with its connection

    def _explain(self, error: Any) -> TruemapError | None:
        match error:
            case psycopg.errors.DiskFull():
                return DiskFull()
            case psycopg.errors.ProgramLimitExceeded():
                return InvalidInput("An id is too long for Postgres to index. Keep ids under 2,600 bytes.")
            case psycopg.OperationalError() | psycopg.errors.ReadOnlySqlTransaction():
                return StorageDown(f"The database cannot be used: {str(error).splitlines()[0]}")
        return None


def _configure(connection: psycopg.Connection, _: object) -> None:
    connection.execute(SESSION)
    connection.commit()


def _reconnect_if_demoted(context: sa.engine.ExceptionContext) -> None:
    """Open connections would stay with a primary that has become read-only. This drops them all."""
    if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
        context.is_disconnect = True


def _lock_id(name: str) -> sa.BindParameter[int]:
    digest = hashlib.blake2b(f"truemap {name}".encode(), digest_size=8).digest()
    return sa.literal(int.from_bytes(digest, signed=True), sa.BigInteger)
