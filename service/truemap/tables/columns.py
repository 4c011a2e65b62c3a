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
from truemap.tables.validation import ids_of

Kind = Literal["numbers", "lists", "mixed", "packed", "text", "empty"]
"""What a column's first cells hold. `lists` are of numbers, and `mixed` is numbers among text.

`packed` may be a vector in a form that is not read: nested, binary, or many numbers within a text.
"""

ID_NAMES = ("id", "ids", "_id")
LABEL_NAMES = ("label", "labels", "class", "category", "target")
VECTOR_NAMES = ("vector", "vectors", "embedding", "embeddings")
INDEX_NAMES = ("unnamed: 0", "__index_level_0__", "index")
NAME_NAMES = ("name", "names", "word", "words", "token", "tokens", "path", "paths", "filename", "filenames")
PROSE_NAMES = ("text", "texts", "sentence", "content", "document", "description", "question", "caption")
KEY_NAME = re.compile(r"(?i:(.*[\W_])?(ids?|key|uuid|guid))|.*[a-z](Id|ID|Key)")
VECTOR_NAME = re.compile(r"embed|vec(tor)?s?\b", re.IGNORECASE)
FRACTION = re.compile(r"[0-9]\.[0-9]")
MIN_PACKED_NUMBERS = 3
MAX_CHARACTERS_PER_NUMBER = 40
MAX_STRAY_SERIES = 3
"""A series this short, such as x, y and z, may be a plot of a vector that is in another column."""
DIGITS = re.compile(r"[0-9]{1,9}")
MAX_NAMES_SPELT_OUT = 8
ROWS_JUDGED = 1000


@dataclass(frozen=True)
class Roles:
    names: list[str]
    keys: list[str]
    """The columns that may have the ids, the likeliest first."""
    label: str | None
    vector: list[str]
    ambiguous: Sequence[int] = ()
    """The dimensions that only their values can tell from ids or labels."""
    guessed: Collection[str] = ()
    """Those of `keys` that are passed over unless their values can be ids."""

    @property
    def texts(self) -> list[str]:
        """The columns to read beside the vector."""
        return list(dict.fromkeys(self.keys if self.label is None else [*self.keys, self.label]))

    def fields(self, vectors: Floats, texts: Mapping[str, list[Any]]) -> dict[str, Any]:
        """The fields of `Rows`, from what these columns hold."""
        self._refuse_whole_numbers(vectors[:ROWS_JUDGED])
        id_name = next((name for name in self.keys if self._has_the_ids(name, texts[name])), None)
        used = {id_name, self.label, *self.vector}
        columns = ColumnsRead(
            id=id_name,
            label=self.label,
            vector=_in_runs(self.vector, self.names),
            ignored=_in_runs([name for name in self.names if name not in used], self.names),
        )
        return {
            "vectors": vectors,
            "ids": None if id_name is None else texts[id_name],
            "labels": None if self.label is None else texts[self.label],
            "columns": columns,
        }

    def _has_the_ids(self, name: str, values: list[Any]) -> bool:
        if name not in self.guessed:
            return True
        if name.lower() in INDEX_NAMES:
            # An index that only counts the rows would make every second batch conflict with the first.
            return not all(str(row) == str(each) for row, each in enumerate(values))
        return can_be_ids(values)

    def _refuse_whole_numbers(self, vectors: Floats) -> None:
        if not self.ambiguous:
            return
        whole = (vectors == vectors.round()).all(axis=0)
        suspects = [self.vector[dimension] for dimension in self.ambiguous if whole[dimension]]
        if suspects and not (whole.all() and self.keys):
            raise InvalidInput(
                f"The column {quoted(suspects[0])} has only whole numbers, so it may hold ids or labels. "
                "If it does, name it as id_column or label_column. If it is a dimension, "
                "give id_column=false or label_column=false, or name the vector_columns."
            )


def choose_roles(kinds: Mapping[str, Kind], options: FileOptions, index: str | None = None) -> Roles:
    """`index` is the column that the file itself declares to be its index."""
    names = list(kinds)
    id_name, label = id_and_label(names, options)
    guessed: list[str] = []
    if id_name is None and options.id_column is None:
        others = {name: kind for name, kind in kinds.items() if name != label}
        if next(iter(others), None) == "0" and kinds["0"] == "text":  # as the word leads in word vectors
            id_name = "0"
        else:
            guessed = likely_keys(others, index)
    free = {name: kind for name, kind in kinds.items() if name not in (id_name, label)}
    if options.vector_columns is None:
        candidates = [name for name in free if name not in guessed and name.lower() not in INDEX_NAMES]
        vector, ambiguous = _likely_vector({name: free[name] for name in candidates})
        _refuse_packed(free, vector)
    else:
        vector = _named_vector(options.vector_columns, names, free)
        ambiguous = []
        guessed = [name for name in guessed if name not in vector]
    if len(vector) > 1 and (lists := [name for name in vector if kinds[name] == "lists"]):
        raise InvalidInput(f"The column {quoted(lists[0])} has lists, so give it alone as vector_columns.")
    settled = options.id_column is False or options.label_column is False
    keys = guessed if id_name is None else [id_name]
    return Roles(names, keys, label, vector, [] if settled else ambiguous, guessed)


def likely_keys(kinds: Mapping[str, Kind], index: str | None = None) -> list[str]:
    """The columns that may name the rows, where none is called `id`. The likeliest comes first."""
    plain = [name for name, kind in kinds.items() if kind in ("text", "numbers", "mixed")]
    texts = [name for name in plain if kinds[name] == "text"]
    keys = [index, _known(plain, INDEX_NAMES), *filter(KEY_NAME.fullmatch, plain), _known(texts, NAME_NAMES)]
    if texts == list(kinds)[:1] and not _known(texts, PROSE_NAMES):
        keys += texts
    if "lists" in kinds.values():  # then a first column of numbers is no dimension
        keys += [name for name in list(kinds)[:1] if kinds[name] == "numbers" and _stem(name) == name.lower()]
    return list(dict.fromkeys(name for name in keys if name is not None and name in kinds))


def is_key_name(name: str) -> bool:
    return bool(KEY_NAME.fullmatch(name)) or name.lower() in NAME_NAMES


def can_be_ids(values: list[Any]) -> bool:
    """Whether each row has a value of its own."""
    try:
        ids_of(values, len(values))
    except InvalidInput:
        return False
    return True


def kind_of_text(text: str) -> Kind:
    n_numbers = len(FRACTION.findall(text, 0, 1000))
    is_mostly_numbers = min(len(text), 1000) <= MAX_CHARACTERS_PER_NUMBER * n_numbers
    return "packed" if n_numbers >= MIN_PACKED_NUMBERS and is_mostly_numbers else "text"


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
        return "mixed" if "numbers" in kinds else "lists" if "lists" in kinds else "text"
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
    if not numeric and (packed := [name for name, kind in kinds.items() if kind == "packed"]):
        raise _packed(packed[0])
    if not numeric:
        raise InvalidInput(
            f"No column has numbers or lists of numbers. The columns are {quoted(list(kinds), 200)}."
        )
    if size == 1 and (len(numeric) > 1 or stem == numeric[0].lower()):
        return numeric, range(len(numeric))
    series = [name for name in kinds if _stem(name) == stem]
    if odd_names := [name for name in numeric if _stem(name) != stem and kinds[name] == "numbers"]:
        run = f"{series[0]}:{series[-1]}"
        raise InvalidInput(
            f"The column {quoted(odd_names[0])} has numbers, but is not named like the dimensions. Name it "
            f"as id_column or label_column, or give vector_columns, such as {quoted(run)}."
        )
    series.sort(key=lambda name: ([int(digits) for digits in DIGITS.findall(name)], name.lower()))
    if stem != "#":
        return series, []
    # Bare numbers for names say nothing of what a column is.
    series = [name for name in series if kinds[name] != "empty" or name != series[-1]]
    return series, [0, len(series) - 1]


def _refuse_packed(kinds: Mapping[str, Kind], vector: list[str]) -> None:
    """Stray numbers must not pass for the vector because the true one is in a form that is not read."""
    is_a_series = len(vector) > MAX_STRAY_SERIES and len(set(map(_stem, vector))) == 1
    if is_a_series or (kinds[vector[0]] == "lists" and VECTOR_NAME.search(vector[0])):
        return
    for name, kind in kinds.items():
        is_named_so = kind == "text" and name.lower() in VECTOR_NAMES
        if kind == "packed" or is_named_so:
            raise _packed(name, f" If the vector is in {quoted(vector)}, name that as vector_columns.")


def _packed(name: str, alternative: str = "") -> InvalidInput:
    return InvalidInput(
        f"The column {quoted(name)} may hold the vectors, but nested, binary or as text that is not read. "
        "Save them as a column of their own with a flat list of numbers, such as [1.5, 2], in each "
        f"row.{alternative}"
    )


def _stem(name: str) -> str:
    """What the names of a series share, such as e0, e1, e2 or x, y, z."""
    return "x, y, z" if name.lower() in ("x", "y", "z") else DIGITS.sub("#", name.lower())


def _named_vector(given: str | list[str], names: list[str], free: Collection[str]) -> list[str]:
    known = set(names)
    vector = []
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
        shown += run if len(run) <= MAX_NAMES_SPELT_OUT else [f"{run[0]}:{run[-1]}"]
    return shown
