"""A new installation, with nothing compiled: the first default report of 500 rows, and then `/readyz`."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks import data
from tests.benchmarks.timing import seconds
from tests.service import Service
from truemap_client import Client


def run():
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with Service(Path(folder), environment={"NUMBA_CACHE_DIR": f"{folder}/kernels"}) as service:
            with Client(service.url, progress=False) as client:
                client.report(data.study())
            first = time.perf_counter() - started
            service.wait_for("/readyz")
            yield {"First report": seconds(first), "Ready": seconds(time.perf_counter() - started)}
