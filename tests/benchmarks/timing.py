"""What the benchmarks share."""

import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.service import Service
from truemap_client import Client

BRIEF_SECONDS, ENOUGH_SECONDS = 0.3, 10


def best(work, runs=3):
    """The least seconds of a few runs, and the last result. Long work has fewer, and brief work more."""
    times = []
    while sum(times) < ENOUGH_SECONDS and len(times) < (runs if sum(times) > BRIEF_SECONDS else 3 * runs):
        time.sleep(0.3)  # for the threads of the last contestant to stop spinning
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def once(work):
    """The seconds of one run, for work whose second run would find the result of the first."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def seconds(value):
    return f"{value:.3g} s"


def figures(values):
    return " / ".join(f"{value:.4f}" for value in values)


def ratio(theirs, ours):
    return f"{theirs / ours:.1f}x"


@contextmanager
def warm_service():
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder)) as service:
        service.wait_for("/readyz")
        with Client(service.url, timeout=600, progress=False) as client:
            yield service, client


@contextmanager
def peak_memory(service):
    """Yields a function that gives the most gigabytes that any of the service's processes has held."""
    processes, peak, done = [psutil.Process(service.process.pid), *service.children()], 0, threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.05):
            peak = max(peak, *(process.memory_info().rss for process in processes))

    threading.Thread(target=watch, daemon=True).start()
    yield lambda: f"{peak / 1e9:.1f} GB"
    done.set()
