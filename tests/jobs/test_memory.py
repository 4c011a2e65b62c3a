import os
import time
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from truemap.contract.errors import InvalidInput
from truemap.contract.report_requests import ReportOptions
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import guarding_memory
from truemap.jobs.process import Crashed, Pool
from truemap.jobs.runner import queue_for
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store
from truemap.tables.validation import upload_of
from truemap.tasks.reports import ReportTask, report_needs


def test_a_job_that_cannot_fit_is_refused_with_the_estimate_and_the_limit(tmp_path, rng):
    store, rows = Store(tmp_path), upload_of(rng.standard_normal((15_000, 2), dtype=np.float32))
    needs = ReportTask.plan(Inputs(store), rows, ReportOptions()).needs()
    with pytest.raises(InvalidInput, match=r"about 1\.\d GB of memory, and the limit is 1\.0 GB"):
        queue_for(needs, max_bytes=1e9)
    assert queue_for(needs, max_bytes=3e9) == "long"
    store.close()


@pytest.mark.parametrize(("n", "dim", "limit"), [(100_000, 768, 4e9), (1_000_000, 64, 8e9)])
def test_the_documented_sizes_are_let_in(n, dim, limit):
    assert (
        n * dim * 12
        < report_needs(Snapshot(n=n, dim=dim, segments=[]), ReportOptions(), {}).memory_bytes
        < limit
    )


def fill(stat, entry):
    """Takes 200 MB, counts them as the kernel would, and waits to be ended."""
    ballast = np.ones(25_000_000)
    stat.with_suffix(".new").write_text(f"{entry} {750_000_000 + ballast.nbytes}\n")
    stat.with_suffix(".new").replace(stat)
    time.sleep(30)


@pytest.mark.parametrize(
    ("limit", "entry"), [("memory.max", "anon"), ("memory/memory.limit_in_bytes", "total_rss")]
)
def test_near_the_quota_only_the_largest_process_is_ended(tmp_path, limit, entry):
    stat = (tmp_path / limit).with_name("memory.stat")
    stat.parent.mkdir(exist_ok=True)
    (tmp_path / limit).write_text("1000000000\n")
    stat.write_text(f"{entry} 750000000\nfile 250000000\ntotal_cache 250000000\n")
    with closing(Pool(1, 1)) as small, closing(Pool(1, 1)) as large, guarding_memory(tmp_path):
        pid = small.call(os.getpid)
        with pytest.raises(Crashed, match="lack of memory"):
            large.call(partial(fill, stat, entry))
        assert small.call(os.getpid) == pid
