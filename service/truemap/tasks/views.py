"""Views of a finished job, which the presenter process makes from its stored outputs.

The API process imports this module to name them, so each imports its heavy libraries when it is called.
"""

from typing import NamedTuple

from truemap.contract.check_results import Check, Excerpts
from truemap.contract.jobs import Job
from truemap.contract.report_results import Coloring, FigureFormat, FigureName, Report
from truemap.presentation.pictures import Pictures
from truemap.reports.arrays import ReportArrays
from truemap.storage.blobs import Blobs
from truemap.storage.segments import Snapshot


class StoredReport(NamedTuple):
    result: bytes
    arrays: bytes

    def read(self) -> tuple[Report, ReportArrays]:
        return Report.model_validate_json(self.result), ReportArrays.from_bytes(self.arrays)


def figure(
    name: FigureName,
    stored: StoredReport,
    file_format: FigureFormat,
    color: Coloring | None,
    layout: str | None,
) -> bytes:
    from truemap.presentation.figures import report_figure

    return report_figure(name, *stored.read(), file_format, color, layout)


def page(
    blobs: Blobs,
    job: Job,
    rows: Snapshot,
    check: Check | None,
    stored: StoredReport | None,
    pictures: Pictures,
    columns: list[str],
    excerpts: Excerpts,
) -> bytes:
    """`excerpts` has these `columns` for the rows that a check lists. Those of drawn rows are added here."""
    from truemap.checks.excerpts import excerpts_of
    from truemap.presentation.page import page
    from truemap.presentation.plot_data import Plots

    plots = None
    if stored:
        report, arrays = stored.read()
        if (overview := arrays.overview) is None:
            from truemap.reports.overview import overview_of

            overview = overview_of(rows.load(blobs).vectors, rows.metric)
        plots = Plots(report, arrays, overview)
        if columns:
            prefix = check.id_prefix if check else ""
            pieces = (piece.prefixed(prefix) for piece in rows.pieces(blobs, with_other=True))
            drawn = excerpts_of(pieces, {arrays.ids[row] for row in overview.rows}, columns)
            excerpts = Excerpts(batch=excerpts.batch | drawn, catalogue=excerpts.catalogue)
    return page(job, check, plots, pictures, excerpts)
