"""The jobs that turn mesh files into rows of a set."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Literal, NamedTuple

import numpy as np

from truemap.contract.comparable import VectorKind, require_comparable
from truemap.contract.errors import Conflict, quoted
from truemap.contract.meshes import MODELS, Embedding, FailedMesh, Recipe, Subject
from truemap.contract.sets import MeshOptions
from truemap.jobs.encoding import encode_all
from truemap.jobs.inputs import Inputs
from truemap.jobs.survivors import CheckedBatch
from truemap.jobs.task import Attempt, Task
from truemap.jobs.unpacking import StoredFile, unpack
from truemap.storage.catalog import PendingWrite
from truemap.storage.jobs import RESULT
from truemap.tables.table import Table, Upload


class SentFile(NamedTuple):
    name: str
    label: str | None
    content: IO[bytes]


class Embedded(NamedTuple):
    rows: Table
    failed: list[FailedMesh]
    cached: set[str]
    """The ids of the rows that needed no encoding."""


class MeshTask(Task):
    type: Literal["meshes"] = "meshes"
    set: str
    recipe: Recipe
    options: MeshOptions
    uploads: list[StoredFile]

    @classmethod
    def plan(
        cls, inputs: Inputs, name: str, files: Sequence[SentFile], options: MeshOptions, default: Recipe
    ) -> "MeshTask":
        stored = inputs.store.catalog.find(name)
        recipe = options.completed(stored.recipe if stored and stored.recipe else default)
        if stored:
            kind = VectorKind(MODELS[recipe.model].dim if options.encode else 0, recipe, None)
            require_comparable((f"The set {quoted(name)} has", stored.kind), ("these have", kind), Conflict)
        uploads = [StoredFile(file.name, file.label, inputs.add_file(file.content)) for file in files]
        return cls(queue="mesh", set=name, recipe=recipe, options=options, uploads=uploads)

    def run(self, attempt: Attempt) -> None:
        files, failed = unpack(attempt, self.uploads, self.options.id_prefix)
        rows = Table.of(
            np.empty((len(files), 0), np.float32),
            ids=[file.name for file in files],
            labels=[file.label for file in files],
            sources=[file.key for file in files],
        )
        embedded = _embed(attempt, rows, self.recipe) if self.options.encode else Embedded(rows, [], set())
        failed += embedded.failed
        upload = Upload(embedded.rows, recipe=self.recipe)
        appending = attempt.store.sets.appending_meshes(self.set, upload, failed, self.options.on_conflict)
        with attempt.publishing(), appending as (write, conflicts):
            added = set(embedded.rows.ids).difference(failure.id for failure in conflicts)
            _succeed(attempt, write, len(added), len(added & embedded.cached), failed + conflicts)


class SurvivorsTask(Task):
    """Embeds the meshes that a check kept, and adds them to its catalogue."""

    type: Literal["survivors"] = "survivors"
    set: str
    check: str

    @classmethod
    def plan(cls, inputs: Inputs, name: str, check: str) -> "SurvivorsTask":
        source = CheckedBatch(inputs.store, check, name).source
        inputs.hold(source.segments)
        if not inputs.store.meshes.any_in(source.segments) and source.n:
            raise Conflict(f"That check had no meshes. Send from_check to /v1/sets/{name}/vectors.")
        return cls(queue="mesh", set=name, check=check)

    def run(self, attempt: Attempt) -> None:
        batch = CheckedBatch(attempt.store, self.check, self.set)
        if answer := batch.earlier_answer():
            result = Embedding(
                embedded=answer.added, cached=0, failed=[], set=self.set, n=answer.n, revision=answer.revision
            )
            with attempt.publishing():
                attempt.store.jobs.succeed(attempt.job_id, {RESULT: result.model_dump_json().encode()})
            return
        assert batch.source.recipe is not None
        kept = batch.kept_rows()
        catalogue = attempt.store.catalog.find(self.set)
        if catalogue and not catalogue.dim:
            embedded = Embedded(replace(kept, vectors=kept.vectors[:, :0]), [], set())
        elif kept.dim:
            embedded = Embedded(kept, [], set(kept.ids))
        else:
            embedded = _embed(attempt, kept, batch.source.recipe)
        with attempt.publishing(), batch.adding(embedded.rows) as write:
            _succeed(attempt, write, write.change.added, len(embedded.cached), embedded.failed)


def _embed(attempt: Attempt, rows: Table, recipe: Recipe) -> Embedded:
    subjects = [Subject(str(source)) for source in rows.sources]
    encoded = encode_all(attempt, recipe, subjects, attempt.progress)
    by_id = dict(zip(rows.ids, subjects, strict=True))
    done = [row for row, subject in enumerate(subjects) if subject in encoded.vectors]
    vectors = np.array([encoded.vectors[subjects[row]] for row in done], np.float32)
    return Embedded(
        replace(rows.take(done), vectors=vectors.reshape(len(done), MODELS[recipe.model].dim)),
        [
            FailedMesh(id=row_id, detail=encoded.causes[each])
            for row_id, each in by_id.items()
            if each in encoded.causes
        ],
        {row_id for row_id, subject in by_id.items() if subject in encoded.cached},
    )


def _succeed(
    attempt: Attempt, write: PendingWrite, embedded: int, cached: int, failed: list[FailedMesh]
) -> None:
    after = write.change
    result = Embedding(
        embedded=embedded, cached=cached, failed=failed, set=after.name, n=after.n, revision=after.revision
    )
    attempt.store.jobs.succeed(
        attempt.job_id, {RESULT: result.model_dump_json().encode()}, write=write.record
    )
