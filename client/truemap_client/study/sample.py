"""Choosing the study's meshes."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from truemap_client.errors import TruemapError
from truemap_client.study import article, tree
from truemap_client.study.download import modelnet
from truemap_client.study.shapes import write_seats


@dataclass(frozen=True)
class Plan:
    """What the user asked for. None means the study's default."""

    source: Path | None
    download_url: str
    quick: bool
    classes: list[str] | None
    per_class: int | None
    focus: list[str] | None


@dataclass(frozen=True)
class Sample:
    origin: str
    files: dict[str, Path]
    """By id, which is `CLASS/FILE`, or `CLASS/SPLIT/FILE`."""
    focus: list[str]
    remarks: list[str]
    """Where the sample differs from what was asked for."""


@contextmanager
def take_sample(plan: Plan, suffixes: Collection[str]) -> Iterator[Sample]:
    per_class = plan.per_class or (article.QUICK_PER_CLASS if plan.quick else article.PER_CLASS)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if plan.source:
            source = plan.source
            origin = f"a sample of {plan.source.resolve().name}"
        elif plan.quick:
            write_seats(scratch, per_class)
            source = scratch
            origin = "synthetic seats built in code, not ModelNet40"
        else:
            source = modelnet(plan.download_url)
            origin = "a sample of ModelNet40 (Wu et al. 2015)"
        try:
            paths, focus, remarks = _choose(plan, per_class, _by_class(tree.paths_in(source, suffixes)))
            files = tree.files_for(source, list(paths.values()), scratch)
        except tree.DAMAGE:
            raise TruemapError(f"{source} is not a folder, or a whole zip or tar archive.") from None
        yield Sample(origin, {row_id: files[path] for row_id, path in paths.items()}, focus, remarks)


def _by_class(paths: Sequence[str]) -> dict[str, dict[str, str]]:
    """Each class's paths by id: its `train` files by name, then the rest."""
    classes: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(paths, key=lambda path: (_folder_of(path) != "train", path)):
        parts = PurePosixPath(path).parts
        depth = 3 if _folder_of(path) in ("train", "test") else 2
        if len(parts) >= depth:
            classes[parts[-depth]].setdefault("/".join(parts[-depth:]), path)
    if len(classes) < 2:
        raise TruemapError(
            "The study needs meshes of two or more classes, laid out as CLASS/train/FILE or CLASS/FILE."
        )
    return classes


def _folder_of(path: str) -> str:
    """In lower case, since the service passes over `Train` too when it labels a mesh."""
    return PurePosixPath(path).parent.name.lower()


def _choose(
    plan: Plan, per_class: int, available: dict[str, dict[str, str]]
) -> tuple[dict[str, str], list[str], list[str]]:
    """The paths by id, the focus classes, and the remarks."""
    remarks: list[str] = []
    default = article.CLASSES[: article.QUICK_CLASSES] if plan.quick else article.CLASSES
    wanted = plan.classes or default
    order = sorted(
        available, key=lambda name: (name not in (plan.focus or ()), name not in article.CLASSES, name)
    )
    classes = _among(order, wanted, 2 if plan.classes else len(wanted), "classes", remarks)
    focus = _among(classes, plan.focus or article.SEAT_CLASSES, 2, "focus classes", remarks)
    if short := [name for name in classes if len(available[name]) < per_class]:
        remarks.append(f"These classes have fewer than {per_class} meshes: {', '.join(short)}.")
    paths = {row_id: path for name in classes for row_id, path in list(available[name].items())[:per_class]}
    return paths, focus, remarks


def _among(
    available: Sequence[str], wanted: Sequence[str], at_least: int, kind: str, remarks: list[str]
) -> list[str]:
    """Those of `wanted` that are available, made up to `at_least` from the others."""
    chosen = [name for name in dict.fromkeys(wanted) if name in available]
    chosen += [name for name in available if name not in chosen][: max(0, at_least - len(chosen))]
    missing = [name for name in wanted if name not in available]
    if chosen != list(wanted):
        lack = f"The meshes lack the {kind} {', '.join(missing)}. " if missing else ""
        remarks.append(f"{lack}The {kind} used are {', '.join(chosen)}.")
    return chosen
