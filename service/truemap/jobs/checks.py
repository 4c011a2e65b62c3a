"""The job behind checks."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import Literal, get_args

from truemap.analysis.mesh_screening import MeshScreen
from truemap.analysis.screened import Screening
from truemap.contract.checks import MESH_OPTIONS, CheckOptions, LayoutMeasure
from truemap.contract.comparable import require_comparable
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.progress import span
from truemap.jobs import compute
from truemap.jobs.inputs import Inputs
from truemap.jobs.memory import check_bytes, require_room
from truemap.jobs.outputs import pair_list_path
from truemap.jobs.reports import gather_layouts, queue_for
from truemap.jobs.surfaces import Renderers
from truemap.jobs.survivors import SURVIVORS, Survivors
from truemap.jobs.task import Attempt, Task
from truemap.storage.catalog import StoredSet
from truemap.storage.segments import Snapshot
from truemap.tables.table import Table, Upload

QUICK_PRODUCTS = 10**11
QUICK_NUMBERS = 10**8
SCREENING_SHARE = 0.95
HOW_TO_CHOOSE = (
    "This check needs a threshold. Give min_similarity (1 finds exact copies, and 0.98 is a fair start) or "
    "max_distance. Each result counts the pairs at other thresholds, so that you can adjust it."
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
    by_shape: bool = False
    """Whether the batch has mesh files, whose surfaces decide."""

    @classmethod
    def plan(cls, inputs: Inputs, source: str | Upload, request: CheckOptions) -> "CheckTask":
        _check_rules(request)
        notes, against = [], None
        if request.against:
            against = _pin_catalogue(inputs, request.against, request.create_against, bool(request.given()))
            if against is None:
                notes.append(f"There is no set {quoted(request.against)} yet, so it was taken for empty.")
        if isinstance(source, Upload):
            source = replace(source, metric=source.metric or (against.metric if against else None))
            if request.min_similarity is not None:
                source.table.check_metric("cosine")
        uses_vectors = bool(request.given() or request.projection or request.reduction)
        rows = inputs.add_source(source, needs_vectors=uses_vectors)
        by_shape = rows.recipe is not None and (not rows.n or inputs.store.meshes.any_in(rows.segments))
        if not by_shape:
            _refuse_mesh_options(request)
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
        lacks_a_threshold = request.needs_a_threshold(by_shape) and not request.given()
        if calibrated and rows.dim and lacks_a_threshold:
            fields["min_similarity"] = calibrated[0].calibrated_similarity
            notes.append(f"The threshold is from the calibration of the set {quoted(calibrated[0].name)}.")
        elif lacks_a_threshold:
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
            queue="mesh" if by_shape else "quick" if quick else "long",
            by_shape=by_shape,
            source=rows,
            stored_prefix=request.id_prefix or _prefix_for_unnamed(source),
            against=against,
            options=CheckOptions(**fields),
            supplied=supplied,
            notes=notes,
        )

    def run(self, attempt: Attempt) -> None:
        store = attempt.store
        screening = self._screen_meshes(attempt) if self.by_shape else None
        # A mesh check's last step is brief, and a mesh worker has no warm process for vectors.
        pool = attempt.workers.renderers if self.by_shape else attempt.workers.vectors[self.queue]
        outputs = pool.watch(
            span(attempt.progress, SCREENING_SHARE if screening else 0, 1),
            compute.check,
            store.blobs,
            attempt.job_id,
            self.source,
            self.against,
            self.options,
            self.supplied,
            self.notes,
            screening,
        )
        if self.options.given() or self.by_shape:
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

    def _screen_meshes(self, attempt: Attempt) -> Screening:
        threshold = self.options.given()
        dim = self.source.dim if threshold else 0

        def load(rows: Snapshot | None) -> Table:
            pieces = rows.pieces(attempt.store.blobs) if rows else []
            return Table.join(
                [
                    Table.empty(dim),
                    *(replace(piece, vectors=piece.vectors[:, :dim].copy()) for piece in pieces),
                ]
            )

        tools = Renderers(attempt, threshold, span(attempt.progress, 0, SCREENING_SHARE))
        screen = MeshScreen(load(self.source), load(self.against), self.options, tools)
        return screen.run(partial(pair_list_path, attempt.job_id))


def _refuse_mesh_options(request: CheckOptions) -> None:
    given = [option for option in MESH_OPTIONS if getattr(request, option) is not None]
    if given or "review_rate" in request.require:
        raise InvalidInput(
            f"{given[0] if given else 'review_rate'} is for meshes, and this batch has only vectors."
        )


def _pin_catalogue(inputs: Inputs, name: str, may_be_new: bool, needs_vectors: bool) -> StoredSet | None:
    try:
        return inputs.pin(name, needs_vectors)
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
    kind = rows.kind
    if rows.recipe and not (rows.dim and against.dim):  # meshes may be stored without vectors
        kind = kind._replace(dim=against.dim)
    require_comparable(("The batch has", kind), (f"{subject} has", against.kind))
    if rows.metric != against.metric and request.max_distance is not None:
        raise InvalidInput(
            f"The batch has the metric {rows.metric}, but {subject} has {against.metric}, so max_distance is "
            "ambiguous. Give both one metric, or use min_similarity."
        )
