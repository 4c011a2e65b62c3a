"""The jobs that turn mesh files into rows of a set."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import IO, Literal, NamedTuple

import numpy as np

from truemap.contract.comparable import VectorKind, require_comparable
from truemap.contract.errors import Conflict, quoted
from truemap.contract.meshes import MODELS, Embedding, FailedMesh, Recipe, RenderTarget
from truemap.contract.sets import MeshOptions, SetChange
from truemap.jobs.attempt import Attempt
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import MESH_NEEDS, Finished, Needs, Outputs, Publication, Task
from truemap.storage.jobs import RESULT
from truemap.storage.store import Store
from truemap.tables.table import Table, Upload
from truemap.tasks.encoding import encode_all
from truemap.tasks.survivors import CheckedBatch
from truemap.tasks.unpacking import StoredFile, unpack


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
        stored = inputs.store.set_records.find(name)
        recipe = options.completed(stored.recipe if stored and stored.recipe else default)
        if stored:
            kind = VectorKind(MODELS[recipe.model].dim if options.encode else 0, recipe, None)
            require_comparable((f"The set {quoted(name)} has", stored.kind), ("these have", kind), Conflict)
        uploads = [StoredFile(file.name, file.label, inputs.add_file(file.content)) for file in files]
        return cls(set=name, recipe=recipe, options=options, uploads=uploads)

    def needs(self) -> Needs:
        return MESH_NEEDS

    def job_name(self, file_names: Mapping[str, str]) -> str:
        return self.set

    def run(self, attempt: Attempt) -> Finished:
        files, failed = unpack(attempt, self.uploads, self.options.id_prefix)
        rows = Table.of(
            np.empty((len(files), 0), np.float32),
            ids=[file.name for file in files],
            labels=[file.label for file in files],
            sources=[file.key for file in files],
        )
        embedded = _embed(attempt, rows, self.recipe) if self.options.encode else Embedded(rows, [], set())
        return self._appending(attempt.store, embedded, failed + embedded.failed)

    @contextmanager
    def _appending(self, store: Store, embedded: Embedded, failed: list[FailedMesh]) -> Iterator[Publication]:
        upload = Upload(embedded.rows, recipe=self.recipe)
        appending = store.sets.appending_meshes(self.set, upload, failed, self.options.on_conflict)
        with appending as (write, conflicts):
            added = set(embedded.rows.ids).difference(failure.id for failure in conflicts)
            outputs = _outputs(write.change, len(added), len(added & embedded.cached), failed + conflicts)
            yield Publication(outputs, write.record)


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
        return cls(set=name, check=check)

    def needs(self) -> Needs:
        return MESH_NEEDS

    def job_name(self, file_names: Mapping[str, str]) -> str:
        return self.set

    def run(self, attempt: Attempt) -> Finished:
        batch = CheckedBatch(attempt.store, self.check, self.set)
        if earlier := batch.earlier_answer():
            return nullcontext(Publication(_outputs(earlier, earlier.added, n_cached=0, failed=[])))
        assert batch.source.recipe is not None
        kept = batch.kept_rows()
        catalogue = attempt.store.set_records.find(self.set)
        if catalogue and not catalogue.dim:
            embedded = Embedded(replace(kept, vectors=kept.vectors[:, :0]), [], set())
        elif kept.dim:
            embedded = Embedded(kept, [], set(kept.ids))
        else:
            embedded = _embed(attempt, kept, batch.source.recipe)
        return _adding(batch, embedded)


@contextmanager
def _adding(batch: CheckedBatch, embedded: Embedded) -> Iterator[Publication]:
    with batch.adding(embedded.rows) as write:
        outputs = _outputs(write.change, write.change.added, len(embedded.cached), embedded.failed)
        yield Publication(outputs, write.record)


def _embed(attempt: Attempt, rows: Table, recipe: Recipe) -> Embedded:
    targets = [RenderTarget(str(source)) for source in rows.sources]
    encoded = encode_all(attempt, recipe, targets, attempt.progress)
    by_id = dict(zip(rows.ids, targets, strict=True))
    done = [row for row, target in enumerate(targets) if target in encoded.vectors]
    vectors = np.array([encoded.vectors[targets[row]] for row in done], np.float32)
    return Embedded(
        replace(rows.take(done), vectors=vectors.reshape(len(done), MODELS[recipe.model].dim)),
        [
            FailedMesh(id=row_id, detail=encoded.causes[each])
            for row_id, each in by_id.items()
            if each in encoded.causes
        ],
        {row_id for row_id, target in by_id.items() if target in encoded.cached},
    )


def _outputs(change: SetChange, n_embedded: int, n_cached: int, failed: list[FailedMesh]) -> Outputs:
    result = Embedding(
        embedded=n_embedded,
        cached=n_cached,
        failed=failed,
        set=change.name,
        n=change.n,
        revision=change.revision,
    )
    return {RESULT: result.model_dump_json().encode()}
