"""Adding the rows that a check kept to its catalogue."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import orjson

from truemap.contract.errors import Conflict, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.schema import Schema
from truemap.contract.sets import OnConflict, SetChange
from truemap.storage.jobs import RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.set_records import PendingWrite, StoredSet
from truemap.storage.sets import IdConflict
from truemap.storage.store import Store
from truemap.tables.batches import BatchRecord, fingerprint, is_numbered
from truemap.tables.table import Table, Upload
from truemap.tasks.outputs import ROWS, finished

SURVIVORS = "survivors.json"


class Survivors(Schema):
    """What it takes to add a check's kept rows later. The job keeps its hold on `source` for this."""

    source: Snapshot
    id_prefix: str
    stored_prefix: str
    against: str | None
    against_version: tuple[str, int] | None
    replaces: bool = False
    """Whether a kept row takes the place of the catalogue's row of the same id."""


class CheckedBatch:
    """A check whose kept rows may join its catalogue: all of them, once, and only if that is unchanged."""

    def __init__(self, store: Store, job_id: str, name: str) -> None:
        job = store.jobs.get(job_id)
        if (job.kind, job.status) != ("check", "succeeded"):
            raise Conflict(
                f"from_check needs a check that has succeeded, but this is a {job.kind} job that is "
                f"{job.status}."
            )
        self._result = orjson.loads(store.jobs.output(job_id, RESULT))
        if self._result["threshold"] is None and self._result.get("tolerance") is None:
            raise Conflict(
                "That check had no threshold, so it looked for no duplicates. Check again with one."
            )
        if not self._result.get("comparable", True):
            raise Conflict(
                f"Nothing was added: the batch evidently comes from another model than {quoted(name)}."
            )
        self._store = store
        self._name = name
        self._survivors = Survivors.model_validate_json(store.jobs.output(job_id, SURVIVORS))
        self._idempotency = Idempotency(
            key=f"\x01check {job_id}", fingerprint=""
        )  # no header can have this key
        self.source = self._survivors.source

    def earlier_answer(self) -> SetChange | None:
        """If the rows have been added before."""
        stored = self._store.set_records.find(self._name)
        return self._store.set_records.receipt(stored, self._idempotency) if stored else None

    def kept_rows(self) -> Table:
        """With their ids in the catalogue, and the record of their batch."""
        stored = self._store.set_records.find(self._name)
        _require_as_checked(self._survivors, self._name, stored)
        return _kept_rows(self._store, self._survivors, self._result, stored)

    @contextmanager
    def adding(self, kept: Table) -> Iterator[PendingWrite]:
        with self._store.sets.locked(self._name):
            stored = self._store.set_records.find(self._name)
            _require_as_checked(self._survivors, self._name, stored)
            metric = None if stored else self.source.metric
            upload = Upload(kept, metric=metric, recipe=self.source.recipe, model=self.source.model)
            on_conflict: OnConflict = "replace" if self._survivors.replaces else "error"
            try:
                with self._store.sets.appending(self._name, upload, on_conflict, self._idempotency) as write:
                    yield write
            except IdConflict as conflict:
                raise Conflict(
                    f"Nothing was added: {quoted(self._name)} has another row with the id "
                    f"{quoted(conflict.row_id)}. Check again with an id_prefix that is new for each batch "
                    "or, if such rows are new versions of the catalogue's, with same_id='update'."
                ) from None


def add_survivors(store: Store, name: str, job_id: str) -> SetChange:
    batch = CheckedBatch(store, job_id, name)
    if not batch.source.dim:
        raise Conflict(f"That check's meshes have no vectors yet. Send from_check to /v1/sets/{name}/meshes.")
    with store.collector.holding(batch.source.segments), store.sets.locked(name):
        if answer := batch.earlier_answer():
            return answer
        with batch.adding(batch.kept_rows()) as write:
            return store.set_records.publish(write)


@contextmanager
def surviving_rows(store: Store, job_id: str) -> Iterator[tuple[Snapshot, Callable[[], Iterator[Table]]]]:
    """A check's batch without the rows to drop, with the user's own ids, and how to read it in pieces."""
    finished(store, job_id, "check")
    result = orjson.loads(store.jobs.output(job_id, RESULT))
    if result.get("undecided"):
        raise Conflict(
            f"{len(result['undecided']):,} rows could be leaks or the very items of the catalogue. "
            "Check again, and say which with same_id."
        )
    source = Snapshot.model_validate_json(store.jobs.output(job_id, ROWS))
    if not source.dim:
        raise Conflict("That check's meshes have no vectors. Use its list of rows to keep.")
    dropped = {each["id"].removeprefix(result.get("id_prefix", "")) for each in result["drop"]}

    def read_pieces() -> Iterator[Table]:
        for piece in source.pieces(store.blobs, with_other=True):
            yield piece.take([row for row, row_id in enumerate(piece.ids) if row_id not in dropped])

    with store.collector.holding(source.segments):
        yield source, read_pieces


def _require_as_checked(survivors: Survivors, name: str, stored: StoredSet | None) -> None:
    if survivors.against != name and (survivors.against or (stored and stored.n)):
        raise Conflict(f"That check did not run against {quoted(name)}. Check again with it as 'against'.")
    if survivors.against and survivors.against_version != (stored and stored.version):
        raise Conflict(
            f"The set {quoted(name)} has changed since the check, so nothing was added. Check again."
        )


def _kept_rows(store: Store, survivors: Survivors, result: dict[str, Any], stored: StoredSet | None) -> Table:
    """The rows to add, with their ids in the catalogue and the record of their batch."""
    batch = survivors.source.load(store.blobs, with_other=True)

    def rows(ids: list[str]) -> Table:
        return batch.select([row_id.removeprefix(survivors.id_prefix) for row_id in ids], "The batch")

    kept = rows(result["keep"])
    numbered = is_numbered(batch)
    whole = fingerprint(batch, with_ids=not numbered)
    left = (
        fingerprint(rows(result["keep"] + result["already_present"]), not numbered)
        if result["drop"]
        else whole
    )
    prefix = survivors.stored_prefix
    may_collide = prefix and numbered and not survivors.replaces
    if stored and may_collide and store.set_records.locate(stored, kept.prefixed(prefix).ids):
        prefix += f"{whole[:12]}/"  # another batch's rows have these numbers under this prefix
    return replace(kept.prefixed(prefix), added_by=[str(BatchRecord(whole, left, prefix))] * len(kept))
