"""Small runs that load or compile every kernel, so that no request has to."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from truemap.checks.check import check
from truemap.contract.check_requests import CheckOptions
from truemap.contract.report_requests import ReportOptions
from truemap.devices.cells import overlapping_cells
from truemap.reports.report import report
from truemap.space.products import gram


def warm(methods: Sequence[str]) -> None:
    import_module("truemap.tasks.kinds")  # or the first job would wait for it
    vectors = np.random.default_rng(0).standard_normal((300, 40), dtype=np.float32)
    labels = [str(row % 3) for row in range(len(vectors))]
    vectors[::3, 0] += 8  # a second group, so that there is a gap to test
    entries = [{"method": method, "n_components": n} for method in methods for n in (2, 3)]
    report(
        vectors,
        ReportOptions.model_validate({"projections": entries, "seeds": 2, "pairs": 1000}),
        labels=labels,
    )
    pca = {"method": "pca"}
    report(vectors, ReportOptions.model_validate({"projections": [pca]}), labels=labels, metric="cosine")

    options = CheckOptions.model_validate({"min_similarity": 0.4, "projection": pca})
    for dtype in (np.float32, np.float64):
        check(vectors.astype(dtype), options, against=vectors[:100])

    # Only large sets reach these.
    list(overlapping_cells(vectors))
    gram(np.tile(vectors, (4, 1)))
