"""The job behind checks."""

import hashlib
from dataclasses import replace
from typing import Literal, get_args

from truemap.contract.checks import CheckOptions, LayoutMeasure
from truemap.contract.comparable import require_comparable
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.jobs import compute
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import check_bytes, require_room
from truemap.jobs.reports import gather_layouts, queue_for
from truemap.jobs.survivors import SURVIVORS, Survivors
from truemap.jobs.task import Attempt, Task
from truemap.storage.catalog import StoredSet
from truemap.storage.segments import Snapshot
from truemap.tables.table import Upload

QUICK_PRODUCTS = 10**11
QUICK_NUMBERS = 10**8
HOW_TO_CHOOSE = (
    "This check needs a threshold. Give min_similarity (1 finds exact copies, and 0.98 is a fair start for "
    "meshes) or max_distance; each result counts the pairs at other thresholds, so that you can adjust it. "
    "For a mesh set, POST /v1/sets/NAME/calibrations, or run `truemap calibrate NAME`, to have one measured."
)


class CheckTask(Task):
    type: Literal["check"] = "check"
    source: Snapshot
    stored_prefix: str
    """What a kept row's id begins with in the catalogue."""
    against: StoredSet | None
    options: CheckOptions
    supplied: dict[str, Snapshot]
    notes: list[str]

    @classmethod
    def plan(cls, inputs: Inputs, source: str | Upload, request: CheckOptions) -> "CheckTask":
        _check_rules(request)
        notes, against = [], None
        if request.against:
            against = _pin_catalogue(inputs, request.against, request.create_against)
            if against is None:
                notes.append(f"There is no set {quoted(request.against)} yet, so it was taken for empty.")
        if isinstance(source, Upload):
            source = replace(source, metric=source.metric or (against.metric if against else None))
            if request.min_similarity is not None:
                source.table.check_metric("cosine")
        rows = inputs.add_source(source)
        require_room(check_bytes(rows), inputs.memory_bytes)
        if against and rows.name == against.name:
            raise InvalidInput(
                f"Every row of {quoted(against.name)} would be a leak of itself. To find the set's "
                "duplicates, leave out 'against'."
            )
        if against:
            _check_comparable(rows, against, request)

        fields = {field: getattr(request, field) for field in CheckOptions.model_fields}
        calibrated = [
            each for each in (against, rows) if isinstance(each, StoredSet) and each.calibrated_similarity
        ]
        if calibrated and not request.given():
            fields["min_similarity"] = calibrated[0].calibrated_similarity
            notes.append(f"The threshold is from the calibration of the set {quoted(calibrated[0].name)}.")
        elif request.needs_a_threshold() and not request.given():
            raise InvalidInput(HOW_TO_CHOOSE)

        compared = rows.n + (against.n if against else 0)
        quick = rows.n * compared * rows.dim <= QUICK_PRODUCTS and compared * rows.dim <= QUICK_NUMBERS
        quick &= not request.reduction or rows.n <= 1000
        supplied: dict[str, Snapshot] = {}
        if scoring := request.report_options(rows.n):
            scoring, supplied = gather_layouts(inputs, source, rows, scoring)
            fields["projection"] = scoring.projections[0]
            quick &= queue_for(rows, scoring) == "quick"
        return cls(
            queue="quick" if quick else "long",
            source=rows,
            stored_prefix=request.id_prefix or _prefix_for_unnamed(source),
            against=against,
            options=CheckOptions(**fields),
            supplied=supplied,
            notes=notes,
        )

    def run(self, attempt: Attempt) -> None:
        pool, store = attempt.workers.vectors[self.queue], attempt.store
        outputs = pool.watch(
            attempt.progress,
            compute.check,
            store.blobs,
            attempt.job_id,
            self.source,
            self.against,
            self.options,
            self.supplied,
            self.notes,
        )
        if self.options.given():
            survivors = Survivors(
                source=self.source,
                id_prefix=self.options.id_prefix,
                stored_prefix=self.stored_prefix,
                against=self.options.against,
                against_version=self.against and self.against.version,
            )
            outputs[SURVIVORS] = survivors.model_dump_json().encode()
        with attempt.publishing():
            store.jobs.succeed(attempt.job_id, outputs, keep=self.source.segments)


def _pin_catalogue(inputs: Inputs, name: str, may_be_new: bool) -> StoredSet | None:
    try:
        return inputs.pin(name)
    except NotFound as error:
        if may_be_new:
            return None
        raise NotFound(f"{error} To start a new catalogue, give create_against (--create).") from None


def _prefix_for_unnamed(source: str | Upload) -> str:
    """Rows without ids are stored under their batch's hash, so that two batches' row numbers never meet."""
    if isinstance(source, str) or source.has_ids:
        return ""
    return f"{hashlib.sha256(source.table.vectors.data).hexdigest()[:12]}/"


def _check_rules(request: CheckOptions) -> None:
    if "leak_rate" in request.require and not request.against:
        raise InvalidInput("A rule on leak_rate needs a catalogue. Name one as 'against'.")
    needy = [measure for measure in request.require if measure in get_args(LayoutMeasure)]
    if not request.projection and (needy or request.copy_threshold):
        raise InvalidInput(f"{needy[0] if needy else 'copy_threshold'} needs a 'projection' to speak of.")


def _check_comparable(rows: Snapshot, against: StoredSet, request: CheckOptions) -> None:
    subject = f"the set {quoted(against.name)}"
    require_comparable(("The batch has", rows.kind), (f"{subject} has", against.kind))
    if rows.metric != against.metric and request.max_distance is not None:
        raise InvalidInput(
            f"The batch has the metric {rows.metric}, but {subject} has {against.metric}, so max_distance is "
            "ambiguous. Give both one metric, or use min_similarity."
        )
