"""Sets that exist only for the length of one job."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

from truemap_client.errors import ServiceError, TruemapError
from truemap_client.frames import is_frame
from truemap_client.mesh_files import is_hidden, mesh_files
from truemap_client.results import Embedding, SetInfo
from truemap_client.sets import SetsClient
from truemap_client.uploads import (
    COLUMN_OPTIONS,
    FILE_OPTIONS,
    SET_MARK,
    Source,
    has_vector_suffix,
    set_named,
)

COLUMN_MARK = "column:"
"""Before a name, it says that a column of the batch's own table is meant."""


class Staging(ExitStack):
    """Each set that it stores is deleted on exit. `options` are the job's, and say how to read its source."""

    def __init__(self, client: SetsClient, source: Any, options: Mapping[str, Any]) -> None:
        super().__init__()
        self._client = client
        self._source = source
        self._reading = {option: options.get(option) for option in FILE_OPTIONS}
        self._metric = options.get("metric")
        self._model = options.get("model")

    def source(self, ids: list[Any] | None = None) -> SetInfo:
        """The source as a set, without its other columns."""
        if (name := set_named(self._source)) is not None:
            return self._client.describe(name)
        return self._vectors(self._source, ids=ids, **self._reading | {"keep_columns": False})

    def copy(self, copy: Source, ids: list[Any] | None = None) -> str:
        """The set with other vectors for the source's rows: a set, a file, an array, or a column's name.

        Without ids of its own, it takes the source's, in their order.
        """
        name = set_named(copy)
        if name is not None and not may_be_a_column(str(copy), self._source):
            return name
        original = self.source(ids)
        reading = self._reading | {"keep_columns": False}
        if name is None:
            is_same_format = _format(copy) == _format(self._source)
            return self._vectors(copy, ids_from=original.name, **reading if is_same_format else {}).name
        if self._client.has_set(name):
            if original.columns and name in original.columns.ignored:
                raise TruemapError(
                    f"{name!r} is ambiguous: it is a column of the batch, and a stored set. "
                    f"Write {COLUMN_MARK}{name} for the column, or {SET_MARK}{name} for the set."
                )
            return name
        column = {"vector_columns": name.removeprefix(COLUMN_MARK), "id_column": False}
        with _blaming(f"There is no file or set {name!r}, so it was taken for a column"):
            return self._vectors(
                self._source, ids_from=original.name, metric=self._metric, **reading | column
            ).name

    def other(self, other: Source, column: str | None, ids: list[Any] | None) -> str:
        """The second set of a comparison. It is read as the source is, but for its `column` of vectors."""
        if set_named(other) is not None:
            return self.copy(other, ids)
        reading = self._reading_for(other) | ({"vector_columns": column} if column else {})
        metric = self._metric or (self.source().metric if set_named(self._source) else None)
        with _blaming(f"In {other if _is_path(other) else 'the other set'}"):
            return self._vectors(other, metric=metric, **reading).name

    def catalogue(self, vectors: Source) -> SetInfo:
        """A set of the vectors in an array, a table, a file, or the files of a folder."""
        title = str(vectors) if _is_path(vectors) else "against"
        name = self.enter_context(_temporary(self._client, title))
        metric = self._metric or (self.source().metric if set_named(self._source) else None)
        for part in self._vector_files(Path(title)) if _is_path(vectors) else [vectors]:
            reading = self._reading_for(part)
            with _blaming(f"In {part if _is_path(part) else title}"):
                stored = self._client.append(name, part, metric=metric, **reading)
                if self._model and not stored.model:  # only now, since a name would override the file's own
                    self._client.put_set(name, part, metric=metric, model=self._model, **reading)
        return stored

    def mesh_catalogue(self, place: Path, batch: Mapping[str, Path], encode: bool) -> Embedding:
        """The meshes there, by their paths. The batch's own files are left out, or each would leak."""
        own = {path.resolve() for path in batch.values()}
        found = mesh_files(place, self._client.info()["mesh_suffixes"])
        others = {name: path for name, path in found.items() if path.resolve() not in own}
        if not others:
            raise TruemapError(f"{place} has no meshes but those of the batch. Leave out against.")
        name = self.enter_context(_temporary(self._client, str(place)))
        folder = place if place.is_dir() else place.parent
        return self._client.embed(name, others, encode=encode, id_prefix=f"{folder}/")

    def meshes(self, files: Mapping[str, Path], against: str | None, may_be_new: bool, encode: bool) -> str:
        """A set of these meshes, with the catalogue's recipe."""
        recipe = _recipe_of(self._client, against, may_be_new) if against else {}
        name = self.enter_context(_temporary(self._client, "the batch"))
        options = {option: recipe.get(option) for option in ("model", "pose", "up_axis", "reference")}
        return self._client.embed(name, files, encode=encode, **options).set

    def _reading_for(self, vectors: Source) -> dict[str, Any]:
        """Those of the source's options that apply to other rows too."""
        is_same_format = _format(vectors) == _format(self._source)
        shared = FILE_OPTIONS if is_same_format else COLUMN_OPTIONS if _has_columns(vectors) else ()
        return {option: self._reading[option] for option in shared if option != "metadata"}

    def _vectors(self, vectors: Source, **fields: Any) -> SetInfo:
        name = self.enter_context(_temporary(self._client, str(vectors) if _is_path(vectors) else "vectors"))
        return self._client.put_set(name, vectors, **fields)

    def _vector_files(self, place: Path) -> list[Source]:
        found = [place]
        if place.is_dir():
            inside = {path.relative_to(place).as_posix(): path for path in sorted(place.rglob("*"))}
            found = [path for name, path in inside.items() if has_vector_suffix(name) and not is_hidden(name)]
        own = Path(self._source).resolve() if _is_path(self._source) else None
        if others := [path for path in found if path.resolve() != own and not path.is_dir()]:
            return list(others)
        raise TruemapError(f"{place} has no vectors to check against, other than those of the batch.")


def may_be_a_column(copy: str, source: Source) -> bool:
    return _has_columns(source) and set_named(copy) == copy


def is_meshes(client: SetsClient, source: Source) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and _is_path(source[0])
    if not _is_path(source) or not (path := Path(cast(str, source))).exists():
        return False
    if path.is_file() and has_vector_suffix(path.name):
        return False
    return path.is_dir() or path.name.lower().endswith(tuple(client.info()["mesh_suffixes"]))


@contextmanager
def _temporary(client: SetsClient, title: str) -> Iterator[str]:
    """Errors call it by its title."""
    name = f"tmp-{uuid4().hex}"
    try:
        yield name
    except TruemapError as error:
        error.args = (str(error).replace(name, title),)
        raise
    finally:
        with suppress(TruemapError):  # it may never have been made, and an earlier error matters more
            client.delete_set(name)


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        error.args = (f"{subject}: {error}",)
        raise


def _recipe_of(client: SetsClient, name: str, may_be_missing: bool) -> dict[str, Any]:
    """This refuses a catalogue that will not do before any mesh is embedded."""
    try:
        recipe = client.describe(name).recipe
    except ServiceError as error:
        if error.status == 404 and may_be_missing:
            return {}
        if error.status == 404:
            error.args = (f"{error} To start a new catalogue, give create_against (--create).",)
        raise
    if recipe is None:
        raise TruemapError(f"The set {name!r} has plain vectors, which cannot be compared with meshes.")
    return recipe


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _format(source: Any) -> str:
    """A file's suffix. An array is sent as an .npy file."""
    return Path(source).suffix.lower() if _is_path(source) else "table" if is_frame(source) else ".npy"


def _has_columns(source: Any) -> bool:
    return set_named(source) is None and _format(source) != ".npy"
