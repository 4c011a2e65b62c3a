"""Inputs and oracles that several test modules share."""

import io

import numpy as np
from scipy.spatial.distance import pdist, squareform

from truemap.analysis.report import report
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


def brute_force_order(points):
    """For each point the others by distance, with ties to 30 bits going to the lower index."""
    mantissa, exponent = np.frexp(squareform(pdist(points, "sqeuclidean")))
    distances = np.ldexp(np.floor(mantissa * 2**31 + 0.5), exponent)
    np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, axis=1, kind="stable")[:, :-1]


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
