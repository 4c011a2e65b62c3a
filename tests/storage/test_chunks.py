import threading
from types import SimpleNamespace

import sqlalchemy as sa
from pydantic import TypeAdapter

from tests.service import until
from tests.storage.rows import queues_of
from truemap.jobs.attempt import JobContext
from truemap.jobs.chunks import Chunk, MeshWork
from truemap.jobs.executor import Executor, Parsers
from truemap.storage.jobs import Grant
from truemap.storage.store import Store


class Endless(MeshWork):
    def do(self, attempt, progress):
        while not threading.Event().wait(0.01):
            progress("working", 0.0)


def test_an_orderly_stop_costs_a_chunk_no_attempt(cluster, monkeypatch):
    workflows = sa.text("SELECT status, recovery_attempts FROM dbos.workflow_status")
    with Store(cluster) as store:
        monkeypatch.setattr(store.jobs, "is_current", lambda grant: True)
        queues, stopping = queues_of(store, ["mesh"]), threading.Event()
        context = JobContext(store, SimpleNamespace(compute=print), queues, stopping)
        executor = Executor(context, Parsers(None, TypeAdapter(Endless)), on_end=print)
        queues.open(executor.run_job, executor.run_chunk)
        try:
            chunk = Chunk(grant=Grant("job", "leader", 1), work={"type": "endless", "items": []})
            queues.add_chunks([chunk.model_dump_json()])
            until(lambda: executor.n_running, seconds=30)
            assert store.database.read(workflows) == [("PENDING", 1)]
        finally:
            queues.close(0)
            stopping.set()
        executor.wait_until_idle(30)
        assert store.database.read(workflows) == [("ENQUEUED", 0)]
