"""Inputs and oracles that several test modules share."""

import io

import numpy as np
from scipy.spatial.distance import cdist, pdist

from tests.space.clouds import brute_force_order as brute_force_order
from truemap.analysis.check import check
from truemap.analysis.report import report
from truemap.analysis.screening import Catalogue
from truemap.contract.checks import CheckOptions
from truemap.contract.progress import silent
from truemap.contract.requests import ReportOptions
from truemap.contract.sets import Origin
from truemap.tables.validation import upload_of

METHODS = ("pca", "tsne", "umap", "sammon")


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
            supplied[f"given-{index}"] = upload_of(entry).table
            entry = {"name": f"given-{index}", "coordinates": []}
        projections.append({"method": entry} if isinstance(entry, str) else entry)
    request = ReportOptions(projections=projections, seeds=seeds, **options)
    request.check(*vectors.shape)
    return report(upload_of(vectors, labels=labels).table, Origin(metric=metric), request, supplied, silent)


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
        supplied["copy"] = upload_of(copy).table
        options.setdefault("projection", {"name": "copy", "set": "copy"})
    origin = Origin(metric=metric, failed=[{"id": row_id, "detail": "broken"} for row_id in failed])
    return check(upload_of(vectors).table, origin, CheckOptions(**options), pieces, supplied, str, silent)[:2]
