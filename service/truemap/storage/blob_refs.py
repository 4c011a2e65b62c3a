"""Who keeps which blob alive.

A blob is written first and published by the transaction that holds it, so a crash leaves at worst a blob that
nothing holds. A job holds the segments that it reads, so no later write to the set changes its answer.

A blob that others may be letting go of is taken hold of in `Database.writing`, which keeps the collector out.
"""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from truemap.contract.errors import DiskFull, NotFound, Unavailable
from truemap.storage.blobs import ORPHANS, PARTIAL, Blobs
from truemap.storage.database import Database, in_batches
from truemap.storage.job_ids import made_since, new_job_id
from truemap.storage.schema import blob_refs, jobs, sets

BLOBS_PER_DELETION = 1000
ORPHANS_EXPLAINED = (
    " These are files that the database does not know. A crash leaves a few, which you may delete. If sets or"
    " jobs are missing, the database is older than the files: stop, and restore both from one backup."
)

log = logging.getLogger(__name__)


def hold(connection: sa.Connection, owner: str, keys: Iterable[str]) -> None:
    for batch in in_batches(list(set(keys))):
        held = connection.scalars(
            sa.select(blob_refs.c.key).where(blob_refs.c.owner == owner, blob_refs.c.key.in_(batch))
        )
        if new := set(batch) - set(held):
            connection.execute(blob_refs.insert(), [{"owner": owner, "key": key} for key in new])


def share(connection: sa.Connection, owner: str, keys: Sequence[str]) -> bool:
    """Hold what somebody else holds. False, with nothing held, if one of them has been let go of."""
    if all_held := not _unheld(connection, keys):
        hold(connection, owner, keys)
    return all_held


def is_held(connection: sa.Connection, key: str) -> bool:
    return not _unheld(connection, [key])


def release(connection: sa.Connection, owner: str, keys: Sequence[str] | None = None) -> list[str]:
    """Let go of `keys`, or of everything. `collect` what this returns once the transaction has ended."""
    query = blob_refs.delete().where(blob_refs.c.owner == owner).returning(blob_refs.c.key)
    queries = (
        [query] if keys is None else [query.where(blob_refs.c.key.in_(batch)) for batch in in_batches(keys)]
    )
    return [key for each in queries for key in connection.scalars(each)]


class Collector:
    """Deletes the blobs that nothing holds."""

    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._database = database
        self._blobs = blobs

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

    def take_hold(self, owner: str, keys: Sequence[str]) -> None:
        """Of blobs that a finished job keeps."""
        with self._database.writing() as connection:
            if not share(connection, owner, keys):
                raise NotFound("The job has just been deleted.")

    @contextmanager
    def holding(self, keys: Sequence[str]) -> Iterator[None]:
        """Keep a finished job's blobs, and what they hold in their turn, even if the job is deleted."""
        with self.temporary_owner() as owner:
            self.take_hold(owner, keys)
            yield

    @contextmanager
    def temporary_owner(self) -> Iterator[str]:
        """An owner that lets go of everything when the block ends."""
        owner = new_job_id()
        try:
            yield owner
        finally:
            with suppress(Unavailable, DiskFull):  # a sweep finds what this leaves
                self.abandon(owner)

    def sweep(self, before: float = math.inf) -> None:
        """Clear up after crashes. What began after the time `before` may be a write under way, and stays.

        A blob that nothing holds may as well be somebody's only copy beside a database that is out of date,
        as after a partial restore. The two cannot be told apart, so whole blobs are moved and never deleted.
        """
        while gone := self._vanished_owners(before):
            with self._database.transaction() as connection:
                for owner in gone:
                    release(connection, owner)
        old = {key for key, written in self._blobs.listing().items() if written < before}
        held = {key for (key,) in self._database.read(sa.select(blob_refs.c.key))}
        partial = [key for key in old if f"/{PARTIAL}" in key]
        self._blobs.delete(partial)
        orphans = list(old.difference(held, partial))
        moved = sum(self._set_aside(batch) for batch in in_batches(orphans, BLOBS_PER_DELETION))
        log.log(
            logging.WARNING if moved else logging.INFO,
            "Sweep: deleted %d half-written files, and moved %d orphans to '%s/'.%s",
            *(len(partial), moved, ORPHANS, ORPHANS_EXPLAINED if moved else ""),
        )

    def _vanished_owners(self, before: float) -> list[str]:
        owners = sa.except_(
            sa.select(blob_refs.c.owner),
            sa.select(sets.c.id),
            sa.select(jobs.c.id).where(jobs.c.outcome.is_(None) | (jobs.c.outcome == "succeeded")),
            sa.select(blob_refs.c.key),
        )
        return [owner for (owner,) in self._database.read(owners) if not made_since(owner, before)]

    def _set_aside(self, keys: Sequence[str]) -> int:
        with self._database.writing() as connection:  # nobody takes hold between the look and the move
            orphans = _unheld(connection, keys)
            try:
                self._blobs.set_aside(orphans)
            except OSError as error:  # a full disk must not keep the service from starting
                log.warning("Some orphans are left for the next sweep: %s", error)
                return 0
        return len(orphans)

    def _delete(self, keys: Sequence[str]) -> list[str]:
        """Returns what the deleted blobs held in their turn."""
        with self._database.writing() as connection:  # nobody takes hold between the look and the deletion
            if not (loose := _unheld(connection, keys)):
                return []
            self._blobs.delete(loose)
            theirs = blob_refs.delete().where(blob_refs.c.owner.in_(loose)).returning(blob_refs.c.key)
            return list(connection.scalars(theirs))


def _unheld(connection: sa.Connection, keys: Sequence[str]) -> list[str]:
    queries = (sa.select(blob_refs.c.key).where(blob_refs.c.key.in_(batch)) for batch in in_batches(keys))
    return list(set(keys).difference(*map(connection.scalars, queries)))
