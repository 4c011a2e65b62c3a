"""Which columns have the vector: the one column of lists, or else the one series."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.tables import names as naming
from truemap.tables.cells import Kind, is_list_type, sample, words_in
from truemap.tables.raw import RawTable, ambiguous

Kinds = Callable[[str], Kind]

MAX_SMALL = 4
"""So few numbers may be a plot, a place or a box, which stands beside the vector."""
LISTS_JUDGED = 8
ROWS_JUDGED = 1000


class Candidate(NamedTuple):
    columns: list[str]
    size: int
    is_whole: bool = False
    """Whether these are lists of whole numbers, as a text's tokens are."""
    is_ragged: bool = False
    suspects: Sequence[int] = ()
    """The dimensions that only their values can tell from ids or labels."""


def likely_vector(raw: RawTable, free: list[str], kind: Kinds) -> Candidate:
    """`free` are the columns that have no other role."""
    by_stem = defaultdict(list)
    for name in free:
        if not is_list_type(raw.table.field(name).type):  # a matrix X and its classes y are no series
            by_stem[naming.stem(name)].append(name)
    candidates = [found for group in by_stem.values() if (found := _series(raw, group, kind))]
    in_a_series = {name for candidate in candidates for name in candidate.columns}
    rest = [name for name in free if name not in in_a_series]
    lists = [_lists(raw, name) for name in rest if kind(name) == "lists"]
    strays = [name for name in rest if kind(name) == "numbers"]

    if len(named := [each for each in lists if naming.is_vector_name(each.columns[0])]) == 1:
        return named[0]
    candidates = _likeliest([*lists, *candidates])
    if len(candidates) > 1:
        raise ambiguous("The vector", "vector_columns", [_spelt(raw, each.columns) for each in candidates])
    chosen = candidates[0] if candidates else Candidate(strays, len(strays), suspects=range(len(strays)))
    is_small = chosen.size <= MAX_SMALL and len(chosen.columns) < MAX_SMALL
    _refuse_packed(raw, rest, kind, chosen.columns, is_doubtful=is_small or not candidates)
    if not chosen.columns:
        columns = quoted(raw.table.column_names, 200)
        raise InvalidInput(f"No column has numbers or lists of numbers. The columns are {columns}.")
    if candidates and len(chosen.columns) > 1:
        # Numbers beside a series are other columns, unless the series may be just some of the dimensions.
        is_axes = naming.stem(chosen.columns[0]) == naming.AXES
        if len(strays) >= (1 if is_axes else chosen.size):
            together = [name for name in free if name in strays or name in chosen.columns]
            raise ambiguous(
                "The vector", "vector_columns", [_spelt(raw, chosen.columns), _spelt(raw, together)]
            )
    return chosen


def refuse_whole_numbers(vector: Candidate, matrix: Floats, has_ids: bool) -> None:
    """A column of whole numbers whose name does not vouch for it may hold ids or labels."""
    if not vector.suspects:
        return
    first = matrix[:ROWS_JUDGED]
    is_whole = (first == np.round(first)).all(axis=0)
    suspects = [vector.columns[dimension] for dimension in vector.suspects if is_whole[dimension]]
    if suspects and not (is_whole.all() and has_ids):
        raise InvalidInput(
            f"The column {quoted(suspects[0])} has only whole numbers, so it may hold ids or labels. "
            "If it does, name it as id_column or label_column. If it is a dimension, "
            "give id_column=false or label_column=false, or name the vector_columns."
        )


def _series(raw: RawTable, group: list[str], kind: Kinds) -> Candidate | None:
    """`group` has the columns of one stem."""
    if not naming.stem(group[0]):  # columns that are only numbered may have text at either end
        start = next((at for at, name in enumerate(group) if kind(name) == "numbers"), len(group))
        group = group[start:]
        while group and kind(group[-1]) != "numbers":
            group.pop()
    if len(group) < 2 or not any(kind(group[at]) == "numbers" for at in (0, len(group) // 2, -1)):
        return None
    suspects = [] if raw.has_header else [0, len(group) - 1]
    return Candidate(naming.in_series_order(group), len(group), suspects=suspects)


def _lists(raw: RawTable, name: str) -> Candidate:
    column = raw.table[name]
    cells = sample(column, LISTS_JUDGED)
    lists = cells if is_list_type(column.type) else [words_in(cell) for cell in cells]
    is_whole = all(str(value).removesuffix(".0").lstrip("-").isdecimal() for each in lists for value in each)
    lengths = set(map(len, lists))
    return Candidate([name], max(lengths), is_whole, is_ragged=len(lengths) > 1)


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    """Each step sets aside what cannot well be the vector, if anything is then left."""
    candidates = [each for each in candidates if not (each.is_ragged and each.is_whole)] or candidates
    longest = max((each.size for each in candidates), default=0)
    candidates = [each for each in candidates if each.size > MAX_SMALL or 2 * each.size > longest]
    if any(len(each.columns) == 1 and not each.is_whole for each in candidates):
        candidates = [each for each in candidates if not each.is_whole]
    return candidates


def _refuse_packed(raw: RawTable, rest: list[str], kind: Kinds, vector: list[str], is_doubtful: bool) -> None:
    """Stray numbers must not pass for the vector because the true one is in a form that is not read."""
    for name in rest:
        is_named_so = name.rpartition(".")[2].lower() in naming.VECTOR_NAMES
        if (kind(name) in ("text", "packed") and is_named_so) or (kind(name) == "packed" and is_doubtful):
            other = f" Or give vector_columns={quoted(_spelt(raw, vector), 200)}." if vector else ""
            raise InvalidInput(
                f"The column {quoted(name)} may hold the vectors, but nested, sparse, binary or as text that "
                f"is not read. Save them with a flat list of numbers, such as [1.5, 2], in each row.{other}"
            )


def _spelt(raw: RawTable, columns: list[str]) -> str:
    return ",".join(naming.in_runs(columns, raw.table.column_names))
