"""The durable queues, which are DBOS's. There can be one DBOS in a process."""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, error

from truemap.contract.jobs import QUEUES, Queue
from truemap.jobs.attempt import MAX_GRANTS
from truemap.storage.database import Database

APPLICATION_VERSION = "1"
"""DBOS would otherwise derive this from the source, and an upgrade would strand unfinished jobs."""
CHUNKS = "mesh-batches"
"""Apart from `mesh`, so that a job that waits for its chunks never has their place."""
POLL_SECONDS = 0.25
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
KEPT_AFTER_ENDING = timedelta(minutes=5)


class Suspended(BaseException):
    """Leaves work pending, for another worker or the next start. An `Exception` would be its outcome."""


class Queues:
    def __init__(self, database: Database, executor_id: str, served: Collection[Queue]) -> None:
        self.executor_id = executor_id
        self.is_closed = False
        self._database = database
        self._url = database.engine.url.render_as_string()  # without its password, and only for show
        self._serializer = DBOSPortableJSONSerializer()
        self._client = DBOSClient(
            system_database_url=self._url, system_database_engine=database.engine, serializer=self._serializer
        )
        self._served: list[str] = [*served, CHUNKS] if "mesh" in served else [*served]

    def open(self, run_job: Callable[[str], Queue | None], run_chunk: Callable[[str], str]) -> None:
        """Begin to take work from the served queues, with what this executor left unfinished.

        `run_job` returns the job's queue, or None if the job had ended before its turn.
        """
        DBOS(
            config={
                "name": "truemap",
                "application_version": APPLICATION_VERSION,
                "executor_id": self.executor_id,
                "system_database_url": self._url,
                "system_database_engine": self._database.engine,
                "use_listen_notify": False,
                "serializer": self._serializer,
                "log_level": "WARNING",
            }
        )

        @DBOS.step(name="attempt")
        def attempt(job_id: str) -> Queue | None:
            return run_job(job_id)

        @DBOS.step(name="encode")
        def encode(chunk_json: str) -> str:
            return run_chunk(chunk_json)

        # The executor applies the limit to DBOS's count, so that the job can say why it failed.
        @DBOS.workflow(name="job", max_recovery_attempts=None)
        def job(job_id: str) -> None:
            queue = attempt(job_id)
            self._wake_soon([queue] if queue else QUEUES)

        @DBOS.workflow(name="batch", max_recovery_attempts=MAX_GRANTS)
        def chunk(chunk_json: str) -> str:
            result = encode(chunk_json)
            self._wake_soon([CHUNKS])
            return result

        DBOS.listen_queues(self._served)
        DBOS.launch()
        for queue in (*QUEUES, CHUNKS):
            DBOS.register_queue(queue, worker_concurrency=1, polling_interval_sec=POLL_SECONDS)

    def close(self, seconds: int) -> None:
        """Take no more work, and wait that long at most for what is running."""
        self.is_closed = True
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=seconds)

    def add_job(self, connection: sa.Connection, queue: Queue, job_id: str) -> None:
        self._client.enqueue_in_transaction(connection, _options("job", queue, job_id), job_id)

    def put_back(self, job_id: str, queue: Queue) -> None:
        """For a job that we interrupted ourselves. DBOS then counts its attempts afresh."""
        self._client.resume_workflow(job_id, queue_name=queue)

    def put_back_chunk(self) -> None:
        """The same, for the chunk that the calling thread was given."""
        assert DBOS.workflow_id is not None
        self._client.resume_workflow(DBOS.workflow_id, queue_name=CHUNKS)

    def add_chunks(self, chunks_json: Sequence[str]) -> list[str]:
        """Returns their ids."""
        ids = [uuid4().hex for _ in chunks_json]
        with self._database.transaction() as connection:
            for chunk_id, chunk_json in zip(ids, chunks_json, strict=True):
                self._client.enqueue_in_transaction(
                    connection, _options("batch", CHUNKS, chunk_id), chunk_json
                )
        self.wake(CHUNKS)
        return ids

    def chunk_results(self, ids: Collection[str]) -> dict[str, str | None]:
        """Those of these chunks that have ended, with None for one that was lost or given up."""
        found = self._client.list_workflows(workflow_ids=list(ids), load_input=False)
        lost = dict.fromkeys(set(ids).difference(each.workflow_id for each in found))
        return lost | {each.workflow_id: each.output for each in found if each.status in ENDED}

    def wake(self, *queues: str) -> None:
        """Look now, rather than at the next poll. This reaches no other process."""
        for queue in set(queues).intersection(self._served):
            with suppress(error.DBOSException):  # the queues have closed
                DBOS.wake_queue(queue)

    def busy_executors(self) -> set[str]:
        running = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {each.executor_id for each in running if each.executor_id}

    def take_back(self, executor_ids: Collection[str]) -> None:
        """Put these executors' work into its queues again."""
        DBOS.recover_workflows(list(executor_ids))

    def prune(self) -> None:
        """Delete DBOS's records of what it has run."""
        before = (datetime.now(UTC) - KEPT_AFTER_ENDING).isoformat()
        while ended := self._client.list_workflows(
            status=ENDED, completed_before=before, limit=500, load_input=False, load_output=False
        ):
            self._client.delete_workflows([each.workflow_id for each in ended])

    def _wake_soon(self, queues: Sequence[str]) -> None:
        """A workflow's place is free only once DBOS has recorded its end, and DBOS does not look then."""
        for seconds in (0.01, 0.05):
            threading.Timer(seconds, self.wake, queues).start()


def _options(workflow: str, queue: str, workflow_id: str) -> EnqueueOptions:
    return EnqueueOptions(
        workflow_name=workflow, queue_name=queue, workflow_id=workflow_id, app_version=APPLICATION_VERSION
    )
