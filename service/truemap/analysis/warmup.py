"""Small runs that load or compile every kernel, so that no request has to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from truemap.analysis.check import check
from truemap.analysis.report import report
from truemap.analysis.screening import Catalogue
from truemap.contract.checks import CheckOptions
from truemap.contract.entries import PcaEntry
from truemap.contract.progress import silent
from truemap.contract.requests import ReportOptions
from truemap.contract.sets import Origin
from truemap.space.cells import overlapping_cells
from truemap.space.products import gram
from truemap.tables.table import Table
from truemap.tables.validation import upload_of


def warm(methods: Sequence[str]) -> None:
    vectors = np.random.default_rng(0).standard_normal((300, 40), dtype=np.float32)
    table = upload_of(vectors, labels=np.arange(300) % 3).table
    entries = [{"method": method, "n_components": n} for method in methods for n in (2, 3)]
    options = ReportOptions.model_validate({"projections": entries, "seeds": 2, "pairs": 1000})
    report(table, Origin(), options, {}, silent)
    report(table, Origin(metric="cosine"), ReportOptions(projections=[PcaEntry()]), {}, silent)
    _warm_checks(table)
    list(overlapping_cells(vectors))
    gram(np.tile(vectors, (4, 1)))


def _warm_checks(table: Table) -> None:
    options = CheckOptions(min_similarity=0.4, projection=PcaEntry())
    for dtype in (np.float32, np.float64):
        batch = replace(table, vectors=table.vectors.astype(dtype))
        check(batch, Origin(), options, Catalogue(100, [table.take(range(100))]), {}, str, silent)
