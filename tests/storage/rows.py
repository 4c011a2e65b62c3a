import threading

import numpy as np
from dbos import DBOS

from truemap.jobs.queues import Queues
from truemap.storage.job_ids import new_job_id
from truemap.storage.jobs import JobOrder
from truemap.tables.validation import upload_of

_migrating = threading.Lock()


def rows(values):
    """One row for each id, filled with its value."""
    return upload_of(np.repeat(np.array([*values.values()], float)[:, None], 4, axis=1), ids=list(values))


def add_job(store, queue="quick", inputs=(), max_queued=10, kind="report"):
    job = JobOrder(new_job_id(), kind, queue, "{}")
    queues = queues_of(store)
    return store.jobs.create(
        job, inputs, None, max_queued, lambda connection: queues.add_job(connection, queue, job.id)
    )


def queues_of(store, served=()):
    """With DBOS's tables, which a service makes as it starts."""
    with _migrating:
        if not hasattr(store, "has_dbos_tables"):
            DBOS.migrate(store.database.engine.url.render_as_string(hide_password=False))
            store.has_dbos_tables = True
    return Queues(store.database, "test", served)
