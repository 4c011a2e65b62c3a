"""From the files of an upload to stored meshes, each under the id that its row will have."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.meshes import FailedMesh
from truemap.jobs.attempt import Attempt
from truemap.meshes.archives import ARCHIVES, READABLE, Content, content_of, folder_label, is_archive, members
from truemap.meshes.limits import check_byte_count
from truemap.meshes.side_files import MATERIALS, SideFiles, folded, named_files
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
    for label, path, content in _contents(attempt, uploads):
        attempt.progress("unpacking", 0.0)
        row_id = id_prefix + path
        if fault := text_fault(row_id):
            failed.append(FailedMesh(id=quoted(row_id), detail=f"The file's name {fault}."))
        elif isinstance(content, InvalidInput):
            failed.append(FailedMesh(id=row_id, detail=str(content)))
        else:
            key = attempt.store.meshes.keep(path, content, attempt.job_id)
            file = StoredFile(row_id, label or folder_label(path), key)
            if files.setdefault(row_id, file) != file:
                detail = "Another file in this upload has the same name. Send it with an id_prefix."
                failed.append(FailedMesh(id=row_id, detail=detail))
    return list(files.values()), failed


def _contents(attempt: Attempt, uploads: Sequence[StoredFile]) -> Iterator[tuple[str | None, str, Content]]:
    """Each mesh's label, path and content. A part that a mesh names is not a mesh of its own."""
    named: set[str] = set()

    def read_and_note(upload: StoredFile) -> bytes:
        data = _read(attempt, upload)
        named.update(named_files(upload.name, data))
        return data

    side_files = SideFiles((upload.name, partial(read_and_note, upload)) for upload in uploads)
    has_meshes = any(upload.name.lower().endswith(READABLE) for upload in uploads)
    for upload in sorted(uploads, key=lambda upload: not upload.name.lower().endswith(READABLE + ARCHIVES)):
        name = upload.name.removeprefix("./")
        if is_archive(name):
            yield from ((upload.label, *member) for member in _members(attempt, upload, name))
        elif has_meshes and name.lower().endswith(MATERIALS):
            continue
        elif name.lower().endswith(READABLE) or folded(name) not in named:
            read = partial(side_files.joined, name, partial(read_and_note, upload))
            yield upload.label, name, content_of(read)


def _members(attempt: Attempt, upload: StoredFile, name: str) -> Iterator[tuple[str, Content]]:
    # An archive that comes from a folder stays part of its members' ids, to tell them from another's.
    place = f"{name}/" if "/" in upload.name else ""
    with attempt.store.blobs.open(upload.key) as file:
        try:
            yield from ((place + path, content) for path, content in members(name, file, attempt.progress))
        except InvalidInput as error:
            yield name, error


def _read(attempt: Attempt, upload: StoredFile) -> bytes:
    with attempt.store.blobs.open(upload.key) as file:
        check_byte_count(file.seek(0, os.SEEK_END))
        file.seek(0)
        return file.read()
