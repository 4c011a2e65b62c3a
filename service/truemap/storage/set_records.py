"""The database's record of each set, and the one transaction that publishes a change to it."""

import difflib
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from truemap.contract.errors import DiskFull, InvalidInput, NotFound, Unavailable, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.sets import SetChange, SetInfo, SetPage
from truemap.storage.blob_refs import Collector, hold, release
from truemap.storage.database import Database, as_bound, in_batches, insert_plain, storable
from truemap.storage.schema import receipts, set_rows, sets
from truemap.storage.segments import Draft, Snapshot

COUNTING_ID = re.compile(r"0|[1-9][0-9]{0,17}")


class StoredSet(Snapshot):
    id: str
    """Unlike the name, this is new whenever a set is replaced."""
    name: str
    revision: int
    next_id: int = 0
    """Above every whole number that has been an id here, so that counted ids never collide."""
    updated_at: float = 0.0
    calibrated_similarity: float | None = None

    @property
    def version(self) -> tuple[str, int]:
        return self.id, self.revision

    def require_vectors(self) -> None:
        if not self.dim:
            raise InvalidInput(
                f"The set {quoted(self.name)} has mesh files but no vectors, so it can only be checked, and "
                "without a threshold. Embed the meshes into another set."
            )

    def info(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in SetInfo.model_fields}


@dataclass(frozen=True)
class PendingWrite:
    """A write whose blobs are stored. The transaction that calls `record` publishes it."""

    change: SetChange
    base: StoredSet
    revised: StoredSet | None
    """The set's next revision, or None if the write changes nothing."""
    draft: Draft
    idempotency: Idempotency | None

    def record(self, connection: sa.Connection) -> list[str]:
        """Returns the blobs that it lets go of."""
        released = _record_revision(connection, self.base, self.revised, self.draft) if self.revised else []
        if self.idempotency:
            answer = self.change.model_dump(mode="json")
            connection.execute(
                receipts.insert().values(set_id=self.base.id, answer=answer, **self.idempotency._asdict())
            )
        return released


def pending_revision(
    base: StoredSet, draft: Draft, counts: dict[str, int], idempotency: Idempotency | None = None
) -> PendingWrite:
    """`base` with the draft's changes, as the next revision of its name, in place of any other set."""
    counted = (int(row_id) + 1 for row_id in draft.added if COUNTING_ID.fullmatch(row_id))
    revised = base.model_copy(
        update={
            "revision": base.revision + 1,
            "n": draft.n,
            "segments": draft.segments,
            "other_columns": draft.other_columns,
            "next_id": max(base.next_id, max(counted, default=0)),
            "updated_at": time.time(),
        }
    )
    return PendingWrite(SetChange(**revised.info(), **counts), base, revised, draft, idempotency)


class SetRecords:
    def __init__(self, database: Database, collector: Collector) -> None:
        self._database = database
        self._collector = collector

    def find(self, name: str) -> StoredSet | None:
        found = self._database.read(_named(name))
        return StoredSet(**found[0]._mapping) if found else None

    def get(self, name: str) -> StoredSet:
        if (stored := self.find(name)) is None:
            raise self.no_such_set(name)
        return stored

    def pin(self, name: str, owner: str) -> StoredSet:
        """The set as it is now, kept readable until `owner` lets go."""
        with self._database.writing() as connection:
            if row := connection.execute(_named(name)).first():
                hold(connection, owner, row.segments)
                return StoredSet(**row._asdict())
        raise self.no_such_set(name)

    @contextmanager
    def reading(self, name: str) -> Iterator[StoredSet]:
        """The set as it is now, kept readable for the block."""
        with self._collector.temporary_owner() as owner:
            try:
                stored = self.pin(name, owner)
            except DiskFull:  # reading must still work, though a deletion may now cut it short
                stored = self.get(name)
            yield stored

    def no_such_set(self, name: str) -> NotFound:
        names = {row.name.casefold(): row.name for row in self._database.read(sa.select(sets.c.name))}
        near = [quoted(names[each]) for each in difflib.get_close_matches(name.casefold(), names)]
        advice = f"Did you mean {' or '.join(near)}?" if near else "GET /v1/sets lists those that there are."
        return NotFound(f"There is no set named {quoted(name)}. {advice}")

    def page(self, cursor: str | None, limit: int) -> SetPage:
        rows = self._database.read(
            sets.select().where(sets.c.name > as_bound(cursor)).order_by(sets.c.name).limit(limit + 1)
        )
        found = [SetInfo(**StoredSet(**row._mapping).info()) for row in rows[:limit]]
        return SetPage(sets=found, next_cursor=found[-1].name if len(rows) > limit else None)

    def ids(self, name: str) -> list[str]:
        return [
            row.id
            for row in self._database.read(sa.select(set_rows.c.id).join(sets).where(sets.c.name == name))
        ]

    def locate(self, stored: StoredSet, ids: Sequence[str]) -> dict[int, set[str]]:
        """Those of `ids` that the set has, by segment."""
        found = defaultdict(set)
        for batch in in_batches(list(filter(storable, ids)) if stored.n else []):
            for row in self._database.read(
                set_rows.select().where(set_rows.c.set_id == stored.id, set_rows.c.id.in_(batch))
            ):
                found[row.segment].add(row.id)
        return found

    def receipt(self, stored: StoredSet, idempotency: Idempotency) -> SetChange | None:
        found = self._database.read(
            receipts.select().where(receipts.c.set_id == stored.id, receipts.c.key == idempotency.key)
        )
        if not found:
            return None
        idempotency.require_same(found[0].fingerprint)
        return SetChange(**found[0].answer)

    def publish(self, write: PendingWrite) -> SetChange:
        with self._database.transaction() as connection:
            released = write.record(connection)
        self._collector.collect(released)
        replaces_a_set = write.base.revision and not write.base.segments
        if write.draft.removed or replaces_a_set:
            self._database.shrink()
        return write.change

    def discard(self, draft: Draft) -> None:
        self._collector.collect(list(draft.written))

    def drop(self, name: str) -> None:
        with self._database.transaction() as connection:
            released = _drop(connection, name)
        self._collector.collect(released)
        self._database.shrink()


def record_calibration(connection: sa.Connection, stored: StoredSet, min_similarity: float) -> list[str]:
    """This changes no row, so it makes no revision. A set that was replaced since does not get it."""
    connection.execute(
        sets.update().where(sets.c.id == stored.id).values(calibrated_similarity=min_similarity)
    )
    return []


def _record_revision(
    connection: sa.Connection, base: StoredSet, revised: StoredSet, draft: Draft
) -> list[str]:
    _require_revision(connection, base)
    released = []
    update = sets.update().where(sets.c.id == revised.id).values(revised.model_dump())
    if not connection.execute(update).rowcount:
        released += _drop(connection, revised.name)
        connection.execute(sets.insert().values(revised.model_dump()))
    for batch in in_batches(draft.removed):
        connection.execute(set_rows.delete().where(set_rows.c.set_id == revised.id, set_rows.c.id.in_(batch)))
    insert_plain(connection, set_rows, ((revised.id, *place) for place in draft.added.items()))
    for key, sources in draft.written.items():
        hold(connection, key, sources)
    hold(connection, revised.id, draft.written)
    superseded = {*base.segments, *draft.written} - set(draft.segments)
    return released + release(connection, revised.id, list(superseded))


def _require_revision(connection: sa.Connection, base: StoredSet) -> None:
    """A writer that lost its connection to Postgres lost the set's lock with it, and may not know."""
    current = sa.select(sets.c.revision).where(sets.c.name == base.name).with_for_update()
    if (connection.scalar(current) or 0) != base.revision:
        raise Unavailable(f"The set {quoted(base.name)} changed during this write. Send it again.")


def _drop(connection: sa.Connection, name: str) -> list[str]:
    set_id = connection.scalar(sets.delete().where(sets.c.name == name).returning(sets.c.id))
    return release(connection, set_id) if set_id else []


def _named(name: str) -> sa.Select[Any]:
    return sets.select().where(sets.c.name == name)
