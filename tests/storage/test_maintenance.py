import threading
from datetime import timedelta

import sqlalchemy as sa

from tests.service import until
from truemap.jobs import maintenance
from truemap.jobs import queues as queues_module
from truemap.jobs.attempt import JobContext
from truemap.jobs.queues import Queues
from truemap.settings import Settings
from truemap.storage.job_ids import new_job_id
from truemap.storage.jobs import JobOrder


def n_workflows(store):
    records = sa.table("workflow_status", schema="dbos" if store.registry else None)
    return store.database.read(sa.select(sa.func.count()).select_from(records))[0][0]


def test_clearing_up_ends_a_lost_job_and_leaves_no_record_or_leftover(store, monkeypatch):
    monkeypatch.setattr(queues_module, "KEPT_AFTER_ENDING", timedelta())
    monkeypatch.setattr(maintenance, "MAX_WRITE_SECONDS", -60)
    store.blobs.put("segments/never-published", b"x")
    queues, job = Queues(store.database, "test", ["quick"]), JobOrder(new_job_id(), "report", "quick", "{}")
    queues.open(run_job=lambda job_id: None, run_chunk=str)  # it returns without ending the job
    try:
        store.jobs.create(job, [], None, 1, lambda connection: queues.add_job(connection, "quick", job.id))
        chores = maintenance.Maintenance(JobContext(store, None, queues, threading.Event()), Settings())
        until(lambda: store.jobs.get(job.id).status == "failed", seconds=30)
        until(lambda: chores.clear_up() or n_workflows(store) == 0, seconds=30)
    finally:
        queues.close(0)
    assert "lost track" in store.jobs.get(job.id).error.detail
    assert bool(store.blobs.listing()) == (not store.registry), "only a cluster sweeps while it runs"
