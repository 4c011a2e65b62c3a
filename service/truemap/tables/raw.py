"""A file as an Arrow table, before its columns have roles."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.names import is_vector_name
from truemap.tables.validation import check_size

MAX_CANDIDATES_NAMED = 6
HEAD_BYTES = 2**12


class NamedFile(NamedTuple):
    name: str
    data: Any
    """An Arrow buffer."""

    @property
    def head(self) -> bytes:
        return self.data[:HEAD_BYTES].to_pybytes()


def _row(row: int) -> str:
    return f"Row {row}"


@dataclass(frozen=True)
class RawTable:
    table: Any
    index: str | None = None
    """The column that the file itself declares to name its rows."""
    about: dict[str, Any] = field(default_factory=dict)
    """Fields of `Rows` that the file holds beside its columns, such as the metric."""
    ignored: Sequence[str] = ()
    """What else the file holds."""
    delimiter: str | None = None
    """Set for a CSV or a sheet, where every cell is text, numbers included."""
    has_header: bool = True
    is_one_array: bool = False
    """Set for a bare matrix, which has no columns to speak of."""
    encoding: str | None = None
    """Set for text that was taken for cp1252 because it is not Unicode."""
    place: Callable[[int], str] = _row
    """Where a user finds a row, for messages."""


def as_lists(matrix: Floats) -> Any:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])


def leading_array(lengths: Mapping[str, int], matrices: Sequence[str], options: FileOptions) -> str:
    """Where arrays of several lengths stand side by side, the one that says how many rows there are."""
    if len({lengths[name] for name in matrices}) > 1:
        named = [name for name in matrices if name == options.vector_columns]
        named = named or list(filter(is_vector_name, matrices))
        if len(named) != 1:
            raise ambiguous("The vectors", "vector_columns", matrices)
        matrices = named
    n = lengths[matrices[0]]
    check_size(n, 1)
    for name in ("ids", "labels"):
        if lengths.get(name, n) != n:
            raise InvalidInput(f"There are {lengths[name]:,} {name} for {n:,} vectors.")
    return matrices[0]


def require_distinct(names: Sequence[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidInput(f"{count} columns are named {quoted(name)}. Give each its own name.")


def ambiguous(subject: str, option: str, candidates: Sequence[str]) -> InvalidInput:
    """The client respells `option='value'` as a flag where the command is in use."""
    choices = [f"{option}={quoted(name, 200)}" for name in candidates[:MAX_CANDIDATES_NAMED]]
    if unnamed := len(candidates) - len(choices):
        choices.append(f"one of {unnamed:,} more")
    return InvalidInput(f"{subject} could be in more than one place. Give {' or '.join(choices)}.")
