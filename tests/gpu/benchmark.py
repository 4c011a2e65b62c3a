"""Check the GPU against the CPU, and time whole reports and checks on it, in under five minutes.

From the source tree, with torch, Triton, numba, SciPy, scikit-learn, pydantic and orjson:

    PYTHONPATH=service python -m tests.gpu.benchmark

The rows are made up: groups of different sizes on curved sheets, at unit length. gpu-tsne and FlashLib are
timed through `--tsne-peer` and `--umap-peer`, which each name a `module:function` from rows to a layout.
"""

import argparse
import os
import time
from functools import partial
from pkgutil import resolve_name

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the service

import truemap  # noqa: F401, I001 (before NumPy and torch, since it sets how OpenMP waits)
import numpy as np
import torch

from truemap.checks.check import check
from truemap.contract.check_requests import CheckOptions
from truemap.contract.layout import Run
from truemap.contract.methods import methods
from truemap.contract.progress import silent
from truemap.contract.report_requests import ReportOptions
from truemap.devices import offering
from truemap.devices.cpu import CPU
from truemap.devices.gpu import Gpu
from truemap.devices.selftest import require_agreement
from truemap.reports.report import report
from truemap.space.points import Points
from truemap.space.space import Space

DIM = 384
N_GROUPS = 40
SHEET_DIM = 8
ENOUGH_SECONDS = 8


def made_up(n, place):
    """One row in a hundred is a near copy of the next."""
    torch.manual_seed(0)
    random = partial(torch.randn, device=place)
    group = (N_GROUPS * torch.rand(n, device=place) ** 2).long()
    latent = random(n, SHEET_DIM) + 2 * random(N_GROUPS, SHEET_DIM)[group]
    rows = torch.sin(latent @ random(SHEET_DIM, DIM) / 4) + 0.3 * random(N_GROUPS, DIM)[group]
    rows += 0.1 * random(n, DIM)
    rows[:-1:100] = rows[1::100] + 0.02 * random(*rows[1::100].shape)
    return torch.nn.functional.normalize(rows).cpu().numpy().copy()  # NumPy's memory, as in a job


def reported(device, vectors, supplied=None, **options):
    if supplied:
        options["projections"] = [{"name": name, "coordinates": []} for name in supplied]
    with offering(device):
        return report(vectors, ReportOptions(coordinates=False, **options), supplied=supplied)


def checked(device, vectors):
    with offering(device):
        return check(vectors, CheckOptions(min_similarity=0.995))


def drawn(device, method, vectors):
    options = methods()[method]().fitted(len(vectors))
    space = Space.of(Points.normalized(vectors), device).with_full_graph(
        options.n_graph_neighbors(len(vectors))
    )
    return options.draw(space, [Run(0, options.init)], silent)[0].coordinates


def timed(work):
    """The best of three, or of fewer for long work, and the result."""
    times = []
    while len(times) < 3 and sum(times) < ENOUGH_SECONDS:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def trust(projection):
    return projection.scores.trustworthiness[10]


def require_the_cpus_results(gpu, vectors):
    require_agreement(gpu)
    assert checked(gpu, vectors) == checked(CPU, vectors), "the duplicates differ"
    for n_components in (2, 3):
        entries = [{"method": method, "n_components": n_components} for method in methods()]
        ours, theirs = (reported(device, vectors, projections=entries, seeds=1) for device in (gpu, CPU))
        layouts = {
            each.name: ours.arrays.layout(each.name)["coordinates"] for each in ours.result.projections
        }
        rescored = reported(CPU, vectors, layouts).result.projections
        for on_gpu, on_cpu, again in zip(
            ours.result.projections, theirs.result.projections, rescored, strict=True
        ):
            print(f"{on_gpu.name} in {n_components}-D: trust {trust(on_gpu):.4f}, CPU {trust(on_cpu):.4f}")
            assert on_gpu.scores == again.scores, "the scores of one layout differ"
            assert trust(on_gpu) >= trust(on_cpu) - (0.002 if len(vectors) > 1000 else 0.02)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tsne-peer")
    parser.add_argument("--umap-peer")
    parser.add_argument(
        "--rows", type=int, default=100_000, help="the smaller size; the larger is ten times it"
    )
    arguments = parser.parse_args()
    place = "cuda" if torch.cuda.is_available() else "cpu"  # for a dry run, with TRITON_INTERPRET=1
    gpu = Gpu.first() if place == "cuda" else Gpu(place, "Triton's interpreter", 2**30)
    gpu.min_rows = 0
    print(gpu.name)
    small, large = (made_up(n, place) for n in (arguments.rows, 10 * arguments.rows))
    require_the_cpus_results(gpu, large[: max(20, arguments.rows // 4)])

    for case, goal, work in [
        (f"Four layouts, one seed, {len(small):,} rows", 1.5, partial(reported, gpu, small, seeds=1)),
        (f"Four layouts, one seed, {len(large):,} rows", 15, partial(reported, gpu, large, seeds=1)),
        (f"The default report, {len(large):,} rows", 30, partial(reported, gpu, large)),
        (f"Duplicate check, {len(large):,} rows", 10, partial(checked, gpu, large)),
    ]:
        print(f"{case}: {timed(work)[0]:.2f} s (goal {goal} s)", flush=True)

    for method, peer in [("tsne", arguments.tsne_peer), ("umap", arguments.umap_peer)]:
        works = {"ours": partial(drawn, gpu, method)} | ({peer: resolve_name(peer)} if peer else {})
        for name, work in works.items():
            work(small)
            took, layout = timed(partial(work, small))
            [scored] = reported(gpu, small, {"layout": np.asarray(layout)}).result.projections
            print(f"{method} of {len(small):,} rows, {name}: {took:.2f} s, trust {trust(scored):.4f}")


if __name__ == "__main__":
    main()
