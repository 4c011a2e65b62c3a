"""The job that turns uploaded mesh files into rows of a set."""

from collections.abc import Iterator, Sequence
from typing import IO, Literal, NamedTuple

import numpy as np

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import MODELS, Embedding, FailedMesh, Recipe, Subject
from truemap.contract.sets import MeshOptions
from truemap.jobs.encoding import encode_all
from truemap.jobs.inputs import Inputs
from truemap.jobs.task import Attempt, Task
from truemap.meshes.archives import folder_label, is_archive, members
from truemap.storage.jobs import RESULT
from truemap.storage.sets import check_fits
from truemap.tables.table import Table, Upload
from truemap.tables.validation import text_fault


class SentFile(NamedTuple):
    name: str
    label: str | None
    content: IO[bytes]


class StoredFile(NamedTuple):
    name: str
    label: str | None
    key: str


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
            check_fits(stored, MODELS[recipe.model].dim, None, recipe)
        uploads = [StoredFile(file.name, file.label, inputs.add_file(file.content)) for file in files]
        return cls(queue="mesh", set=name, recipe=recipe, options=options, uploads=uploads)

    def run(self, attempt: Attempt) -> None:
        store = attempt.store
        files, failed = self._unpack(attempt)
        encoded = encode_all(attempt, self.recipe, [Subject(file.key) for file in files], attempt.progress)
        rows = []
        for file in files:
            if cause := encoded.causes.get(Subject(file.key)):
                failed.append(FailedMesh(id=file.name, detail=cause))
            else:
                rows.append(file)
        matrix = np.array([encoded.vectors[Subject(file.key)] for file in rows], np.float32)
        table = Table(
            matrix.reshape(len(rows), MODELS[self.recipe.model].dim),
            ids=[file.name for file in rows],
            labels=[file.label for file in rows],
            sources=[file.key for file in rows],
        )
        with attempt.publishing():
            upload = Upload(table, recipe=self.recipe)
            change, conflicts = store.sets.append_meshes(self.set, upload, failed, self.options.on_conflict)
            refused = {failure.id for failure in conflicts}
            result = Embedding(
                embedded=len(rows) - len(refused),
                cached=sum(Subject(file.key) in encoded.cached and file.name not in refused for file in rows),
                failed=failed + conflicts,
                set=self.set,
                n=change.n,
                revision=change.revision,
            )
            store.jobs.succeed(attempt.job_id, {RESULT: result.model_dump_json().encode()})

    def _unpack(self, attempt: Attempt) -> tuple[list[StoredFile], list[FailedMesh]]:
        """Store each mesh by its hash, under the id that it will have."""
        files: dict[str, StoredFile] = {}
        failed = []
        for upload in self.uploads:
            for path, content in self._contents(attempt, upload):
                attempt.progress("unpacking", 0.0)
                row_id = self.options.id_prefix + path
                if fault := text_fault(row_id):
                    failed.append(FailedMesh(id=quoted(row_id), detail=f"The file's name {fault}."))
                elif isinstance(content, InvalidInput):
                    failed.append(FailedMesh(id=row_id, detail=str(content)))
                else:
                    key = attempt.store.meshes.keep(path, content, attempt.job_id)
                    file = StoredFile(row_id, upload.label or folder_label(path), key)
                    if files.setdefault(row_id, file) != file:
                        detail = "Another file in this upload has the same name. Send it with an id_prefix."
                        failed.append(FailedMesh(id=row_id, detail=detail))
        return list(files.values()), failed

    @staticmethod
    def _contents(attempt: Attempt, upload: StoredFile) -> Iterator[tuple[str, bytes | InvalidInput]]:
        with attempt.store.blobs.open(upload.key) as file:
            name = upload.name.removeprefix("./")
            if not is_archive(name):
                yield name, file.read(LIMITS.mesh_bytes + 1)  # enough for the reader to refuse it
                return
            # An archive that comes from a folder stays part of its members' ids, to tell them from another's.
            place = f"{name}/" if "/" in upload.name else ""
            try:
                yield from ((place + path, content) for path, content in members(name, file))
            except InvalidInput as error:
                yield name, error
