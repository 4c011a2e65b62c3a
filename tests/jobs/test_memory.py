import numpy as np
import pytest

from truemap.contract.errors import InvalidInput
from truemap.contract.requests import ReportOptions
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import report_bytes
from truemap.jobs.reports import ReportTask
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store
from truemap.tables.validation import upload_of


def test_a_job_that_cannot_fit_is_refused_with_the_estimate_and_the_limit(tmp_path, rng):
    store, rows = Store(tmp_path), upload_of(rng.standard_normal((15_000, 2), dtype=np.float32))
    with pytest.raises(InvalidInput, match=r"about 2\.\d GB of memory, and the limit is 2\.0 GB"):
        ReportTask.plan(Inputs(store, memory_bytes=2e9), rows, ReportOptions())
    assert ReportTask.plan(Inputs(store, memory_bytes=3e9), rows, ReportOptions()).queue == "long"
    store.close()


@pytest.mark.parametrize(("n", "dim", "limit"), [(100_000, 768, 4e9), (1_000_000, 64, 8e9)])
def test_the_documented_sizes_are_let_in(n, dim, limit):
    assert n * dim * 12 < report_bytes(Snapshot(n=n, dim=dim, segments=[]), ReportOptions(), []) < limit
