"""The job that calibrates a mesh set's threshold."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Literal, get_args

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.check_requests import CalibrationRequest
from truemap.contract.check_results import Calibration
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.meshes import Change, FailedMesh, Recipe, RenderTarget
from truemap.contract.progress import Progress, span
from truemap.jobs.attempt import Attempt
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import MESH_NEEDS, Finished, Needs, Publication, Task
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import RESULT
from truemap.storage.set_records import StoredSet, record_calibration
from truemap.storage.store import Store
from truemap.tables.table import Table
from truemap.tasks.encoding import encode_all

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
                "For vectors, run a check and read its by_threshold."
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
        return self._recording(attempt.store, result)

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

    @contextmanager
    def _recording(self, store: Store, result: Calibration) -> Iterator[Publication]:
        write = partial(record_calibration, stored=self.source, min_similarity=result.recommended)
        with store.sets.locked(self.source.name):
            yield Publication({RESULT: result.model_dump_json().encode()}, write)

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
