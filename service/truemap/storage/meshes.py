"""Mesh files, stored by content, and the vectors that they gave."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from operator import itemgetter

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.errors import Damaged
from truemap.contract.meshes import Recipe, Subject
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, in_batches
from truemap.storage.holds import hold, is_held
from truemap.storage.schema import mesh_vectors

SUFFIX = re.compile(r"(\.tar)?\.[a-z0-9]{1,8}\Z")


def read_mesh_file(blobs: Blobs, key: str) -> bytes:
    """A stored mesh file. Its key has its hash, so damage cannot pass for another shape."""
    with suppress(FileNotFoundError):
        data = blobs.get(key)
        if hashlib.sha256(data).hexdigest() in key:
            return data
    raise Damaged.of("The mesh's file", "embed that file again")


class MeshStore:
    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._database, self._blobs = database, blobs

    def keep(self, name: str, data: bytes, owner: str) -> str:
        """Store a file and return its key: its SHA-256, and its suffix, which decides how it is read."""
        suffix = SUFFIX.search(name.lower())
        key = f"meshes/{hashlib.sha256(data).hexdigest()}{suffix[0] if suffix else ''}"
        with self._database.writing() as connection:  # first, as a copy may be about to be collected
            hold(connection, owner, [key])
        self._blobs.put(key, data)
        return key

    def keep_beside(self, source: str, key: str, data: bytes) -> None:
        """Store something that was made from a mesh, for as long as the mesh is stored."""
        with self._database.writing() as connection:
            if not is_held(connection, source):  # as after a cancellation
                return
            hold(connection, source, [key])
        self._blobs.put(key, data)

    def vectors(self, subjects: Sequence[Subject], recipe: Recipe) -> dict[Subject, Floats]:
        """The vectors that are already known."""
        named = {str(subject): subject for subject in subjects}
        query = mesh_vectors.select().where(mesh_vectors.c.recipe == recipe.model_dump_json())
        return {
            named[row.source]: np.frombuffer(row.vector, "<f4")
            for batch in in_batches(list(named))
            for row in self._database.read(query.where(mesh_vectors.c.source.in_(batch)))
        }

    def remember(self, vectors: dict[Subject, Floats], recipe: Recipe) -> None:
        rows = [
            {
                "source": str(subject),
                "recipe": recipe.model_dump_json(),
                "vector": vector.astype("<f4").tobytes(),
            }
            for subject, vector in vectors.items()
        ]
        if rows:
            rows.sort(key=itemgetter("source"))  # in one order, so that two workers cannot deadlock
            with self._database.transaction() as connection:
                connection.execute(self._database.insert_new(mesh_vectors), rows)
