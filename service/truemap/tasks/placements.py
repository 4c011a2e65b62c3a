"""The job that places new vectors on a finished layout."""

from dataclasses import replace
from typing import Literal

import orjson

from truemap.contract.comparable import require_comparable
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.progress import Progress
from truemap.contract.report_results import MAX_ROWS_IN_JSON
from truemap.contract.sizes import BLOCK_BYTES
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import IDLE_BYTES, ComputeTask, Needs, Outputs
from truemap.reports.arrays import ReportArrays
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import ARRAYS, RESULT, output_key
from truemap.storage.segments import Snapshot
from truemap.tables.table import Upload
from truemap.tasks.outputs import report_rows

PRODUCTS_PER_SECOND = 3.3e10
NUMBERS_PREPARED_PER_SECOND = 1.7e7


class PlacementTask(ComputeTask):
    type: Literal["placement"] = "placement"
    known: Snapshot
    details: str
    """The blob with the report's arrays."""
    layout: str
    new: Snapshot

    @classmethod
    def plan(cls, inputs: Inputs, job_id: str, layout: str, source: str | Upload) -> "PlacementTask":
        known = report_rows(inputs.store, job_id)
        details = output_key(job_id, ARRAYS)
        inputs.hold([*known.segments, details])
        names = [
            each["name"] for each in orjson.loads(inputs.store.jobs.output(job_id, RESULT))["projections"]
        ]
        if layout not in names:
            raise NotFound(f"The job has no layout named {quoted(layout)}, only {quoted(names, 500)}.")
        if isinstance(source, Upload):
            source = replace(source, metric=known.metric)
        new = inputs.add_source(source)
        _require_placeable(new, known)
        return cls(known=known, details=details, layout=layout, new=new)

    def needs(self) -> Needs:
        memory = IDLE_BYTES + 3 * BLOCK_BYTES + (self.known.n + self.new.n) * (1000 + 32 * self.known.dim)
        n_numbers = self.known.n * max(self.known.dim, 64)
        return Needs(
            memory, max(n_numbers / NUMBERS_PREPARED_PER_SECOND, self.new.n * n_numbers / PRODUCTS_PER_SECOND)
        )

    def compute(self, blobs: Blobs, job_id: str, progress: Progress) -> Outputs:
        from truemap.reports.placement import place

        metric = self.known.metric
        new = self.new.load(blobs)
        new.check_metric(metric)
        arrays = ReportArrays.from_bytes(blobs.get(self.details))
        result = place(
            self.known.load(blobs).vectors, metric, arrays, self.layout, new.vectors, new.ids, progress
        )
        return {RESULT: result.model_dump_json().encode()}


def _require_placeable(new: Snapshot, known: Snapshot) -> None:
    if not 0 < new.n <= MAX_ROWS_IN_JSON:
        raise InvalidInput(
            f"There are {new.n:,} vectors to place. Send from 1 to {MAX_ROWS_IN_JSON:,} at a time; "
            "no place depends on the others."
        )
    kind = new.kind._replace(recipe=new.recipe or known.recipe)  # a place is no verdict, so plain vectors may
    require_comparable(("The layout's vectors have", known.kind), ("these have", kind))
