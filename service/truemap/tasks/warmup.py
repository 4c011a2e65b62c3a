"""Small runs that load or compile every kernel, so that no request has to."""

from importlib import import_module

import numpy as np

from truemap.checks.check import check
from truemap.comparisons.comparison import compare
from truemap.comparisons.pairing import Measured
from truemap.contract.check_requests import CheckOptions
from truemap.contract.comparison_requests import ComparisonOptions
from truemap.contract.limits import LIMITS
from truemap.contract.methods import METHOD_NAMES
from truemap.contract.progress import Progress
from truemap.contract.report_requests import ReportOptions
from truemap.devices import choose_device
from truemap.devices.selftest import require_agreement
from truemap.reports.report import report
from truemap.space.products import gram
from truemap.tables.validation import upload_of


def warm_up(progress: Progress) -> None:
    import_module("truemap.tasks.kinds")  # or the first job would wait for it
    vectors = np.random.default_rng(0).standard_normal((300, 40), dtype=np.float32)
    labels = [str(row % 3) for row in range(len(vectors))]
    vectors[::3, 0] += 8  # a second group, so that there is a gap to test
    entries = [{"method": method, "n_components": n} for method in METHOD_NAMES for n in (2, 3)]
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

    rows = upload_of(vectors, labels=labels).table
    first, other = (Measured(each, "euclidean") for each in (rows.part(0, 200), rows.part(100, 300)))
    for asked in ({"kind": "different_rows"}, {"min_similarity": 0.4}):
        compare(first, other, ComparisonOptions.model_validate(asked))

    # Only large sets reach these.
    require_agreement(choose_device(LIMITS.rows))
    gram(np.tile(vectors, (4, 1)))
