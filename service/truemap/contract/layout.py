"""What a method is asked for, and what it returns."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from truemap.contract.arrays import Floats


class Run(NamedTuple):
    """One of the layouts that a method draws with the same options."""

    seed: int
    init: str | None
    """The start, for a method that has that option."""
    guess: Floats | None = None
    """Another layout of the same points, to start from instead."""


@dataclass(frozen=True)
class Layout:
    coordinates: Floats
    """(n, n_components), with one row for each point."""
    details: dict[str, Any] = field(default_factory=dict)
    """The fields of `Projection` that are particular to the method."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    """What else to keep with the layout."""
    notes: list[str] = field(default_factory=list)
