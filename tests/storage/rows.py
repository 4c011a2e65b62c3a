import numpy as np

from truemap.storage.job_ids import new_job_id
from truemap.storage.jobs import JobOrder
from truemap.tables.validation import upload_of


def rows(values):
    """One row for each id, filled with its value."""
    return upload_of(np.repeat(np.array([*values.values()], float)[:, None], 4, axis=1), ids=list(values))


def add_job(store, queue="quick", inputs=(), most_queued=10):
    job = JobOrder(new_job_id(), "report", queue, "{}")
    return store.jobs.create(job, inputs, None, most_queued, enqueue=lambda connection: None)
