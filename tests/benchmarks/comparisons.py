"""Comparisons through each interface, and what `data` adds to a default report."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks import data
from tests.benchmarks.interfaces import command
from tests.benchmarks.timing import best, seconds, warm_service
from tests.cases import analyse
from tests.comparisons.cases import compared
from truemap.reports import report


def share_of_a_report(step, vectors):
    """Timed within one run, since two runs differ by more than it takes."""
    original, spent = getattr(report, step), []

    def timed(*args):
        started = time.perf_counter()
        result = original(*args)
        spent.append(time.perf_counter() - started)
        return result

    setattr(report, step, timed)
    whole, _ = best(partial(analyse, vectors, labels=np.arange(len(vectors)) % 20, seeds=5), runs=2)
    setattr(report, step, original)
    return f"{min(spent) / whole:.1%}"


def run():
    with warm_service() as (service, client), tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "old.npy"), Path(folder, "new.npy")
        for n in (500, 12_000):
            vectors = data.sample(data.tokens, n)
            shares = {
                "data": share_of_a_report("diagnose", vectors),
                "groups": share_of_a_report("_find_groups", vectors),
            }
            for kind, sets in {
                "Two models": (vectors, vectors[:, :384]),
                "Shift": np.split(vectors, 2),
            }.items():
                for path, rows in zip(paths, sets, strict=True):
                    np.save(path, rows)
                files = {
                    part: path.read_bytes() for part, path in zip(("file", "other_file"), paths, strict=True)
                }
                ways = {
                    "Work": partial(compared, *sets),
                    "HTTP": partial(service.result, "/v1/comparisons", files=files),
                    "Client": partial(client.compare, *sets),
                    "Command": lambda: command("compare", *paths, "--url", service.url),
                }
                times = {way: seconds(best(work, runs=1)[0]) for way, work in ways.items()}
                yield {"Kind": kind, "Rows": f"{n:,}", **times, **shares}
