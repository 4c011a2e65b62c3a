"""From the files of an upload to stored meshes, each under the id that its row will have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import FailedMesh
from truemap.jobs.task import Attempt
from truemap.meshes.archives import folder_label, is_archive, members
from truemap.tables.validation import text_fault


class StoredFile(NamedTuple):
    name: str
    label: str | None
    key: str


def unpack(
    attempt: Attempt, uploads: Sequence[StoredFile], id_prefix: str
) -> tuple[list[StoredFile], list[FailedMesh]]:
    """Store each mesh by its hash, under the id that it will have."""
    files: dict[str, StoredFile] = {}
    failed = []
    for upload in uploads:
        for path, content in _contents(attempt, upload):
            attempt.progress("unpacking", 0.0)
            row_id = id_prefix + path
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
