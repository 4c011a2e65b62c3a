"""Who keeps which blob alive.

A blob is written first and published by the transaction that holds it, so a crash leaves at worst a blob that
nothing holds. A job holds the segments that it reads, so no later write to the set changes its answer.

A blob that others may be letting go of is taken hold of in `Database.writing`, which keeps the collector out.
"""

import logging
import math
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from truemap.contract.errors import DiskFull, Unavailable
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, in_batches
from truemap.storage.job_ids import made_since
from truemap.storage.schema import holds, jobs, sets

BLOBS_PER_DELETION = 1000

log = logging.getLogger(__name__)


def hold(connection: sa.Connection, owner: str, keys: Iterable[str]) -> None:
    for batch in in_batches(list(set(keys))):
        held = connection.scalars(
            sa.select(holds.c.key).where(holds.c.owner == owner, holds.c.key.in_(batch))
        )
        if new := set(batch) - set(held):
            connection.execute(holds.insert(), [{"owner": owner, "key": key} for key in new])


def share(connection: sa.Connection, owner: str, keys: Sequence[str]) -> bool:
    """Hold what somebody else holds. False, with nothing held, if one of them has been let go of."""
    if all_held := not _unheld(connection, keys):
        hold(connection, owner, keys)
    return all_held


def is_held(connection: sa.Connection, key: str) -> bool:
    return not _unheld(connection, [key])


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
        """What cannot be deleted now is left to a sweep, since the write that let go of it has succeeded."""
        try:
            while keys:
                keys = [key for batch in in_batches(keys, BLOBS_PER_DELETION) for key in self._delete(batch)]
        except (Unavailable, DiskFull) as error:
            log.warning("Some unused blobs are left for the next sweep: %s", error)

    def abandon(self, owner: str) -> None:
        with self._database.transaction() as connection:
            released = release(connection, owner)
        self.collect(released)

    def sweep(self, before: float = math.inf) -> None:
        """Clear up after crashes. What began after the time `before` may be a write under way, and stays."""
        strays = sa.except_(
            sa.select(holds.c.owner),
            sa.select(sets.c.id),
            sa.select(jobs.c.id).where(jobs.c.status.not_in(["failed", "cancelled"])),
            sa.select(holds.c.key),
        )
        for (owner,) in self._database.read(strays):
            if not made_since(owner, before):
                self.abandon(owner)
        old = {key for key, written in self._blobs.listing().items() if written < before}
        self.collect(list(old.difference(key for (key,) in self._database.read(sa.select(holds.c.key)))))

    def _delete(self, keys: Sequence[str]) -> list[str]:
        """Returns what the deleted blobs held in their turn."""
        with self._database.writing() as connection:  # nobody takes hold between the look and the deletion
            if not (loose := _unheld(connection, keys)):
                return []
            self._blobs.delete(loose)
            theirs = holds.delete().where(holds.c.owner.in_(loose)).returning(holds.c.key)
            return list(connection.scalars(theirs))


def _unheld(connection: sa.Connection, keys: Sequence[str]) -> list[str]:
    queries = (sa.select(holds.c.key).where(holds.c.key.in_(batch)) for batch in in_batches(keys))
    return list(set(keys).difference(*map(connection.scalars, queries)))
