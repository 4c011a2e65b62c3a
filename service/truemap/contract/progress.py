"""The one callback through which computation reports to its caller."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str, float], None]
"""Takes the stage and the fraction done. It raises `Cancelled` to stop the work."""


class Cancelled(Exception):
    pass


def silent(stage: str, fraction: float) -> None:
    """Progress that nobody watches."""


def span(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a part of the work that runs from `start` to `end` of the whole."""
    return lambda stage, fraction: progress(stage, start + (end - start) * fraction)


def spans(parts: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each of some equal parts of the work, with its callback."""
    for done, part in enumerate(parts):
        yield part, span(progress, done / len(parts), (done + 1) / len(parts))
