"""Gathering what a job will read, so that nothing that happens later changes its answer."""

import hashlib
from contextlib import suppress
from typing import IO

from truemap.contract.errors import DiskFull, Unavailable
from truemap.storage.blob_refs import hold
from truemap.storage.blobs import new_key
from truemap.storage.job_ids import new_job_id
from truemap.storage.segments import Snapshot
from truemap.storage.set_records import StoredSet
from truemap.storage.store import Store
from truemap.tables.bundle import pack_table
from truemap.tables.table import Upload


class Inputs:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.job_id = new_job_id()
        self.keys: list[str] = []

    def pin(self, name: str, needs_vectors: bool = True) -> StoredSet:
        stored = self.store.set_records.pin(name, self.job_id)
        if needs_vectors:
            stored.require_vectors()
        return stored

    def hold(self, keys: list[str]) -> None:
        """Take hold of blobs that a finished job keeps."""
        self.store.collector.take_hold(self.job_id, keys)

    def add_file(self, data: IO[bytes]) -> str:
        """For a file that the job keeps only until it ends."""
        self.keys.append(new_key("uploads"))
        self.store.blobs.put(self.keys[-1], data)
        return self.keys[-1]

    def add_rows(self, upload: Upload) -> Snapshot:
        table = upload.table
        metric = upload.metric_or_default
        table.check_metric(metric)
        segments = [self._add_shared(pack_table(table))]
        return Snapshot(
            metric=metric,
            recipe=upload.recipe,
            model=upload.model,
            columns=upload.columns,
            other_columns=table.other_names,
            n=len(table),
            dim=table.dim,
            segments=segments,
        )

    def add_source(self, source: str | Upload, needs_vectors: bool = True) -> Snapshot:
        return self.pin(source, needs_vectors) if isinstance(source, str) else self.add_rows(source)

    def discard(self) -> None:
        """For a job that was not accepted. One whose acceptance went unconfirmed keeps its inputs."""
        with suppress(Unavailable, DiskFull):  # a sweep finds what this leaves
            self.store.jobs.release_if_stopped(self.job_id)
            self.store.collector.collect(self.keys)

    def _add_shared(self, chunks: list[bytes]) -> str:
        """The key is the content's hash, so jobs with equal rows keep one blob between them."""
        digest = hashlib.sha256()
        for chunk in chunks:
            digest.update(chunk)
        key = f"uploads/{digest.hexdigest()}"
        with self.store.database.writing() as connection:  # first, as another job may be letting go of it
            hold(connection, self.job_id, [key])
        self.store.blobs.put(key, chunks)  # even if it is there, since that copy may be damaged
        return key
