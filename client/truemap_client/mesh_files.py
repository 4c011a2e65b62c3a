"""Finding users' mesh files, and sending them in batches."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from truemap_client.errors import TruemapError
from truemap_client.side_files import side_files_of
from truemap_client.uploads import BATCH_BYTES

Meshes = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Mapping[str, Path]
"""Files, folders and archives, or files by the ids that they should have."""

BATCH_FILES = 100


def mesh_files(meshes: Meshes, suffixes: Collection[str], qualify: bool = False) -> dict[str, Path]:
    """Each file by the name to send: its path within a folder, or its name if it was given by itself.

    If two names clash and we may `qualify` them, all are paths within the folder that holds every file.
    """
    if isinstance(meshes, Mapping):
        return dict(meshes)
    found: list[tuple[str, Path]] = []
    for place in map(Path, [meshes] if isinstance(meshes, str | os.PathLike) else meshes):
        if not place.exists():
            raise TruemapError(f"There is no file or folder {place}.")
        if place.is_dir():  # "./" tells the service to make an archive's name part of its members' ids
            found += [(f"./{name}", path) for name, path in meshes_in(place, suffixes).items()]
        else:
            found.append((place.name, place))
    files: dict[str, Path] = {}
    by_id: dict[str, Path] = {}
    for name, path in found:
        if by_id.setdefault(name.removeprefix("./"), path).samefile(path):
            files.setdefault(name, path)
        elif qualify:
            folder = os.path.commonpath([os.path.abspath(path) for _, path in found])  # noqa: PTH100
            return {f"./{Path(os.path.relpath(path, folder)).as_posix()}": path for _, path in found}
        else:
            other = by_id[name.removeprefix("./")]
            raise TruemapError(f"{other} and {path} would both have one id. Give a folder with both.")
    if not files:
        raise TruemapError("No mesh files were found there.")
    return files


def by_real_file(files: Mapping[str, Path]) -> dict[str, list[Path]]:
    """One name for each file, with every path to it. A link is no copy: to delete its target loses both."""
    names: dict[Path, list[str]] = {}
    for name, path in files.items():
        names.setdefault(path.resolve(), []).append(name)
    for aliases in names.values():
        aliases.sort(key=lambda name: files[name].absolute() != files[name].resolve())
    return {aliases[0]: [files[name] for name in aliases] for aliases in names.values()}


def common_folder(files: Mapping[str, Path]) -> str:
    """The folder that the names are paths in, or nothing if there are several."""
    folders = {os.path.abspath(path).removesuffix(name.removeprefix("./")) for name, path in files.items()}  # noqa: PTH100
    return os.fsencode(folders.pop()).decode(errors="replace").rstrip("/") if len(folders) == 1 else ""


def meshes_in(folder: Path, suffixes: Collection[str]) -> dict[str, Path]:
    found = {}
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_raise):
        above = {each.resolve() for each in (Path(parent), *Path(parent).parents)}
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in above]  # links may loop
        for path in (Path(parent, name) for name in names):
            found[path.relative_to(folder).as_posix()] = path
    return {name: found[name] for name in sorted(found) if is_mesh(name, suffixes)}


def is_mesh(path: str, suffixes: Collection[str]) -> bool:
    return path.lower().endswith(tuple(suffixes)) and not is_hidden(path)


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.removeprefix("./").split("/"))


def in_batches(files: Mapping[str, Path]) -> Iterator[dict[str, Path]]:
    """The files of each request. A mesh's side files go in the same one."""
    side_files = {name: side_files_of(name, path) for name, path in files.items()}
    carried = {path.resolve() for each in side_files.values() for path in each.values()}
    batch: dict[str, Path] = {}
    size = 0
    for name, path in files.items():
        if carried and path.resolve() in carried:
            continue
        group = {name: path, **side_files[name]}
        added = sum(each.stat().st_size for each in group.values())
        clashes = any(batch.get(key, each) != each for key, each in group.items())
        if batch and (len(batch) >= BATCH_FILES or size + added > BATCH_BYTES or clashes):
            yield batch
            batch = {}
            size = 0
        batch |= group
        size += added
    yield batch


def _raise(error: OSError) -> None:
    raise error
