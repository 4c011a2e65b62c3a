"""Writing to sets: nothing is overwritten unless asked, and a write happens whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np

from truemap.contract.comparable import require_comparable
from truemap.contract.errors import Conflict, NotFound, quoted
from truemap.contract.jobs import Idempotency
from truemap.contract.meshes import FailedMesh
from truemap.contract.sets import OnConflict, SetChange
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database
from truemap.storage.segments import Draft
from truemap.storage.set_records import PendingWrite, SetRecords, StoredSet, pending_revision
from truemap.tables.table import Table, Upload
from truemap.tables.validation import check_size

CONFLICT = "is already in the set with other content. Use another id, or on_conflict=replace to overwrite it."


class IdConflict(Conflict):
    def __init__(self, row_id: str) -> None:
        super().__init__(f"Nothing was added: the id {quoted(row_id)} {CONFLICT}")
        self.row_id = row_id


class Sets:
    def __init__(self, database: Database, set_records: SetRecords, blobs: Blobs) -> None:
        self._database = database
        self._records = set_records
        self._blobs = blobs

    def read(self, name: str) -> tuple[StoredSet, Table]:
        with self.locked(name):
            stored = self._records.get(name)
            stored.require_vectors()
            return stored, stored.load(self._blobs, with_other=True)

    def read_rows(self, name: str, ids: Sequence[str]) -> tuple[StoredSet, Table]:
        with self.locked(name):
            stored = self._records.get(name)
            places = self._records.locate(stored, ids)
            if missing := set(ids).difference(*places.values()):
                raise NotFound(f"The set {quoted(name)} has no row with the id {quoted(min(missing))}.")
            parts = stored.model_copy(update={"segments": [stored.segments[segment] for segment in places]})
            return stored, parts.load(self._blobs).select(ids, name)

    def put(self, name: str, upload: Upload) -> SetChange:
        with self.locked(name):
            old = self._records.find(name)
            if old:
                model = upload.model or (old.model if old.dim == upload.table.dim else None)
                metric = upload.metric or ("cosine" if upload.recipe else old.metric)
                upload = replace(upload, metric=metric, model=model)
            fresh = _fresh(name, upload, old.revision if old else 0)
            upload.table.check_metric(fresh.metric)
            with self._draft(fresh) as draft:
                draft.extend(upload.table)
                return self._records.publish(pending_revision(fresh, draft, {"added": draft.n}))

    def append(
        self, name: str, upload: Upload, on_conflict: OnConflict, idempotency: Idempotency | None = None
    ) -> SetChange:
        """Add rows, creating the set if need be. A conflict refuses them all."""
        with self.locked(name):
            stored = self._records.find(name)
            if stored and idempotency and (answer := self._records.receipt(stored, idempotency)):
                return answer
            with self.appending(name, upload, on_conflict, idempotency) as write:
                return self._records.publish(write)

    @contextmanager
    def appending(
        self, name: str, upload: Upload, on_conflict: OnConflict, idempotency: Idempotency | None
    ) -> Iterator[PendingWrite]:
        """Draft what `append` would publish."""
        with self.locked(name):
            stored = self._records.find(name) or _fresh(name, upload, 0)
            _require_fit(stored, upload)
            table = upload.numbered_from(stored.next_id)
            table.check_metric(stored.metric)
            with self._draft(stored) as draft:
                counts, conflicts = self._merge(stored, draft, table, on_conflict)
                if conflicts:
                    raise IdConflict(conflicts[0])
                fields = {"failed": _without(stored.failed, table.ids), "model": stored.model or upload.model}
                yield _pending(stored, draft, counts, fields, idempotency)

    @contextmanager
    def appending_meshes(
        self, name: str, upload: Upload, failed: list[FailedMesh], on_conflict: OnConflict
    ) -> Iterator[tuple[PendingWrite, list[FailedMesh]]]:
        """Draft the rows of meshes and the files that gave none, for the job to publish with its end.

        A conflict fails its own file alone. Yields the write and those failures.
        """
        with self.locked(name):
            stored = self._records.find(name) or _fresh(name, upload, 0)
            _require_fit(stored, upload)
            with self._draft(stored) as draft:
                counts, conflicts = self._merge(stored, draft, upload.table, on_conflict)
                refused = [FailedMesh(id=row_id, detail=f"This id {CONFLICT}") for row_id in conflicts]
                earlier = _without(stored.failed, [*upload.table.ids, *(failure.id for failure in failed)])
                yield _pending(stored, draft, counts, {"failed": earlier + failed + refused}), refused

    def delete_rows(self, name: str, ids: Sequence[str]) -> SetChange:
        with self.locked(name):
            stored = self._records.get(name)
            with self._draft(stored) as draft:
                for segment, found in self._records.locate(stored, ids).items():
                    draft.remove(segment, found)
                counts = {"deleted": len(draft.removed)}
                fields = {"failed": _without(stored.failed, ids)}
                return self._records.publish(_pending(stored, draft, counts, fields))

    def forget_failures(self, name: str) -> SetChange:
        with self.locked(name):
            stored = self._records.get(name)
            with self._draft(stored) as draft:
                return self._records.publish(_pending(stored, draft, {}, {"failed": []}))

    def delete(self, name: str) -> None:
        with self.locked(name):
            self._records.drop(self._records.get(name).name)

    def locked(self, name: str) -> AbstractContextManager[None]:
        """Writers of one set take turns, and none removes a segment from under a reader."""
        return self._database.locked(f"set {name}")

    def _merge(
        self, stored: StoredSet, draft: Draft, table: Table, on_conflict: OnConflict
    ) -> tuple[dict[str, int], list[str]]:
        """Draft the rows into the set. Returns the counts, and the ids that were left out as conflicts."""
        places = self._records.locate(stored, table.ids)
        known = set().union(*places.values())
        check_size(stored.n + len(table) - len(known), table.dim)
        positions = table.positions() if known else {}
        differing: list[str] = []
        for segment, ids in places.items():
            sent = table.take(sorted(positions[row_id] for row_id in ids))
            kept = draft.read(segment).select(sent.ids, stored.name)
            changed = sent.take(_differing_rows(sent, kept, is_replacing=on_conflict == "replace"))
            differing += changed.ids
            if changed.ids and on_conflict == "replace":
                draft.overwrite(segment, changed)
        draft.extend(
            table.take([row for row, row_id in enumerate(table.ids) if row_id not in known])
            if known
            else table
        )
        counts = {"added": len(draft.added), "unchanged": len(known) - len(differing)}
        if on_conflict == "replace":
            return {**counts, "replaced": len(differing)}, []
        return counts, differing

    @contextmanager
    def _draft(self, stored: StoredSet) -> Iterator[Draft]:
        draft = Draft(self._blobs, stored)
        try:
            yield draft
        except Exception:
            self._records.discard(draft)
            raise


def _pending(
    stored: StoredSet,
    draft: Draft,
    counts: dict[str, int],
    fields: dict[str, Any],
    idempotency: Idempotency | None = None,
) -> PendingWrite:
    """The draft, with these fields of the set. A write that changes nothing makes no revision."""
    updated = stored.model_copy(update=fields)
    if stored.revision and not draft.written and updated == stored:
        return PendingWrite(SetChange(**stored.info(), **counts), stored, None, draft, idempotency)
    return pending_revision(updated, draft, counts, idempotency)


def _require_fit(stored: StoredSet, upload: Upload) -> None:
    subject = f"The set {quoted(stored.name)}"
    require_comparable((f"{subject} has", stored.kind), ("these vectors have", upload.kind), Conflict)
    if upload.metric not in (None, stored.metric):
        raise Conflict(
            f"{subject} has the metric {stored.metric}, not {upload.metric}. A set keeps one metric."
        )


def _fresh(name: str, upload: Upload, revision: int) -> StoredSet:
    return StoredSet(
        id=uuid4().hex,
        name=name,
        revision=revision,
        n=0,
        dim=upload.table.dim,
        metric=upload.metric_or_default,
        recipe=upload.recipe,
        model=upload.model,
        segments=[],
    )


def _differing_rows(sent: Table, kept: Table, is_replacing: bool) -> list[int]:
    """Another mesh file or other columns make no conflict by themselves, but are worth replacing."""
    differs = (sent.vectors != kept.vectors).any(axis=1)
    differs |= [new != old for new, old in zip(sent.labels, kept.labels, strict=True)]
    if is_replacing or not sent.dim:  # two files can give one vector, as when only their colours differ
        differs |= [new not in (None, old) for new, old in zip(sent.sources, kept.sources, strict=True)]
    for name in sent.other_names if is_replacing else ():
        from truemap.tables.other_columns import texts  # Arrow is slow to import, and most rows need none

        old_texts = texts(kept.other[name]) if name in kept.other_names else [None] * len(kept)
        differs |= [new != old for new, old in zip(texts(sent.other[name]), old_texts, strict=True)]
    return np.flatnonzero(differs).tolist()


def _without(failed: list[FailedMesh], ids: Sequence[str]) -> list[FailedMesh]:
    gone = set(ids) if failed else set()
    return [failure for failure in failed if failure.id not in gone]
