"""Writes that must not lose a setting, a file, or half of themselves."""

import json
import math
from dataclasses import replace

import pytest

from tests.storage.rows import add_job, rows
from truemap.contract.errors import DiskFull
from truemap.contract.meshes import Recipe
from truemap.storage.jobs import RESULT
from truemap.tasks.survivors import SURVIVORS, Survivors, add_survivors


def mesh_rows(store, owner):
    upload = rows({"a.off": 1})
    table = replace(upload.table, sources=[store.meshes.keep("a.off", b"OFF", owner)])
    return replace(upload, table=table, recipe=Recipe.of("facebook/dinov2-small", "canonical"))


def test_replacing_a_set_keeps_its_metric_and_its_model_unless_others_are_given(store):
    store.sets.put("s", replace(rows({"a": 1}), metric="cosine", model="e5"))
    replaced = store.sets.put("s", rows({"b": 2}))
    assert (replaced.metric, replaced.model) == ("cosine", "e5")
    replaced = store.sets.put("s", replace(rows({"b": 2}), metric="euclidean", model="bge"))
    assert (replaced.metric, replaced.model) == ("euclidean", "bge")


def test_a_sweep_moves_an_unknown_blob_aside(store):
    store.blobs.put("segments/unknown", b"somebody's vectors")
    store.collector.sweep(before=math.inf)
    assert not store.blobs.listing()
    assert (
        store.blobs.get(f"{'' if store.registry else '../'}orphans/segments/unknown") == b"somebody's vectors"
    )


def test_a_mesh_jobs_rows_and_its_end_are_one_transaction(store):
    job_id = add_job(store, "mesh")
    upload = mesh_rows(store, job_id)

    def finish(fail):
        with store.sets.appending_meshes("s", upload, [], "error") as (write, _):

            def record(connection):
                released = write.record(connection)
                if fail:
                    raise DiskFull
                return released

            store.jobs.succeed(job_id, {RESULT: b"{}"}, write=record)

    with pytest.raises(DiskFull):
        finish(fail=True)
    assert (store.set_records.find("s"), store.jobs.get(job_id).status) == (None, "queued")
    finish(fail=False)
    assert (store.set_records.get("s").n, store.jobs.get(job_id).status) == (1, "succeeded")


def test_survivors_keep_their_mesh_files_though_the_check_is_deleted_meanwhile(store, monkeypatch):
    job_id = add_job(store, kind="check")
    upload = mesh_rows(store, job_id)
    store.sets.put("staged", upload)
    source = store.set_records.pin("staged", job_id)
    survivors = Survivors(source=source, id_prefix="", stored_prefix="", against="s", against_version=None)
    result = {"threshold": {"min_similarity": 1}, "keep": ["a.off"], "drop": [], "already_present": []}
    outputs = {RESULT: json.dumps(result).encode(), SURVIVORS: survivors.model_dump_json().encode()}
    store.jobs.succeed(job_id, outputs, keep=source.segments)
    store.sets.delete("staged")
    append = store.sets.appending

    def append_after_the_deletion(*arguments):
        store.jobs.delete(job_id)
        return append(*arguments)

    monkeypatch.setattr(store.sets, "appending", append_after_the_deletion)
    assert add_survivors(store, "s", job_id).added == 1
    assert store.blobs.get(upload.table.sources[0]) == b"OFF"
