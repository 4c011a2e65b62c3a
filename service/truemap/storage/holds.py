"""Who keeps which blob alive.

A blob is written first and published by the transaction that holds it, so a crash leaves at worst a blob that
nothing holds. A job holds the segments that it reads, so no later write to the set changes its answer.
"""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, in_batches
from truemap.storage.schema import holds, jobs, sets


def hold(connection: sa.Connection, owner: str, keys: Iterable[str]) -> None:
    for batch in in_batches(list(set(keys))):
        held = connection.scalars(
            sa.select(holds.c.key).where(holds.c.owner == owner, holds.c.key.in_(batch))
        )
        if new := set(batch) - set(held):
            connection.execute(holds.insert(), [{"owner": owner, "key": key} for key in new])


def release(connection: sa.Connection, owner: str, keys: Sequence[str] | None = None) -> list[str]:
    """Let go of `keys`, or of everything. `collect` what this returns once the transaction has ended."""
    query = holds.delete().where(holds.c.owner == owner).returning(holds.c.key)
    queries = [query] if keys is None else [query.where(holds.c.key.in_(batch)) for batch in in_batches(keys)]
    return [key for each in queries for key in connection.scalars(each)]


class Collector:
    """Deletes the blobs that nothing holds."""

    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._database, self._blobs = database, blobs

    def collect(self, keys: Sequence[str]) -> None:
        while keys:
            # Within a transaction, so that nobody takes hold between the look and the deletion.
            with self._database.writing() as connection:
                loose = set(keys)
                for batch in in_batches(keys):
                    loose -= set(connection.scalars(sa.select(holds.c.key).where(holds.c.key.in_(batch))))
                for key in loose:
                    self._blobs.delete(key)
                keys = [held for key in loose for held in release(connection, key)]

    def abandon(self, owner: str) -> None:
        with self._database.writing() as connection:
            released = release(connection, owner)
        self.collect(released)

    def sweep(self) -> None:
        """Clear up after a crash. Nothing else may be writing."""
        living = sa.union(sa.select(sets.c.id), sa.select(jobs.c.id), sa.select(holds.c.key))
        with self._database.writing() as connection:
            connection.execute(holds.delete().where(holds.c.owner.not_in(living)))
        self.collect(self._blobs.keys())
