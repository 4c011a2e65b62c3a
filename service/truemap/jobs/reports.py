"""The job behind projections and reports."""

from typing import Literal

from truemap.contract.entries import CoordinatesEntry, SetEntry
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.jobs import Queue
from truemap.contract.requests import ReportOptions
from truemap.jobs import compute
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import report_bytes, require_room
from truemap.jobs.task import Attempt, Task
from truemap.storage.segments import Snapshot
from truemap.tables.table import Upload, require_ids
from truemap.tables.validation import matrix_of, upload_of

QUICK_SECONDS = 3.0


class ReportTask(Task):
    type: Literal["report"] = "report"
    source: Snapshot
    options: ReportOptions
    supplied: dict[str, Snapshot]

    @classmethod
    def plan(cls, inputs: Inputs, source: str | Upload, options: ReportOptions) -> "ReportTask":
        rows = inputs.add_source(source)
        options, supplied = gather_layouts(inputs, source, rows, options)
        return cls(queue=queue_for(rows, options), source=rows, options=options, supplied=supplied)

    def run(self, attempt: Attempt) -> None:
        pool, store = attempt.workers.vectors[self.queue], attempt.store
        outputs = pool.watch(
            attempt.progress, compute.report, store.blobs, self.source, self.options, self.supplied
        )
        with attempt.publishing():
            store.jobs.succeed(attempt.job_id, outputs, keep=self.source.segments)


def gather_layouts(
    inputs: Inputs, source: str | Upload, rows: Snapshot, options: ReportOptions
) -> tuple[ReportOptions, dict[str, Snapshot]]:
    """Check the options against the rows, and move the layouts made elsewhere out of them into blobs."""
    options.check(rows.n, rows.dim)
    catalog, entries, supplied = inputs.store.catalog, [], {}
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
            ids = catalog.ids(source) if isinstance(source, str) else source.table.ids
            require_ids(ids, set(catalog.ids(entry.set)), f"The set {quoted(entry.set)}")
        entries.append(entry)
    require_room(report_bytes(rows, options, list(supplied.values())), inputs.memory_bytes)
    kept = {field: getattr(options, field) for field in ReportOptions.model_fields}
    return ReportOptions(**kept | {"projections": entries}), supplied


def queue_for(rows: Snapshot, options: ReportOptions) -> Queue:
    """By a rough guess at the time on two cores."""
    thousands, entries = rows.n / 1000, options.layouts().values()
    seconds = thousands * rows.dim / 20_000 + len(entries) * (thousands**2 / 100 + options.pairs / 1e7)
    for entry in entries:
        if getattr(entry, "method", "pca") != "pca":
            passes = getattr(entry, "max_iter", None) or getattr(entry, "n_epochs", None) or 500
            slowness = 20 if getattr(entry, "reference", False) else 1
            seconds += options.runs(entry) * slowness * passes / 500 * (0.05 + thousands / 6)
    return "quick" if seconds <= QUICK_SECONDS else "long"
