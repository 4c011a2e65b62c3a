"""Jobs that share their rows, and deleting many jobs, on both backends."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.storage.rows import add_job, queues_of, rows
from truemap.contract.jobs import EndedJobs
from truemap.jobs.attempt import JobContext
from truemap.jobs.inputs import Inputs
from truemap.jobs.maintenance import Maintenance
from truemap.settings import Settings
from truemap.storage import jobs as jobs_module
from truemap.storage.jobs import JobOrder
from truemap.storage.schema import jobs

ALL = EndedJobs(older_than_days=0)


def accept(store, queues, value=1):
    """A job with rows of its own, as the runner accepts it."""
    inputs = Inputs(store)
    snapshot = inputs.add_rows(rows({"a": value}))
    order = JobOrder(inputs.job_id, "report", "quick", "{}")
    store.jobs.create(order, [], None, 99, lambda connection: queues.add_job(connection, "quick", order.id))
    return order.id, snapshot


def backdate(store, job_id, **days):
    times = {column: time.time() - 86_400 * ago for column, ago in days.items()}
    with store.database.transaction() as connection:
        connection.execute(jobs.update().where(jobs.c.id == job_id).values(times))


def test_equal_rows_are_stored_once_and_stay_until_their_last_job_goes(stores):
    here, there = stores
    queues = queues_of(here)
    (kept, snapshot), (deleted, _), (cancelled, _) = (accept(store, queues) for store in (here, there, there))
    other, _ = accept(here, queues, value=2)
    assert len(here.blobs.listing()) == 2
    for job_id in (kept, deleted):
        here.jobs.succeed(job_id, {}, keep=snapshot.segments)
    refused, crashed = Inputs(there), Inputs(there)
    for inputs in (refused, crashed):
        inputs.add_rows(rows({"a": 1}))
    refused.discard()
    there.collector.sweep(before=time.time() + 60)
    for job_id in (cancelled, other):
        there.jobs.cancel(job_id)
    there.jobs.delete(deleted)
    assert (list(here.blobs.listing()), snapshot.load(here.blobs).ids) == (snapshot.segments, ["a"])
    assert here.sizes()["uploads"] == here.blobs.size(snapshot.segments[0])
    there.jobs.delete(kept)
    assert not here.blobs.listing()


def test_sending_rows_again_mends_their_damaged_copy(store):
    snapshot = Inputs(store).add_rows(rows({"a": 1}))
    store.blobs.put(snapshot.segments[0], b"cut")
    assert Inputs(store).add_rows(rows({"a": 1})).load(store.blobs).ids == ["a"]


@pytest.mark.parametrize("moment", ["before the write", "after the write"])
def test_rows_that_arrive_while_their_last_job_is_deleted_are_kept(stores, monkeypatch, moment):
    here, there = stores
    old, snapshot = accept(here, queues_of(here))
    here.jobs.succeed(old, {}, keep=snapshot.segments)
    put = here.blobs.put

    def put_and_delete(key, data):
        steps = [lambda: there.jobs.delete(old), lambda: put(key, data)]
        for step in steps if moment == "before the write" else reversed(steps):
            step()

    monkeypatch.setattr(here.blobs, "put", put_and_delete)
    assert Inputs(here).add_rows(rows({"a": 1})).load(here.blobs).ids == ["a"]


def test_a_jobs_rows_are_readable_however_it_races_with_deletions(stores):
    queues = queues_of(stores[0])

    def run_and_delete(store):
        n_deleted = 0
        for _ in range(5):
            job_id, snapshot = accept(store, queues)
            assert snapshot.load(store.blobs).ids == ["a"]
            store.jobs.succeed(job_id, {"result.json": b"{}"}, keep=snapshot.segments)
            n_deleted += store.jobs.delete_ended(ALL)
        return n_deleted

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(run_and_delete, stores * 2)) == 20
    assert not stores[0].blobs.listing()


def test_jobs_are_deleted_by_their_end_their_status_and_their_kind(store, monkeypatch):
    monkeypatch.setattr(jobs_module, "JOBS_PER_DELETION", 1)
    store.sets.put("s", rows({"a": 1}))
    queued, fresh, old, cancelled = (add_job(store) for _ in range(4))
    check = add_job(store, kind="check")
    for job_id in (fresh, old, check):
        store.jobs.succeed(job_id, {"result.json": b"{}"}, keep=store.set_records.pin("s", job_id).segments)
    store.jobs.cancel(cancelled)
    for job_id in (queued, fresh):
        backdate(store, job_id, created_at=9)
    for job_id in (old, cancelled, check):
        backdate(store, job_id, ended_at=3)

    def left():
        return {job.id for job in store.jobs.page(None, None, 99).jobs}

    assert store.jobs.delete_ended(EndedJobs(older_than_days=4)) == 0
    assert store.jobs.delete_ended(EndedJobs(older_than_days=2, status="succeeded", kind="check")) == 1
    assert left() == {queued, fresh, old, cancelled}
    context = JobContext(store, None, None, threading.Event())
    Maintenance(context, Settings()).expire_jobs()
    assert len(left()) == 4, "by default nothing expires"
    Maintenance(context, Settings(keep_jobs_days=2)).expire_jobs()
    assert left() == {queued, fresh}
    assert (store.jobs.delete_ended(ALL), left()) == (1, {queued})
    assert list(store.blobs.listing()) == store.sets.read("s")[0].segments
