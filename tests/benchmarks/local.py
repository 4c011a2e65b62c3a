"""`truemap report` on 3,000 x 384 vectors: seconds until its table is printed, and until it has ended."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import seconds, warm_service
from tests.cases import blobs
from tests.service import BIN

RUNS = 3


def timed(*arguments):
    started = time.perf_counter()
    with subprocess.Popen([BIN / "truemap", "report", *arguments], stdout=subprocess.PIPE) as command:
        assert command.stdout.readline()
        printed = time.perf_counter() - started
        command.stdout.read()
    return printed, time.perf_counter() - started


def row(service, times):
    printed, ended = min(times)
    return {"Service": service, "Printed": seconds(printed), "Ended": seconds(ended)}


def run():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "vectors.npy")
        np.save(file, blobs(3000, dim=384)[0])
        with warm_service() as (service, _):
            yield row("Running and warm", [timed(file, "--url", service.url) for _ in range(RUNS)])
        yield row("Its own", [timed(file, "--local", f"{folder}/{run}") for run in range(RUNS)])
