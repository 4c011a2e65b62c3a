"""Checking 1,000 new rows of 768 numbers against a growing catalogue, through the client."""

import numpy as np

from tests.benchmarks import data
from tests.benchmarks.timing import best, peak_memory, seconds, warm_service

STEP = 50_000


def run():
    base = data.views()
    batch = np.vstack([data.blends(base, 990, seed=999), data.blends(base, STEP, seed=0)[:10]])
    with warm_service() as (service, client):
        for step in range(20):
            n = client.append("catalogue", data.blends(base, STEP, seed=step), metric="cosine").n
            if n in (100_000, 1_000_000):
                with peak_memory(service) as peak:
                    took, check = best(
                        lambda: client.check(batch, against="catalogue", min_similarity=0.98), runs=2
                    )
                yield {
                    "Catalogue": f"{n:,} ({n * 768 * 4 / 1e9:.1f} GB)",
                    "Check": seconds(took),
                    "Largest process": peak(),
                    "Leak pairs": f"{check.leaks.n_pairs:,}",
                }
