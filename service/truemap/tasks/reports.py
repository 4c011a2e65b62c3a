"""The job behind projections and reports."""

from collections.abc import Mapping, Sequence
from typing import Literal

from truemap.contract.arrays import Floats
from truemap.contract.check_results import Excerpts
from truemap.contract.diagnoses import Data
from truemap.contract.entries import CoordinatesEntry, SetEntry
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.methods import MethodOptions
from truemap.contract.progress import Progress
from truemap.contract.report_requests import ReportOptions
from truemap.contract.report_results import Report
from truemap.contract.sets import Metric
from truemap.contract.sizes import BLOCK_BYTES, DENSE_POINTS, EXACT_POINTS
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import IDLE_BYTES, ComputeTask, Needs, Outputs
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import ARRAYS, RESULT
from truemap.storage.segments import Snapshot
from truemap.tables.table import Table, Upload, require_ids
from truemap.tables.validation import matrix_of, upload_of
from truemap.tasks.outputs import EXCERPTS, ROWS, rows_output


class ReportTask(ComputeTask):
    type: Literal["report"] = "report"
    source: Snapshot
    options: ReportOptions
    supplied: dict[str, Snapshot]
    """The rows of each layout that was made elsewhere, by its name."""

    @classmethod
    def plan(cls, inputs: Inputs, source: str | Upload, options: ReportOptions) -> "ReportTask":
        rows = inputs.add_source(source)
        options, supplied = gather_layouts(inputs, source, rows, options)
        return cls(source=rows, options=options, supplied=supplied)

    def needs(self) -> Needs:
        return report_needs(self.source, self.options, self.supplied)

    def kept_blobs(self) -> Sequence[str]:
        return self.source.segments

    def job_name(self, file_names: Mapping[str, str]) -> str | None:
        return self.source.name or file_names.get("file")

    def compute(self, blobs: Blobs, job_id: str, progress: Progress) -> Outputs:
        from truemap.reports.report import report

        rows = self.source.load(blobs)
        metric = self.source.metric
        result, arrays = report(
            rows.vectors,
            self.options,
            ids=rows.ids,
            labels=rows.labels,
            metric=metric,
            supplied=load_layouts(blobs, self.supplied, rows, metric),
            progress=progress,
        )
        outputs = {
            RESULT: with_origin(result, self.source).model_dump_json().encode(),
            ARRAYS: arrays.to_bytes(),
            ROWS: rows_output(self.source),
        }
        if self.source.other_columns:
            outputs[EXCERPTS] = self._excerpts(blobs, result.data).model_dump_json().encode()
        return outputs

    def _excerpts(self, blobs: Blobs, data: Data | None) -> Excerpts:
        from truemap.checks.excerpts import excerpts_of

        listed = {row.id for rows in (data.outliers, data.suspect_labels) for row in rows} if data else set()
        return Excerpts(batch=excerpts_of(self.source.pieces(blobs, with_other=True), listed))


def gather_layouts(
    inputs: Inputs, source: str | Upload, rows: Snapshot, options: ReportOptions
) -> tuple[ReportOptions, dict[str, Snapshot]]:
    """Check the options against the rows, and move the layouts made elsewhere out of them into blobs."""
    options.require_possible(rows.n, rows.dim)
    set_records = inputs.store.set_records
    entries = []
    supplied = {}
    for name, entry in options.entries().items():
        if isinstance(entry, CoordinatesEntry):
            coordinates = matrix_of(entry.coordinates, f"The layout {quoted(name)}")
            if len(coordinates) != rows.n:
                raise InvalidInput(
                    f"The layout {quoted(name)} has {len(coordinates)} rows for {rows.n} vectors."
                )
            supplied[name] = inputs.add_rows(upload_of(coordinates))
            entry = entry.model_copy(update={"coordinates": []})
        elif isinstance(entry, SetEntry):
            supplied[name] = inputs.pin(entry.set)
            ids = set_records.ids(source) if isinstance(source, str) else source.table.ids
            require_ids(ids, set(set_records.ids(entry.set)), f"The set {quoted(entry.set)}")
        entries.append(entry)
    # `options` may be a whole request, whose vectors must not be stored with the task.
    without_vectors = {field: getattr(options, field) for field in ReportOptions.model_fields}
    return ReportOptions(**without_vectors | {"projections": entries}), supplied


def load_layouts(
    blobs: Blobs, supplied: Mapping[str, Snapshot], rows: Table, metric: Metric
) -> dict[str, Floats]:
    """Each in the order of `rows`. A stored set is joined to them by id."""
    layouts = {}
    for name, snapshot in supplied.items():
        table = snapshot.load(blobs)
        if snapshot.name is not None:
            table = table.select(rows.ids, f"The set {quoted(snapshot.name)}")
            table.check_metric(metric)
        layouts[name] = table.vectors
    return layouts


def with_origin(result: Report, source: Snapshot) -> Report:
    """The computation saw only arrays, so this adds where they came from."""
    origin = {"set": source.name, "revision": source.revision, "recipe": source.recipe}
    provenance = result.provenance.model_copy(update=origin)
    columns = {"columns": source.columns, "other_columns": source.other_columns}
    return result.model_copy(update={"provenance": provenance, **columns})


def report_needs(rows: Snapshot, options: ReportOptions, supplied: Mapping[str, Snapshot]) -> Needs:
    """Memory counts the arrays that each step holds at its peak. `./run bench scale` checks it."""
    n = rows.n
    n_layouts = len(options.expanded_entries())
    sizes = options.sizes(n)
    runs = [
        (entry, options.runs(entry))
        for entry in options.expanded_entries().values()
        if isinstance(entry, MethodOptions)
    ]

    ids = 300 * n
    all_distances = 4 * n**2 if n <= DENSE_POINTS else BLOCK_BYTES
    vectors = n * rows.dim * (24 if rows.metric == "cosine" else 16)
    layouts = sum(40 * n * each.dim for each in supplied.values())
    n_neighbors = min(n, EXACT_POINTS) * sizes[-1]
    scores = n_layouts * (n * (140 + 24 * len(sizes)) + 8 * n_neighbors)
    classes = 32 * n_neighbors
    groups = 4 * min(n, 5000) ** 2 + 16 * n * n_layouts
    pairs = 100 * min(options.pairs, n**2 / 2)
    drawing = max((method.memory_bytes(n, rows.dim) + 100 * n * n_runs for method, n_runs in runs), default=0)
    memory = (
        IDLE_BYTES + ids + all_distances + vectors + layouts + scores + classes + max(pairs, drawing, groups)
    )

    preparing_seconds = n * rows.dim / 2e7
    scoring_seconds = n_layouts * (n**2 / 2e8 + options.pairs / 1e7)
    drawing_seconds = sum(n_runs * method.seconds(n, rows.dim) for method, n_runs in runs)
    return Needs(memory, preparing_seconds + scoring_seconds + drawing_seconds)
