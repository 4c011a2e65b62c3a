"""The job that turns uploaded mesh files into rows of a set."""

from collections.abc import Sequence
from typing import IO, Literal, NamedTuple

import numpy as np

from truemap.contract.comparable import VectorKind, require_comparable
from truemap.contract.errors import Conflict, quoted
from truemap.contract.meshes import MODELS, Embedding, FailedMesh, Recipe, Subject
from truemap.contract.sets import MeshOptions
from truemap.jobs.encoding import encode_all
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import Attempt, Task
from truemap.jobs.unpacking import StoredFile, unpack
from truemap.storage.jobs import RESULT
from truemap.tables.table import Table, Upload


class SentFile(NamedTuple):
    name: str
    label: str | None
    content: IO[bytes]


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
            kind = VectorKind(MODELS[recipe.model].dim, recipe, None)
            require_comparable((f"The set {quoted(name)} has", stored.kind), ("these have", kind), Conflict)
        uploads = [StoredFile(file.name, file.label, inputs.add_file(file.content)) for file in files]
        return cls(queue="mesh", set=name, recipe=recipe, options=options, uploads=uploads)

    def run(self, attempt: Attempt) -> None:
        store = attempt.store
        files, failed = unpack(attempt, self.uploads, self.options.id_prefix)
        encoded = encode_all(attempt, self.recipe, [Subject(file.key) for file in files], attempt.progress)
        rows = []
        for file in files:
            if cause := encoded.causes.get(Subject(file.key)):
                failed.append(FailedMesh(id=file.name, detail=cause))
            else:
                rows.append(file)
        matrix = np.array([encoded.vectors[Subject(file.key)] for file in rows], np.float32)
        table = Table.of(
            matrix.reshape(len(rows), MODELS[self.recipe.model].dim),
            ids=[file.name for file in rows],
            labels=[file.label for file in rows],
            sources=[file.key for file in rows],
        )
        upload = Upload(table, recipe=self.recipe)
        appending = store.sets.appending_meshes(self.set, upload, failed, self.options.on_conflict)
        with attempt.publishing(), appending as (write, conflicts):
            refused = {failure.id for failure in conflicts}
            result = Embedding(
                embedded=len(rows) - len(refused),
                cached=sum(Subject(file.key) in encoded.cached and file.name not in refused for file in rows),
                failed=failed + conflicts,
                set=self.set,
                n=write.change.n,
                revision=write.change.revision,
            )
            store.jobs.succeed(
                attempt.job_id, {RESULT: result.model_dump_json().encode()}, write=write.record
            )
