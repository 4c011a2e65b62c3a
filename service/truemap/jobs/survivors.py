"""Adding the rows that a check kept to its catalogue."""

from dataclasses import replace
from typing import Any

import orjson

from truemap.contract.errors import Conflict, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.schema import Schema
from truemap.contract.sets import SetChange
from truemap.storage.catalog import StoredSet
from truemap.storage.jobs import RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.sets import IdConflict
from truemap.storage.store import Store
from truemap.tables.batches import BatchRecord, fingerprint, is_numbered
from truemap.tables.table import Table, Upload

SURVIVORS = "survivors.json"


class Survivors(Schema):
    """What it takes to add a check's kept rows later. The job keeps its hold on `source` for this."""

    source: Snapshot
    id_prefix: str
    stored_prefix: str
    against: str | None
    against_version: tuple[str, int] | None


def add_survivors(store: Store, name: str, job_id: str) -> SetChange:
    """Add a check's kept rows to its catalogue: all of them, once, and only if it has not changed since."""
    job = store.jobs.get(job_id)
    if (job.kind, job.status) != ("check", "succeeded"):
        raise Conflict(
            f"from_check needs a check that has succeeded, but this is a {job.kind} job that is {job.status}."
        )
    result = orjson.loads(store.jobs.output(job_id, RESULT))
    if result["threshold"] is None:
        raise Conflict("That check had no threshold, so its rows were not screened. Check again with one.")
    if not result.get("comparable", True):
        raise Conflict(
            f"Nothing was added: the batch evidently comes from another model than {quoted(name)}."
        )
    survivors = Survivors.model_validate_json(store.jobs.output(job_id, SURVIVORS))
    once = Idempotency(key=f"\x01check {job_id}", fingerprint="")  # no header can have this key
    with store.collector.holding(survivors.source.segments), store.sets.locked(name):
        stored = store.catalog.find(name)
        if stored and (answer := store.catalog.receipt(stored, once)):
            return answer
        _require_as_checked(survivors, name, stored)
        source = survivors.source
        kept = _kept_rows(store, survivors, result, stored)
        upload = Upload(
            kept, metric=None if stored else source.metric, recipe=source.recipe, model=source.model
        )
        try:
            return store.sets.append(name, upload, "error", once)
        except IdConflict as conflict:
            raise Conflict(
                f"Nothing was added: {quoted(name)} has another row with the id {quoted(conflict.row_id)}. "
                "Check again with an id_prefix that is new for each batch."
            ) from None


def _require_as_checked(survivors: Survivors, name: str, stored: StoredSet | None) -> None:
    if survivors.against != name and (survivors.against or (stored and stored.n)):
        raise Conflict(f"That check did not run against {quoted(name)}. Check again with it as 'against'.")
    if survivors.against and survivors.against_version != (stored and stored.version):
        raise Conflict(
            f"The set {quoted(name)} has changed since the check, so nothing was added. Check again."
        )


def _kept_rows(store: Store, survivors: Survivors, result: dict[str, Any], stored: StoredSet | None) -> Table:
    """The rows to add, with their ids in the catalogue and the record of their batch."""
    batch = survivors.source.load(store.blobs)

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
    if stored and prefix and numbered and store.catalog.locate(stored, kept.prefixed(prefix).ids):
        prefix += f"{whole[:12]}/"  # another batch's rows have these numbers under this prefix
    return replace(kept.prefixed(prefix), added_by=[str(BatchRecord(whole, left, prefix))] * len(kept))
