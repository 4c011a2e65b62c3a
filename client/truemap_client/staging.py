"""Sets that exist only for the length of one check."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

import numpy as np

from truemap_client.errors import ServiceError, TruemapError
from truemap_client.uploads import Source, names_a_set

if TYPE_CHECKING:
    from truemap_client.client import Client


@contextmanager
def staged_meshes(client: "Client", source: Source, against: str | None) -> Iterator[Source]:
    """The source itself, or if it is meshes, a set of them made by the catalogue's recipe."""
    if not _is_meshes(client, source):
        yield source
        return
    recipe = _recipe_of(client, against) if against else {}
    with _temporary(client) as name:
        client.embed(
            name, Path(str(source)), **{option: recipe.get(option) for option in ("model", "pose", "up_axis")}
        )
        yield name


@contextmanager
def staged_copy(client: "Client", copy: Source, source: Source, ids: list[Any] | None) -> Iterator[str]:
    """The name of a set that holds `copy`. Without ids of its own, it is in the source's row order."""
    if names_a_set(copy):
        yield str(copy)
        return
    with _temporary(client) as name:
        if _ids_in(copy) is not None:
            ids = None
        elif ids is None:
            ids = client.rows(str(source)).ids if names_a_set(source) else _ids_in(source)
        client.put_set(name, copy, ids=ids)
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
    if not isinstance(source, str | os.PathLike) or not (path := Path(source)).exists():
        return False
    if path.suffix.lower() in (".npy", ".npz") and path.is_file():
        return False
    return path.is_dir() or path.name.lower().endswith(tuple(client.info()["mesh_suffixes"]))


def _recipe_of(client: "Client", name: str) -> dict[str, Any]:
    try:
        return client.describe(name).recipe or {}
    except ServiceError as error:
        if error.status != 404:  # whether the catalogue may be missing is for the check to say
            raise
        return {}


def _ids_in(vectors: Source) -> list[Any] | None:
    """The ids in an .npz file. What is wrong with a file is left for the service to say."""
    if isinstance(vectors, str | os.PathLike):
        with (
            suppress(BadZipFile, KeyError, OSError, ValueError),
            ZipFile(vectors) as file,
            file.open("ids.npy") as ids,
        ):
            return np.load(ids).tolist()
    return None
