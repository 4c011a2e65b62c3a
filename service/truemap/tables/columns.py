"""Which of a file's columns are the id, the label and the vector."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import ColumnsRead, FileOptions

Kind = Literal["numbers", "lists", "mixed", "text", "empty"]
"""What a column's first cells hold. `lists` are of numbers, and `mixed` is numbers among text."""

ID_NAMES = ("id", "ids", "_id")
LABEL_NAMES = ("label", "labels", "class", "category", "target")
VECTOR_NAMES = ("vector", "vectors", "embedding", "embeddings")
INDEX_NAMES = ("unnamed: 0", "__index_level_0__", "index")
DIGITS = re.compile(r"[0-9]{1,9}")
LONGEST_RUN_SPELT_OUT = 8
ROWS_JUDGED = 1000


@dataclass(frozen=True)
class Roles:
    names: list[str]
    id: str | None
    label: str | None
    vector: list[str]
    doubtful: Sequence[int] = ()
    """The dimensions that only their values can tell from ids or labels."""
    id_is_index: bool = False

    def fields(self, vectors: Floats, ids: list[Any], labels: list[Any]) -> dict[str, Any]:
        """The fields of `Rows`, from what these columns hold."""
        self._refuse_whole_numbers(vectors[:ROWS_JUDGED])
        # An index that only counts the rows would make every second batch conflict with the first.
        counting = self.id_is_index and all(str(row) == str(each) for row, each in enumerate(ids))
        id_name = None if counting else self.id
        used = {id_name, self.label, *self.vector}
        columns = ColumnsRead(
            id=id_name,
            label=self.label,
            vector=_in_runs(self.vector, self.names),
            ignored=_in_runs([name for name in self.names if name not in used], self.names),
        )
        return {
            "vectors": vectors,
            "ids": None if id_name is None else ids,
            "labels": None if self.label is None else labels,
            "columns": columns,
        }

    def _refuse_whole_numbers(self, vectors: Floats) -> None:
        if not self.doubtful:
            return
        whole = (vectors == vectors.round()).all(axis=0)
        suspects = [self.vector[dimension] for dimension in self.doubtful if whole[dimension]]
        if suspects and not (whole.all() and self.id is not None):
            raise InvalidInput(
                f"The column {quoted(suspects[0])} has only whole numbers, so it may hold ids or labels. "
                "If it does, name it as id_column or label_column. If it is a dimension, "
                "give id_column=false or label_column=false, or name the vector_columns."
            )


def choose_roles(kinds: Mapping[str, Kind], options: FileOptions) -> Roles:
    names = list(kinds)
    id_name, label = id_and_label(names, options)
    index = None
    if id_name is None and options.id_column is None:
        others = [name for name in names if name != label]
        index = _known(others, INDEX_NAMES)
        leads_unnamed = others[:1] == ["0"] and kinds["0"] == "text"  # as the word does in word vectors
        id_name = "0" if leads_unnamed else index
    free = {name: kind for name, kind in kinds.items() if name not in (id_name, label)}
    if options.vector_columns is None:
        vector, doubtful = _likely_vector(
            {name: free[name] for name in free if name.lower() not in INDEX_NAMES}
        )
    else:
        vector, doubtful = _named_vector(options.vector_columns, names, free), []
    if len(vector) > 1 and (lists := [name for name in vector if kinds[name] == "lists"]):
        raise InvalidInput(f"The column {quoted(lists[0])} has lists, so give it alone as vector_columns.")
    settled = options.id_column is False or options.label_column is False
    return Roles(names, id_name, label, vector, [] if settled else doubtful, index is not None)


def id_and_label(names: Sequence[str], options: FileOptions) -> tuple[str | None, str | None]:
    """The columns that the options name, or else those with the usual names."""
    id_name, label = (
        _find(name, names) if name else None for name in (options.id_column, options.label_column)
    )
    if options.id_column is None:
        id_name = _known([name for name in names if name != label], ID_NAMES)
    if options.label_column is None:
        label = _known([name for name in names if name != id_name], LABEL_NAMES)
    return id_name, label


def kind_of(cells: Iterable[Kind]) -> Kind:
    """A column's kind, from those of its cells."""
    kinds = set(cells) - {"empty"}
    if len(kinds) > 1:
        return "mixed" if "numbers" in kinds else "lists"
    return kinds.pop() if kinds else "empty"


def require_distinct(names: Sequence[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidInput(f"{count} columns are named {quoted(name)}. Give each its own name.")


def _likely_vector(kinds: Mapping[str, Kind]) -> tuple[list[str], Sequence[int]]:
    """The vector's columns, and the positions of those whose names do not vouch for them."""
    lists = [name for name, kind in kinds.items() if kind == "lists"]
    numeric = [name for name, kind in kinds.items() if kind in ("numbers", "mixed")]
    [(stem, size)] = Counter(map(_stem, numeric)).most_common(1) or [("", 0)]
    if lists:
        usual = [name for name in lists if name.lower() in VECTOR_NAMES]
        if len(usual) == 1 or (len(lists) == 1 and size < 2):
            return usual or lists, []
        raise InvalidInput(
            f"The vector could be {quoted(lists[0])} or other columns. Name it as vector_columns."
        )
    if size < 2 and (name := _known([name for name in kinds if name not in numeric], VECTOR_NAMES)):
        raise InvalidInput(
            f"The column {quoted(name)} must have a list of numbers, such as [1.5, 2], in each row."
        )
    if not numeric:
        raise InvalidInput(
            f"No column has numbers or lists of numbers. The columns are {quoted(list(kinds), 200)}."
        )
    if size == 1 and (len(numeric) > 1 or stem == numeric[0].lower()):
        return numeric, range(len(numeric))
    series = [name for name in kinds if _stem(name) == stem]
    if strays := [name for name in numeric if _stem(name) != stem and kinds[name] == "numbers"]:
        run = f"{series[0]}:{series[-1]}"
        raise InvalidInput(
            f"The column {quoted(strays[0])} has numbers, but is not named like the dimensions. Name it as "
            f"id_column or label_column, or give vector_columns, such as {quoted(run)}."
        )
    series.sort(key=lambda name: ([int(digits) for digits in DIGITS.findall(name)], name.lower()))
    if stem != "#":
        return series, []
    # Bare numbers for names say nothing of what a column is.
    series = [name for name in series if kinds[name] != "empty" or name != series[-1]]
    return series, [0, len(series) - 1]


def _stem(name: str) -> str:
    """What the names of a series share, such as e0, e1, e2 or x, y, z."""
    return "x, y, z" if name.lower() in ("x", "y", "z") else DIGITS.sub("#", name.lower())


def _named_vector(given: str | list[str], names: list[str], free: Collection[str]) -> list[str]:
    known, vector = set(names), []
    if isinstance(given, str):
        given = [given] if given in known else given.split(",")
    for entry in given:
        first, colon, last = entry.partition(":")
        if entry in known or not colon:
            vector.append(entry if entry in known else _find(entry, names))
        else:
            start = names.index(_find(first, names)) if first else 0
            stop = names.index(_find(last, names)) + 1 if last else None
            vector += [name for name in names[start:stop] if name in free]
        if len(vector) > len(names):
            break
    if not vector or len(set(vector)) < len(vector) or not all(name in free for name in vector):
        raise InvalidInput(
            "vector_columns must name one column or more, each once, and not the id or the label."
        )
    return vector


def _find(name: str, names: Sequence[str]) -> str:
    if (found := name if name in names else _known(names, [name.strip().lower()])) is None:
        raise InvalidInput(f"There is no column {quoted(name)}. The columns are {quoted(list(names), 200)}.")
    return found


def _known(names: Sequence[str], usual: Sequence[str]) -> str | None:
    return next((name for wanted in usual for name in names if name.lower() == wanted), None)


def _in_runs(chosen: Sequence[str], names: Sequence[str]) -> list[str]:
    position = {name: at for at, name in enumerate(names)}
    shown = []
    for _, neighbours in groupby(enumerate(chosen), lambda each: position[each[1]] - each[0]):
        run = [name for _, name in neighbours]
        shown += run if len(run) <= LONGEST_RUN_SPELT_OUT else [f"{run[0]}:{run[-1]}"]
    return shown
