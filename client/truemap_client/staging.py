"""Sets that exist only for the length of one check."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from truemap_client.errors import ServiceError, TruemapError
from truemap_client.uploads import VECTOR_SUFFIXES, Source, as_array, names_a_set

if TYPE_CHECKING:
    from truemap_client.client import Client


@contextmanager
def staged_meshes(
    client: "Client", source: Any, against: str | None, may_be_missing: bool
) -> Iterator[Source]:
    """The source itself, or if it is meshes, a set of them made by the catalogue's recipe."""
    if not _is_meshes(client, source):
        yield source
        return
    recipe = _recipe_of(client, against, may_be_missing) if against else {}
    with _temporary(client) as name:
        client.embed(name, source, **{option: recipe.get(option) for option in ("model", "pose", "up_axis")})
        yield name


@contextmanager
def staged_copy(client: "Client", copy: Source, source: Source, ids: list[Any] | None) -> Iterator[str]:
    """The name of a set that holds `copy`. Without ids of its own, it is in the source's row order."""
    if names_a_set(copy):
        yield str(copy)
        return
    (rows, own_ids), in_order = _count_and_ids(client, copy), None
    if own_ids is None:
        expected, source_ids = _count_and_ids(client, source)
        if rows != expected:
            raise TruemapError(f"The copy has {rows} rows and no ids, but the batch has {expected} rows.")
        in_order = ids or source_ids
    with _temporary(client) as name:
        client.put_set(name, copy, ids=in_order)
        yield name


@contextmanager
def _temporary(client: "Client") -> Iterator[str]:
    name = f"tmp-{uuid4().hex}"
    try:
        yield name
    finally:
        with suppress(TruemapError):  # it may never have been made, and an earlier error matters more
            client.delete_set(name)


def _is_meshes(client: "Client", source: Source) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and isinstance(source[0], str | os.PathLike)
    if not isinstance(source, str | os.PathLike) or not (path := Path(source)).exists():
        return False
    if path.is_file() and path.suffix.lower() in VECTOR_SUFFIXES:
        return False
    return path.is_dir() or path.name.lower().endswith(tuple(client.info()["mesh_suffixes"]))


def _recipe_of(client: "Client", name: str, may_be_missing: bool) -> dict[str, Any]:
    """This refuses a catalogue that will not do before any mesh is embedded."""
    try:
        recipe = client.describe(name).recipe
    except ServiceError as error:
        if error.status == 404 and may_be_missing:
            return {}
        raise
    if recipe is None:
        raise TruemapError(f"The set {name!r} has plain vectors, which cannot be compared with meshes.")
    return recipe


def _count_and_ids(client: "Client", source: Source) -> tuple[int, list[Any] | None]:
    if names_a_set(source):
        ids = client.rows(str(source)).ids
        return len(ids), ids
    if not isinstance(source, str | os.PathLike):
        return len(as_array(source)), None
    try:
        loaded = np.load(source, mmap_mode="r")
        if isinstance(loaded, np.ndarray):
            return len(loaded), None
        with loaded:
            own = loaded["ids"].tolist() if "ids" in loaded else None
            return len(own or loaded["vectors" if "vectors" in loaded else loaded.files[0]]), own
    except (BadZipFile, EOFError, IndexError, TypeError, ValueError) as error:
        raise TruemapError(f"{source!s} is not an .npy or .npz file of vectors: {error}") from None
