"""Small runs that load or compile every kernel, so that no request has to."""

from importlib import import_module
from typing import Any

import numpy as np

from truemap.checks.check import check
from truemap.comparisons.comparison import compare
from truemap.comparisons.pairing import Measured
from truemap.contract.check_requests import CheckOptions
from truemap.contract.comparison_requests import ComparisonOptions
from truemap.contract.layout import Run
from truemap.contract.limits import LIMITS
from truemap.contract.methods import METHOD_NAMES, methods
from truemap.contract.progress import Progress, silent
from truemap.contract.report_requests import ReportOptions
from truemap.contract.sets import Metric
from truemap.devices import choose_device
from truemap.devices.cpu import CPU
from truemap.devices.selftest import require_agreement
from truemap.diagnoses.labels import LabelDiagnosis
from truemap.reports.report import report
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points
from truemap.space.products import gram
from truemap.space.space import Space
from truemap.tables.validation import upload_of

N_ROWS = 300
VECTORS = np.random.default_rng(0).standard_normal((N_ROWS, 40), dtype=np.float32)
VECTORS[::3, 0] += 8  # a second group, so that there is a gap to test
LABELS: list[str | None] = [str(row % 3) for row in range(N_ROWS)]
PCA = {"method": "pca"}


def warm_scores() -> None:
    """What a default report needs, less `warm_methods`."""
    import_module("truemap.tasks.kinds")  # or the first job would wait for it
    _report([PCA], data=False)


def warm_methods() -> None:
    """The methods and the labels' votes. Their graph is made up, since `warm_scores` compiles the search."""
    rows = np.arange(N_ROWS)
    steps = np.tile(np.arange(1, N_ROWS // 3), (N_ROWS, 1))
    graph = NeighborGraph(rows, ((rows[:, None] + steps) % N_ROWS).astype(np.int32), steps.astype(np.float32))
    points = Points(VECTORS.astype(np.float64))
    space = Space(points, CPU, CPU.distances(points, all_pairs=False), graph)
    for method in methods().values():
        options = method.model_validate({}).fitted(N_ROWS)
        options.draw(space, [Run(0, "random")], silent)
    LabelDiagnosis(space, LABELS, rows)


def warm_up(progress: Progress = silent) -> None:
    import_module("truemap.tasks.kinds")
    import_module("sklearn.decomposition")
    _report([{"method": method, "n_components": n} for method in METHOD_NAMES for n in (2, 3)])
    _report([PCA], metric="cosine")

    options = CheckOptions.model_validate({"min_similarity": 0.4, "projection": PCA})
    for dtype in (np.float32, np.float64):
        check(VECTORS.astype(dtype), options, against=VECTORS[:100])

    table = upload_of(VECTORS, labels=LABELS).table
    first, other = (Measured(rows, "euclidean") for rows in (table.part(0, 200), table.part(100, N_ROWS)))
    for asked in ({"kind": "different_rows"}, {"min_similarity": 0.4}):
        compare(first, other, ComparisonOptions.model_validate(asked))

    # Only large sets reach these.
    require_agreement(choose_device(LIMITS.rows))
    gram(np.tile(VECTORS, (4, 1)))


def _report(entries: list[dict[str, Any]], metric: Metric = "euclidean", data: bool = True) -> None:
    options = {"projections": entries, "seeds": 2, "pairs": 1000, "data": data}
    report(VECTORS, ReportOptions.model_validate(options), labels=LABELS, metric=metric)


if __name__ == "__main__":  # as the image is built, and before the tests
    warm_up()
    import_module("truemap.tasks.mesh_steps").warm_up()
