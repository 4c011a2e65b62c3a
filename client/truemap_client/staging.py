"""Sets that exist only for the length of one check."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from truemap_client.errors import ServiceError, TruemapError
from truemap_client.sets import SetsClient
from truemap_client.uploads import FILE_OPTIONS, VECTOR_SUFFIXES, Source, set_named


@contextmanager
def staged_meshes(
    client: SetsClient, files: Mapping[str, Path], against: str | None, may_be_missing: bool, encode: bool
) -> Iterator[str]:
    """A set of these meshes, with the catalogue's recipe."""
    recipe = _recipe_of(client, against, may_be_missing) if against else {}
    with _temporary(client) as name:
        client.embed(
            name,
            files,
            encode=encode,
            **{option: recipe.get(option) for option in ("model", "pose", "up_axis")},
        )
        yield name


@contextmanager
def staged_copy(
    client: SetsClient, copy: Source, source: Source, ids: list[Any] | None, **options: Any
) -> Iterator[str]:
    """The name of a set that holds `copy`. Without ids of its own, it takes the source's, in their order.

    Those of `options` that say how to read the source also apply to a copy in the same format.
    """
    if (name := set_named(copy)) is not None:
        yield name
        return
    reading = {option: options.get(option) for option in FILE_OPTIONS}
    with ExitStack() as stack:

        def stored(vectors: Source, **fields: Any) -> str:
            name = stack.enter_context(_temporary(client))
            client.put_set(name, vectors, **fields)
            return name

        order = set_named(source) or stored(source, ids=ids, **reading)
        yield stored(copy, ids_from=order, **(reading if _suffix(copy) == _suffix(source) else {}))


@contextmanager
def _temporary(client: SetsClient) -> Iterator[str]:
    name = f"tmp-{uuid4().hex}"
    try:
        yield name
    finally:
        with suppress(TruemapError):  # it may never have been made, and an earlier error matters more
            client.delete_set(name)


def is_meshes(client: SetsClient, source: Source) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and isinstance(source[0], str | os.PathLike)
    if not isinstance(source, str | os.PathLike) or not (path := Path(source)).exists():
        return False
    if path.is_file() and path.suffix.lower() in VECTOR_SUFFIXES:
        return False
    return path.is_dir() or path.name.lower().endswith(tuple(client.info()["mesh_suffixes"]))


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


def _suffix(source: Source) -> str | None:
    return Path(source).suffix.lower() if isinstance(source, str | os.PathLike) else None
