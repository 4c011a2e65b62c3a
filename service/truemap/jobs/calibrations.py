"""The job that calibrates a mesh set's threshold."""

import random
from functools import partial
from typing import Literal, get_args

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.checks import CalibrationRequest
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.meshes import Change, FailedMesh, Recipe, Subject
from truemap.contract.progress import span
from truemap.jobs import compute
from truemap.jobs.encoding import encode_all
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import Attempt, Task
from truemap.storage.catalog import StoredSet, record_calibration
from truemap.storage.jobs import RESULT
from truemap.tables.table import Table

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
        return cls(queue="mesh", source=source, recipe=source.recipe, options=options)

    def run(self, attempt: Attempt) -> None:
        store, sample = attempt.store, self._sample(attempt)
        # Each mesh has a seed of its own, since one seed would turn them all the same way.
        rows = {
            Subject(source, change, random.Random(f"{self.options.seed} {source}").getrandbits(32)): row
            for row, source in enumerate(map(str, sample.sources))
            for change in CHANGES
        }
        encoded = encode_all(attempt, self.recipe, list(rows), span(attempt.progress, 0, 0.95))
        changed: dict[Change, tuple[Floats, Floats]] = {}
        for change in CHANGES:
            if done := [subject for subject in encoded.vectors if subject.change == change]:
                copies = np.array([encoded.vectors[subject] for subject in done])
                changed[change] = sample.vectors[[rows[subject] for subject in done]], copies
        failed = [
            FailedMesh(id=sample.ids[rows[subject]], detail=f"{subject.change}: {cause}")
            for subject, cause in encoded.causes.items()
        ]
        if not changed:
            raise InvalidInput(f"No changed copy could be rendered. {failed[0].detail}")
        result = attempt.workers.vectors["long"].watch(
            span(attempt.progress, 0.95, 1),
            compute.calibrate,
            store.blobs,
            self.source,
            changed,
            len(sample),
            failed,
        )
        with attempt.publishing(), store.sets.locked(self.source.name):
            store.jobs.succeed(
                attempt.job_id,
                {RESULT: result.model_dump_json().encode()},
                write=partial(record_calibration, stored=self.source, min_similarity=result.recommended),
            )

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
