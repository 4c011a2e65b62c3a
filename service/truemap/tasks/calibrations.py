"""The jobs that calibrate a set's threshold."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Literal, get_args

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.check_requests import CalibrationRequest, LabelledPair
from truemap.contract.check_results import Calibration, PairCalibration
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.meshes import Change, FailedMesh, Recipe, RenderTarget
from truemap.contract.progress import Progress, span
from truemap.jobs.attempt import Attempt
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import IDLE_BYTES, MESH_NEEDS, Finished, Needs, Publication, Task
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import RESULT
from truemap.storage.set_records import StoredSet, record_calibration
from truemap.storage.store import Store
from truemap.tables.table import Table, require_ids
from truemap.tasks.encoding import encode_all

NUMBERS_READ_PER_SECOND = 3.3e7
CHANGES: tuple[Change, ...] = get_args(Change)


class CalibrationTask(Task):
    type: Literal["calibration"] = "calibration"
    source: StoredSet
    recipe: Recipe
    options: CalibrationRequest

    @classmethod
    def plan(cls, inputs: Inputs, name: str, options: CalibrationRequest) -> "CalibrationTask":
        source = inputs.pin(name)
        if source.recipe is None:
            raise InvalidInput(
                f"The set {quoted(name)} has no meshes to change. "
                "For vectors, send pairs that you have labelled, or run a check and read its by_threshold."
            )
        return cls(source=source, recipe=source.recipe, options=options)

    def needs(self) -> Needs:
        return MESH_NEEDS

    def run(self, attempt: Attempt) -> Finished:
        sample = self._sample(attempt)
        # Each mesh has a seed of its own, since one seed would turn them all the same way.
        rows = {
            RenderTarget(source, change, random.Random(f"{self.options.seed} {source}").getrandbits(32)): row
            for row, source in enumerate(map(str, sample.sources))
            for change in CHANGES
        }
        encoded = encode_all(attempt, self.recipe, list(rows), span(attempt.progress, 0, 0.95))
        changed: dict[Change, tuple[Floats, Floats]] = {}
        for change in CHANGES:
            if done := [target for target in encoded.vectors if target.change == change]:
                copies = np.array([encoded.vectors[target] for target in done])
                changed[change] = sample.vectors[[rows[target] for target in done]], copies
        failed = [
            FailedMesh(id=sample.ids[rows[target]], detail=f"{target.change}: {cause}")
            for target, cause in encoded.causes.items()
        ]
        if not changed:
            raise InvalidInput(f"No changed copy could be rendered. {failed[0].detail}")
        work = partial(self._calibrate, attempt.store.blobs, changed, len(sample), failed)
        result = attempt.pools.by_queue["long"].watch(span(attempt.progress, 0.95, 1), work)
        return _recording(attempt.store, self.source, result)

    def _calibrate(
        self,
        blobs: Blobs,
        changed: Mapping[Change, tuple[Floats, Floats]],
        n_sampled: int,
        failed: list[FailedMesh],
        progress: Progress,
    ) -> Calibration:
        from truemap.duplicates.calibration import calibrate

        return calibrate(self.source.load(blobs).vectors, changed, n_sampled, failed, progress)

    def _sample(self, attempt: Attempt) -> Table:
        """Rows with distinct mesh files, chosen whatever the set's order."""
        table = self.source.load(attempt.store.blobs)
        row_of = {source: row for row, source in enumerate(table.sources) if source}
        if not row_of:
            raise InvalidInput(
                f"The set {quoted(self.source.name)} has no stored meshes. Embed them into it first."
            )
        chosen = random.Random(self.options.seed).sample(
            sorted(row_of), min(self.options.sample, len(row_of))
        )
        return table.take([row_of[source] for source in chosen])


class PairCalibrationTask(Task):
    type: Literal["pair_calibration"] = "pair_calibration"
    source: StoredSet
    pairs: list[LabelledPair]

    @classmethod
    def plan(cls, inputs: Inputs, name: str, pairs: list[LabelledPair]) -> "PairCalibrationTask":
        source = inputs.pin(name)
        answers: dict[tuple[str, str], bool] = {}
        for a, b, is_duplicate in pairs:
            # A row matches itself at any threshold, so such a pair would only flatter.
            if a != b and answers.setdefault((min(a, b), max(a, b)), is_duplicate) != is_duplicate:
                raise InvalidInput(f"The pair of {quoted(a)} and {quoted(b)} is labelled both ways.")
        if len(set(answers.values())) < 2:
            raise InvalidInput(
                "A calibration needs pairs that are labelled as duplicates, and pairs that are not."
            )
        ids = list(dict.fromkeys(row_id for pair in answers for row_id in pair))
        present = set().union(*inputs.store.set_records.locate(source, ids).values())
        require_ids(ids, present, f"The set {quoted(name)}")
        return cls(source=source, pairs=[(*pair, answer) for pair, answer in answers.items()])

    def needs(self) -> Needs:
        n_rows = min(self.source.n, 2 * len(self.pairs))
        seconds = self.source.n * self.source.dim / NUMBERS_READ_PER_SECOND
        return Needs(IDLE_BYTES + n_rows * (1000 + 24 * self.source.dim), seconds)

    def run(self, attempt: Attempt) -> Finished:
        result = attempt.compute(attempt.progress, partial(self._calibrate, attempt.store.blobs))
        return _recording(attempt.store, self.source, result)

    def _calibrate(self, blobs: Blobs, progress: Progress) -> PairCalibration:
        from truemap.duplicates.calibration import calibrate_by_pairs

        first_ids, second_ids, answers = zip(*self.pairs, strict=True)
        wanted = {*first_ids, *second_ids}
        pieces = self.source.pieces(blobs)
        rows = Table.join([piece.select(list(wanted.intersection(piece.ids)), "The set") for piece in pieces])
        rows.check_metric("cosine")
        positions = rows.positions()
        a = np.array([positions[row_id] for row_id in first_ids])
        b = np.array([positions[row_id] for row_id in second_ids])
        return calibrate_by_pairs(rows.vectors, a, b, np.array(answers))


@contextmanager
def _recording(
    store: Store, source: StoredSet, result: Calibration | PairCalibration
) -> Iterator[Publication]:
    write = None
    if result.recommended is not None:
        write = partial(record_calibration, stored=source, min_similarity=result.recommended)
    with store.sets.locked(source.name):
        yield Publication({RESULT: result.model_dump_json().encode()}, write)
