"""What holds on both backends."""

import io
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.storage.rows import add_job, queues_of, rows
from truemap.contract.errors import Conflict, NotFound, Problem, QueueFull, Unavailable
from truemap.contract.meshes import Recipe, RenderTarget
from truemap.jobs.inputs import Inputs
from truemap.jobs.queues import Suspended
from truemap.storage import segments
from truemap.storage.job_ids import new_job_id
from truemap.storage.schema import metadata
from truemap.storage.set_records import pending_revision
from truemap.tables.validation import upload_of


def test_the_migrations_make_the_schema(store):
    with store.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_random_writes_behave_like_a_dict_and_leave_nothing_behind(store, rng, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_BYTES", 300)
    monkeypatch.setattr(segments, "SMALL_SEGMENT_BYTES", 700)
    expected = {"first": 0}
    store.sets.put("s", rows(expected))
    for action in rng.choice(["put", "append", "replace", "delete"], 100, p=[0.05, 0.3, 0.35, 0.3]):
        sent = {f"id {key}": int(rng.integers(2)) for key in rng.integers(0, 40, rng.integers(1, 12))}
        if action == "put":
            expected = sent
            store.sets.put("s", rows(sent))
        elif action == "delete":
            expected = {key: value for key, value in expected.items() if key not in sent}
            store.sets.delete_rows("s", list(sent))
        elif action == "append" and any(expected.get(key, value) != value for key, value in sent.items()):
            with pytest.raises(Conflict):
                store.sets.append("s", rows(sent), "error")
        else:
            expected |= sent
            store.sets.append("s", rows(sent), "replace" if action == "replace" else "error")
        stored, table = store.sets.read("s")
        assert list(zip(table.ids, table.vectors[:, 0], strict=True)) == list(expected.items())
        assert (stored.n, sorted(store.blobs.listing())) == (len(expected), sorted(stored.segments))
    store.sets.delete("s")
    assert not store.blobs.listing()


def test_an_append_rewrites_no_full_segment(store, rng):
    store.sets.put("s", upload_of(rng.standard_normal((6000, 512))))
    before = store.set_records.get("s").segments
    store.sets.append("s", upload_of(rng.standard_normal((5, 512))), "error")
    assert len(before) == 2
    assert store.set_records.get("s").segments[:2] == before


def test_concurrent_appends_lose_no_rows(stores):
    def append(value):
        for _ in range(10):
            stores[value % 2].sets.append("s", upload_of([[value]]), "error")

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(append, range(8)))
    _, table = stores[0].sets.read("s")
    assert table.ids == [str(row) for row in range(80)]
    assert np.bincount(table.vectors[:, 0].astype(int)).tolist() == [10] * 8


def test_a_pinned_set_outlives_its_deletion(store):
    store.sets.put("s", rows({"a": 1}))
    pinned = store.set_records.pin("s", "some job")
    store.sets.delete("s")
    assert pinned.load(store.blobs).ids == ["a"]
    store.collector.abandon("some job")
    assert not store.blobs.listing()


def test_what_is_pinned_is_readable_however_it_races_with_a_writer(stores):
    writer, reader = stores
    writer.sets.put("s", rows({"a": 0}))
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(lambda: [writer.sets.put("s", rows({"a": value})) for value in range(1, 25)])
        while not writing.done():
            pinned = reader.set_records.pin("s", "some job")
            assert pinned.load(reader.blobs).vectors[0, 0] == pinned.revision - 1
            reader.collector.abandon("some job")
        writing.result()
    assert list(writer.blobs.listing()) == writer.set_records.get("s").segments


def test_a_new_job_takes_hold_of_what_an_old_one_keeps_only_while_that_lasts(stores):
    here, there = stores
    here.blobs.put("uploads/rows", b"x")
    old, new = add_job(here, inputs=["uploads/rows"]), Inputs(there)
    here.jobs.succeed(old, {}, keep=["uploads/rows"])
    new.hold(["uploads/rows"])
    here.jobs.delete(old)
    assert here.blobs.get("uploads/rows") == b"x"
    new.discard()
    with pytest.raises(NotFound):
        new.hold(["uploads/rows"])


def test_a_writer_that_lost_the_lock_overwrites_nothing(store):
    store.sets.put("s", rows({"a": 1}))
    stale = store.set_records.get("s")
    store.sets.append("s", rows({"b": 2}), "error")
    with pytest.raises(Unavailable, match="changed during this write"):
        store.set_records.publish(pending_revision(stale, segments.Draft(store.blobs, stale), {}))
    assert store.sets.read("s")[1].ids == ["a", "b"]


def test_a_sweep_takes_what_a_crash_left_but_no_write_under_way(store):
    store.sets.put("kept", rows({"a": 1}))
    store.blobs.put("segments/never-published", b"x")
    store.meshes.keep("a.off", b"OFF", owner=new_job_id())  # a job that was never recorded
    store.blobs.put("uploads/wanted", b"x")
    add_job(store, inputs=["uploads/wanted"])
    everything = store.blobs.listing()
    store.collector.sweep(before=time.time() - 60)
    assert store.blobs.listing() == everything
    store.collector.sweep(before=time.time() + 60)
    assert set(store.blobs.listing()) == {*store.set_records.get("kept").segments, "uploads/wanted"}


def test_blobs_can_be_sought_in_and_handed_to_another_process(store, rng):
    content = rng.bytes(6 * 2**20)  # over S3's size for one part
    file = io.BytesIO(content)
    file.seek(5)
    store.blobs.put("uploads/large", file)
    blobs = pickle.loads(pickle.dumps(store.blobs))
    with blobs.open("uploads/large") as opened:
        opened.seek(-10, io.SEEK_END)
        assert opened.read() == content[-10:]
    assert (blobs.get("uploads/large"), blobs.size("uploads/large")) == (content, len(content))
    with pytest.raises(FileNotFoundError):
        blobs.get("uploads/absent")


def test_pages_go_by_code_point_and_a_nul_matches_nothing(store):
    names = ["B", "Z", "_", "a", "a b", "a-b", "ab", "é"]
    for name in names:
        store.sets.put(name, rows({"a": 1}))
    assert [each.name for each in store.set_records.page(None, 100).sets] == names
    assert [each.name for each in store.set_records.page("a\0z", 2).sets] == ["a b", "a-b"]
    assert store.sets.delete_rows("a", ["a\0"]).n == 1
    queues_of(store)
    assert store.jobs.page(None, "\0", 1).jobs == []
    for read in (store.jobs.get, store.jobs.cancel, lambda job_id: store.jobs.output(job_id, "result.json")):
        with pytest.raises(NotFound):
            read("a\0")


def test_the_first_vector_of_a_mesh_stays(store):
    recipe, a, b = Recipe.of("facebook/dinov2-small", "upright"), RenderTarget("a"), RenderTarget("b")
    store.meshes.remember({a: np.ones(2)}, recipe)
    store.meshes.remember({a: np.zeros(2), b: np.zeros(2)}, recipe)
    known = store.meshes.vectors([a, b, RenderTarget("c")], recipe)
    assert {subject: vector.tolist() for subject, vector in known.items()} == {a: [1, 1], b: [0, 0]}


def test_each_queue_has_its_own_limit_however_many_ask_at_once(stores):
    def accepted(number):
        try:
            return bool(add_job(stores[number % 2], "long", max_queued=3))
        except QueueFull:
            return False

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(accepted, range(8))) == 3
    add_job(stores[0], "quick", max_queued=3)
    assert stores[0].jobs.count_queued() == {"long": 3, "quick": 1}


@contextmanager
def granting(store):
    """Real queues, which hand each grant of a job to the test and leave the job unfinished."""
    queues = queues_of(store, ["quick"])
    grants = SimpleQueue()

    def run_job(job_id):
        grants.put(store.jobs.granted_to(job_id, "test")[0])
        raise Suspended

    queues.open(run_job, run_chunk=str)
    try:
        yield queues, lambda: grants.get(timeout=30)
    finally:
        queues.close(0)


def test_a_run_that_was_taken_over_can_record_nothing(store):
    store.blobs.put("uploads/input", b"x")
    job_id = add_job(store, inputs=["uploads/input"])
    with granting(store) as (queues, next_grant):
        first = next_grant()
        queues.take_back(["test"])
        second = next_grant()
    assert (first.number, second.number, store.jobs.count_by_status()) == (1, 2, {"running": 1})
    assert not store.jobs.advance(first, "late", 0.5)
    assert not store.jobs.fail(first, Problem.of(500, "late"))
    store.jobs.release_if_stopped(job_id)
    assert (store.jobs.is_current(second), list(store.blobs.listing())) == (True, ["uploads/input"])
    assert store.jobs.granted_to(job_id, "another worker") is None
    store.jobs.cancel(job_id)
    assert (store.jobs.is_current(second), store.jobs.granted_to(job_id, "test")) == (False, None)
    assert store.blobs.listing() == {}


def test_a_job_that_is_put_back_waits_again_and_loses_no_attempt(store):
    job_id = add_job(store)
    with granting(store) as (queues, next_grant):
        first = next_grant()
    queues.put_back(job_id, "quick")
    assert (store.jobs.get(job_id).status, store.jobs.is_current(first)) == ("queued", False)
    with granting(store) as (_, next_grant):
        assert next_grant().number == 1
