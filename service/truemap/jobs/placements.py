"""The job that places new vectors on a finished layout."""

from dataclasses import replace
from typing import Literal

import orjson

from truemap.contract.comparable import require_comparable
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.reports import MAX_ROWS_IN_JSON
from truemap.jobs import compute
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import placement_bytes, require_room
from truemap.jobs.outputs import report_rows
from truemap.jobs.task import Attempt, Task
from truemap.storage.jobs import DETAILS, RESULT, output_key
from truemap.storage.segments import Snapshot
from truemap.tables.table import Upload

QUICK_PRODUCTS = 10**11
QUICK_NUMBERS = 5 * 10**7


class PlacementTask(Task):
    type: Literal["placement"] = "placement"
    known: Snapshot
    details: str
    """The blob with the layout."""
    layout: str
    new: Snapshot

    @classmethod
    def plan(cls, inputs: Inputs, job_id: str, layout: str, source: str | Upload) -> "PlacementTask":
        known, details = report_rows(inputs.store, job_id), output_key(job_id, DETAILS)
        inputs.hold([*known.segments, details])
        names = [
            each["name"] for each in orjson.loads(inputs.store.jobs.output(job_id, RESULT))["projections"]
        ]
        if layout not in names:
            raise NotFound(f"The job has no layout named {quoted(layout)}, only {quoted(names, 500)}.")
        if isinstance(source, Upload):
            source = replace(source, metric=known.metric)
        new = inputs.add_source(source)
        _check_fits(new, known)
        require_room(placement_bytes(known, new), inputs.memory_bytes)
        numbers = known.n * max(known.dim, 64)
        quick = numbers <= QUICK_NUMBERS and numbers * new.n <= QUICK_PRODUCTS
        return cls(queue="quick" if quick else "long", known=known, details=details, layout=layout, new=new)

    def run(self, attempt: Attempt) -> None:
        pool, store = attempt.workers.vectors[self.queue], attempt.store
        result = pool.watch(
            attempt.progress, compute.place, store.blobs, self.known, self.details, self.layout, self.new
        )
        with attempt.publishing():
            store.jobs.succeed(attempt.job_id, {RESULT: result})


def _check_fits(new: Snapshot, known: Snapshot) -> None:
    if not 0 < new.n <= MAX_ROWS_IN_JSON:
        raise InvalidInput(
            f"There are {new.n:,} vectors to place. Send from 1 to {MAX_ROWS_IN_JSON:,} at a time; "
            "no place depends on the others."
        )
    kind = new.kind._replace(recipe=new.recipe or known.recipe)  # a place is no verdict, so plain vectors may
    require_comparable(("The layout's vectors have", known.kind), ("these have", kind))
