"""What a method returns."""

from dataclasses import dataclass, field
from typing import Any

from truemap.contract.arrays import Floats


@dataclass(frozen=True)
class Layout:
    coordinates: Floats
    """(n, n_components), with one row for each point."""
    details: dict[str, Any] = field(default_factory=dict)
    """The fields of `Projection` that are particular to the method."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    """What else to keep with the layout."""
    notes: list[str] = field(default_factory=list)
