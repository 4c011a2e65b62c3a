"""Inputs and oracles that several test modules share."""

import io
from functools import cache

import numpy as np
from scipy.spatial.distance import cdist, pdist
from threadpoolctl import ThreadpoolController

from tests.space.clouds import brute_force_order as brute_force_order
from truemap.checks.check import check_rows
from truemap.contract.check_requests import CheckOptions
from truemap.contract.layout import Run
from truemap.contract.meshes import FailedMesh
from truemap.contract.progress import silent
from truemap.contract.report_requests import ReportOptions
from truemap.devices.cpu import CPU
from truemap.duplicates.deduplication import Catalogue
from truemap.reports.arrays import ReportArrays
from truemap.reports.report import report
from truemap.space.points import Points
from truemap.space.space import Space
from truemap.tables.validation import upload_of

METHODS = ("pca", "tsne", "umap", "sammon")


@cache
def _thread_pools():
    import scipy.linalg  # noqa: F401 (SciPy has a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController()


def single_threaded_blas():
    """As in the service's compute processes."""
    return _thread_pools().limit(limits=1, user_api="blas")


def space_of(array):
    return Space.of(Points(array), CPU, all_pairs=True)


def draw(points, options, progress=silent, device=CPU):
    """One method's layout of these points, and nothing else."""
    options = options.fitted(len(points))
    space = Space.of(points, device, all_pairs=True).with_full_graph(options.n_graph_neighbors(len(points)))
    return options.draw(space, [Run(options.seed, getattr(options, "init", None))], progress)[0]


def blobs(n=150, dim=20, classes=3, seed=0):
    """Well-separated Gaussian classes, and their labels."""
    rng = np.random.default_rng(seed)
    codes = np.arange(n) % classes
    vectors = 4 * rng.standard_normal((classes, dim))[codes] + rng.standard_normal((n, dim))
    return vectors, [f"class {code}" for code in codes]


def grid():
    return np.indices((10, 10)).reshape(2, -1).T.astype(float)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def sammon_stress(original, layout):
    true, drawn = pdist(original), pdist(layout)
    apart = true > 0
    return ((true - drawn)[apart] ** 2 / true[apart]).sum() / true.sum()


def numeric_gradient(loss, at, step=1e-6):
    gradient = np.zeros_like(at)
    for index in np.ndindex(at.shape):
        nudge = np.zeros_like(at)
        nudge[index] = step
        gradient[index] = (loss(at + nudge) - loss(at - nudge)) / (2 * step)
    return gradient


def analyse(vectors, *entries, metric="euclidean", labels=None, seeds=1, **options):
    """A report, in process. An entry is a method's name, a dict of options, or an array to score."""
    supplied, projections = {}, []
    for index, entry in enumerate(entries or METHODS):
        if isinstance(entry, np.ndarray):
            supplied[f"given-{index}"] = entry
            entry = {"name": f"given-{index}", "coordinates": []}
        projections.append({"method": entry} if isinstance(entry, str) else entry)
    request = ReportOptions(projections=projections, seeds=seeds, **options)
    request.require_possible(*vectors.shape)
    rows = upload_of(vectors, labels=labels).table
    with single_threaded_blas():
        return report(rows.vectors, request, labels=rows.labels, metric=metric, supplied=supplied)


def layouts(vectors, *entries, **options):
    return analyse(vectors, *entries, **options)[0].projections


def near_copies(rng, n, dim, noises=(0, 1e-9, 1e-7, 1e-3, 0.05, 0.2)):
    """Rows of which about half are noisy copies of earlier ones, which makes chains and exact copies."""
    vectors = rng.standard_normal((n, 6)) @ rng.standard_normal((6, dim)) / 2 + 0.3 * rng.standard_normal(
        (n, dim)
    )
    for row in np.flatnonzero(rng.random(n) < 0.5):
        vectors[row] = vectors[rng.integers(row + 1)] + rng.choice(noises) * rng.standard_normal(dim)
    return vectors


def brute_force_measures(left, right, metric="euclidean"):
    """The similarity and the distance of every pair, in float64."""
    rows = [np.asarray(each, float) for each in (left, right)]
    between_units = cdist(*(each / np.linalg.norm(each, axis=1, keepdims=True) for each in rows))
    return 1 - between_units**2 / 2, between_units if metric == "cosine" else cdist(*rows)


def brute_force_matches(left, right, metric="euclidean", min_similarity=None, max_distance=None):
    similarity, distance = brute_force_measures(left, right, metric)
    return distance <= max_distance if min_similarity is None else similarity >= min_similarity


def checked(vectors, catalogue=None, copy=None, metric="euclidean", failed=(), **options):
    """A check, in process. Ids are row numbers, and c0, c1, ... in the catalogue."""
    pieces, supplied = None, {}
    if catalogue is not None:
        table = upload_of(catalogue, ids=[f"c{row}" for row in range(len(catalogue))]).table
        pieces = Catalogue(
            len(table), (table.take(range(at, min(at + 70, len(table)))) for at in range(0, len(table), 70))
        )
        options["against"] = "catalogue"
    if copy is not None:
        supplied["copy"] = upload_of(copy).table.vectors
        options.setdefault("projection", {"name": "copy", "set": "copy"})
    failed = [FailedMesh(id=row_id, detail="broken") for row_id in failed]
    rows = upload_of(vectors).table
    with single_threaded_blas():
        return check_rows(rows, CheckOptions(**options), metric, pieces, supplied=supplied, failed=failed)[:2]


def arrays_with(coordinates):
    """Those of a report with one layout, named `given`."""
    n = len(coordinates)
    ids = [str(row) for row in range(n)]
    return ReportArrays(
        ids, [None] * n, np.empty((0, 2), int), np.empty(0), {"given": {"coordinates": coordinates}}, None
    )
