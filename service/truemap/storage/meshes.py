"""Mesh files, stored by content, and the vectors and signatures that they gave."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.errors import Damaged
from truemap.contract.meshes import Recipe, RenderTarget
from truemap.storage.blob_refs import hold, is_held
from truemap.storage.blobs import Blobs
from truemap.storage.database import Database, in_batches
from truemap.storage.schema import blob_refs, mesh_vectors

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
        self._database = database
        self._blobs = blobs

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

    def any_in(self, segments: Sequence[str]) -> bool:
        """Whether a row of these segments has a stored mesh file."""
        queries = (
            blob_refs.select().where(blob_refs.c.owner.in_(batch)).limit(1) for batch in in_batches(segments)
        )
        return any(map(self._database.read, queries))

    def vectors(self, targets: Sequence[RenderTarget], recipe: Recipe) -> dict[RenderTarget, Floats]:
        """The vectors that are already known."""
        named = {str(target): target for target in targets}
        known = self.cached(list(named), recipe.model_dump_json())
        return {named[name]: np.frombuffer(vector, "<f4") for name, vector in known.items()}

    def remember(self, vectors: dict[RenderTarget, Floats], recipe: Recipe) -> None:
        records = {str(target): vector.astype("<f4").tobytes() for target, vector in vectors.items()}
        self.cache(records, recipe.model_dump_json())

    def cached(self, sources: Sequence[str], method: str) -> dict[str, bytes]:
        """What `method` has made of these files before."""
        query = mesh_vectors.select().where(mesh_vectors.c.recipe == method)
        return {
            row.source: row.vector
            for batch in in_batches(sources)
            for row in self._database.read(query.where(mesh_vectors.c.source.in_(batch)))
        }

    def cache(self, records: Mapping[str, bytes], method: str) -> None:
        # In one order, so that two workers cannot deadlock.
        if rows := [
            {"source": source, "recipe": method, "vector": records[source]} for source in sorted(records)
        ]:
            with self._database.transaction() as connection:
                connection.execute(self._database.insert_new(mesh_vectors), rows)
