"""The job behind checks."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Literal

import orjson

from truemap.contract.arrays import Indices
from truemap.contract.check_requests import HOW_TO_CHOOSE, LAYOUT_MEASURES, MESH_OPTIONS, CheckOptions
from truemap.contract.check_results import Check, Excerpts, Verdict
from truemap.contract.comparable import require_comparable
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.progress import Progress, span
from truemap.contract.sizes import BLOCK_BYTES
from truemap.duplicates.outcome import Deduplication
from truemap.jobs.attempt import Attempt
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import IDLE_BYTES, ComputeTask, Finished, Needs, Outputs, Publication
from truemap.shapes.deduplication import MeshDeduplicator
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import ARRAYS, RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.set_records import StoredSet
from truemap.tables.table import Table, Upload, require_columns
from truemap.tasks.outputs import EXCERPTS, REPORT, ROWS, pair_list_path, rows_output
from truemap.tasks.reports import gather_layouts, load_layouts, report_needs, with_origin
from truemap.tasks.surfaces import Renderers
from truemap.tasks.survivors import SURVIVORS, Survivors

PRODUCTS_PER_SECOND = 3.3e10
NUMBERS_READ_PER_SECOND = 3.3e7
REDUCED_ROWS_PER_SECOND = 340
MESH_SHARE = 0.95
"""Of a mesh check's progress, the part in which surfaces are compared."""


class CheckTask(ComputeTask):
    type: Literal["check"] = "check"
    source: Snapshot
    """The batch."""
    against: StoredSet | None
    """The catalogue. It is None also where the options name one that does not exist yet."""
    stored_prefix: str
    """What a kept row's id begins with in the catalogue: `id_prefix`, or for rows without ids a hash."""
    options: CheckOptions
    supplied: dict[str, Snapshot]
    """The projection's rows, if it was made elsewhere."""
    notes: list[str]
    by_shape: bool = False
    """Whether the batch has mesh files, whose surfaces decide."""

    @classmethod
    def plan(cls, inputs: Inputs, source: str | Upload, request: CheckOptions) -> "CheckTask":
        _refuse_rules_without_a_subject(request)
        against = _pin_catalogue(inputs, request)
        batch = _add_batch(inputs, source, against, request)
        by_shape = batch.recipe is not None and (not batch.n or inputs.store.meshes.any_in(batch.segments))
        if not by_shape:
            _refuse_mesh_options(request)
        _require_usable_options(source, batch, by_shape, request)
        if against:
            _require_usable_catalogue(batch, against, request)

        notes = []
        if request.against and not against:
            notes.append(f"There is no set {quoted(request.against)} yet, so it was taken for empty.")
        options = {field: getattr(request, field) for field in CheckOptions.model_fields}
        if request.needs_a_threshold(by_shape) and not request.threshold_or_none():
            calibrated = _calibrated_set(batch, against)
            options["min_similarity"] = calibrated.calibrated_similarity
            notes.append(f"The threshold is from the calibration of the set {quoted(calibrated.name)}.")
        supplied: dict[str, Snapshot] = {}
        if report_options := request.report_options(batch.n):
            report_options, supplied = gather_layouts(inputs, source, batch, report_options)
            options["projection"] = report_options.projections[0]
        return cls(
            source=batch,
            against=against,
            stored_prefix=request.id_prefix or _prefix_for_unnamed(source),
            options=CheckOptions(**options),
            supplied=supplied,
            notes=notes,
            by_shape=by_shape,
        )

    def needs(self) -> Needs:
        batch = self.source
        n_known = self.against.n if self.against else 0
        # The catalogue's vectors pass through in pieces. The ids of its rows that come close are kept.
        memory = IDLE_BYTES + 2 * BLOCK_BYTES + batch.n * (1000 + 20 * batch.dim) + 300 * n_known
        n_numbers = (batch.n + n_known) * batch.dim
        seconds = max(batch.n * n_numbers / PRODUCTS_PER_SECOND, n_numbers / NUMBERS_READ_PER_SECOND)
        if self.options.reduction:
            seconds += batch.n / REDUCED_ROWS_PER_SECOND
        if report_options := self.options.report_options(batch.n):
            of_report = report_needs(batch, report_options, self.supplied)
            memory = max(memory, of_report.memory_bytes)
            seconds += of_report.seconds
        return Needs(memory, seconds, reads_meshes=self.by_shape)

    def kept_blobs(self) -> Sequence[str]:
        return self.source.segments

    def job_name(self, file_names: Mapping[str, str]) -> str:
        batch = self.source.name or file_names.get("file", "vectors")
        return f"{batch} against {self.options.against}" if self.options.against else batch

    def verdict_in(self, outputs: Outputs) -> Verdict:
        return orjson.loads(outputs[RESULT])["verdict"]

    def run(self, attempt: Attempt) -> Finished:
        if not self.by_shape:
            return super().run(attempt)
        deduplication = self._deduplicate_meshes(attempt, span(attempt.progress, 0, MESH_SHARE))
        work = partial(self.compute, attempt.store.blobs, attempt.job_id, deduplication=deduplication)
        return nullcontext(Publication(attempt.compute(span(attempt.progress, MESH_SHARE, 1), work)))

    def compute(
        self, blobs: Blobs, job_id: str, progress: Progress, deduplication: Deduplication | None = None
    ) -> Outputs:
        from truemap.checks.check import check_rows
        from truemap.duplicates.deduplication import Catalogue

        source = self.source
        catalogue = Catalogue(0, []) if self.options.against else None
        if self.against:
            # The plan has refused recipes, and names of models, that differ.
            is_same_model = bool(source.recipe or (source.model and self.against.model))
            catalogue = Catalogue(self.against.n, self.against.pieces(blobs), is_same_model)
        rows = source.load(blobs, with_other=True)
        checked = check_rows(
            rows,
            self.options,
            source.metric,
            catalogue,
            supplied=load_layouts(blobs, self.supplied, rows, source.metric),
            failed=source.failed,
            deduplication=deduplication,
            order=self._order(blobs, rows),
            link=partial(pair_list_path, job_id),
            progress=progress,
        )
        notes = checked.result.notes + self.notes
        known_columns = self.against.other_columns if self.against else []
        other_columns = list(dict.fromkeys([*source.other_columns, *known_columns]))
        about_the_rows = {"columns": source.columns, "other_columns": other_columns, "notes": notes}
        result = checked.result.model_copy(update=about_the_rows)
        outputs = {RESULT: result.model_dump_json().encode(), ROWS: rows_output(source)}
        if other_columns:
            outputs[EXCERPTS] = self._excerpts(blobs, result, rows).model_dump_json().encode()
        for name, pairs in checked.pair_tables.items():
            outputs[name] = pairs.to_bytes()
        if checked.reported:
            outputs[REPORT] = with_origin(checked.reported.result, source).model_dump_json().encode()
            outputs[ARRAYS] = checked.reported.arrays.to_bytes()
        if self.options.threshold_or_none() or self.by_shape:
            outputs[SURVIVORS] = self._survivors().model_dump_json().encode()
        return outputs

    def _order(self, blobs: Blobs, rows: Table) -> Indices | None:
        known_ids: set[str] = set()
        if self.against and self.options.same_id == "update":
            own_ids = set(rows.prefixed(self.options.id_prefix).ids)
            known_ids = {
                row_id for piece in self.against.pieces(blobs) for row_id in own_ids.intersection(piece.ids)
            }
        if not (known_ids or self.options.preferred_column()):
            return None
        from truemap.duplicates.preference import preferred_order

        return preferred_order(rows, self.options, known_ids)

    def _excerpts(self, blobs: Blobs, result: Check, rows: Table) -> Excerpts:
        from truemap.checks.excerpts import excerpts_for

        against = self.against
        catalogue = against.pieces(blobs, with_other=True) if against and against.other_columns else []
        return excerpts_for(result, rows.prefixed(self.options.id_prefix), catalogue)

    def _survivors(self) -> Survivors:
        return Survivors(
            source=self.source,
            id_prefix=self.options.id_prefix,
            stored_prefix=self.stored_prefix,
            against=self.options.against,
            against_version=self.against and self.against.version,
            replaces=self.options.same_id == "update",
        )

    def _deduplicate_meshes(self, attempt: Attempt, progress: Progress) -> Deduplication:
        threshold = self.options.threshold_or_none()
        dim = self.source.dim if threshold else 0  # vectors serve only to apply a threshold

        def load(rows: Snapshot | None) -> Table:
            pieces = rows.pieces(attempt.store.blobs) if rows else []
            narrowed = (replace(piece, vectors=piece.vectors[:, :dim].copy()) for piece in pieces)
            return Table.join([Table.empty(dim), *narrowed])

        tools = Renderers(attempt, threshold, progress)
        deduplicator = MeshDeduplicator(load(self.source), load(self.against), self.options, tools)
        return deduplicator.run(partial(pair_list_path, attempt.job_id))


def _pin_catalogue(inputs: Inputs, request: CheckOptions) -> StoredSet | None:
    if not request.against:
        return None
    try:
        return inputs.pin(request.against, needs_vectors=bool(request.threshold_or_none()))
    except NotFound as error:
        if request.create_against:
            return None
        raise NotFound(f"{error} To start a new catalogue, give create_against (--create).") from None


def _add_batch(
    inputs: Inputs, source: str | Upload, against: StoredSet | None, request: CheckOptions
) -> Snapshot:
    if isinstance(source, Upload):
        source = replace(source, metric=source.metric or (against.metric if against else None))
        if request.min_similarity is not None:
            source.table.check_metric("cosine")
    needs_vectors = bool(request.threshold_or_none() or request.projection or request.reduction)
    return inputs.add_source(source, needs_vectors)


def _calibrated_set(batch: Snapshot, against: StoredSet | None) -> StoredSet:
    """The one whose calibration stands in for a threshold."""
    for rows in (against, batch):
        if batch.dim and isinstance(rows, StoredSet) and rows.calibrated_similarity:
            return rows
    raise InvalidInput(HOW_TO_CHOOSE)


def _prefix_for_unnamed(source: str | Upload) -> str:
    """Rows without ids are stored under their batch's hash, so that two batches' row numbers never meet."""
    if isinstance(source, str) or source.has_ids:
        return ""
    return f"{hashlib.sha256(source.table.vectors.data).hexdigest()[:12]}/"


def _refuse_rules_without_a_subject(request: CheckOptions) -> None:
    if "leak_rate" in request.require and not request.against:
        raise InvalidInput("A rule on leak_rate needs a catalogue. Name one as 'against'.")
    about_a_layout = [measure for measure in request.require if measure in LAYOUT_MEASURES]
    about_a_layout += ["copy_threshold"] if request.copy_threshold else []
    if about_a_layout and not request.projection:
        raise InvalidInput(f"{about_a_layout[0]} needs a 'projection' to speak of.")


def _require_usable_options(
    source: str | Upload, batch: Snapshot, by_shape: bool, request: CheckOptions
) -> None:
    if column := request.preferred_column():
        require_columns([column], batch.other_columns)
    if request.same_id == "update" and by_shape:
        raise InvalidInput("same_id='update' is for vectors. Replace meshes with truemap embed --replace.")
    if request.same_id == "update" and isinstance(source, Upload) and not source.has_ids:
        raise InvalidInput(
            "same_id='update' needs ids, and these rows have none. Name their column as id_column."
        )


def _refuse_mesh_options(request: CheckOptions) -> None:
    given = [option for option in MESH_OPTIONS if getattr(request, option) is not None]
    given += ["review_rate"] if "review_rate" in request.require else []
    if given:
        raise InvalidInput(f"{given[0]} is for meshes, and this batch has only vectors.")


def _require_usable_catalogue(batch: Snapshot, against: StoredSet, request: CheckOptions) -> None:
    if batch.name == against.name:
        raise InvalidInput(
            f"Every row of {quoted(against.name)} would be a leak of itself. To find the set's "
            "duplicates, leave out 'against'."
        )
    subject = f"the set {quoted(against.name)}"
    kind = batch.kind
    if batch.recipe and not (batch.dim and against.dim):  # meshes may be stored without vectors
        kind = kind._replace(dim=against.dim)
    require_comparable(("The batch has", kind), (f"{subject} has", against.kind))
    if batch.metric != against.metric and request.max_distance is not None:
        raise InvalidInput(
            f"The batch has the metric {batch.metric}, but {subject} has {against.metric}, so max_distance "
            "is ambiguous. Give both one metric, or use min_similarity."
        )
