"""What columns are usually called. Letter case makes no difference, and `a.b` is also known as `b`."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from truemap.contract.errors import InvalidInput, quoted

ID_NAMES = ("custom_id", "id", "ids", "_id")
"""Where there are two, the user chose the first, and a service made up the other."""
LABEL_NAMES = ("label", "labels", "class", "category", "target")
VECTOR_NAMES = ("vector", "vectors", "embedding", "embeddings")
NAME_NAMES = ("name", "names", "word", "words", "token", "tokens", "path", "paths", "filename", "filenames")
PROSE_NAMES = ("text", "texts", "sentence", "content", "document", "description", "question", "caption")
KEY_NAME = re.compile(r"(?i:(.*[\W_])?(ids?|key|oid|uuid|guid))|.*[a-z](Id|ID|Key)")
INDEX_NAME = re.compile(r"unnamed: [0-9.]+|index|level_0|__index_level_[0-9]+__", re.IGNORECASE)
DIMENSION_NAME = re.compile(r"[xyz]|([efxz]|dim|emb|embedding|feat|feature|pc)[\W_]?[0-9]+", re.IGNORECASE)
NOT_LETTERS = re.compile(r"[\W\d_]+")
NUMBER_IN_A_NAME = re.compile(r"[0-9]+(?:\.[0-9]+)?")
AXES = "x, y, z"
MAX_NAMES_SPELT_OUT = 8


def usual(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """The column with the first of the `wanted` names."""
    by_lower_case = {name.lower(): name for name in reversed(list(names))}
    return next((by_lower_case[name] for name in wanted if name in by_lower_case), None)


def nested(names: Iterable[str], wanted: Sequence[str]) -> list[str]:
    return [name for name in names if "." in name and name.rpartition(".")[2].lower() in wanted]


def find(name: str, names: Sequence[str]) -> str:
    """The column that a user means."""
    wanted = [name.strip().lower()]
    found = name if name in names else usual(names, wanted)
    if found is None and len(inner := nested(names, wanted)) == 1:
        [found] = inner
    if found is None:
        columns = quoted(in_runs(names, names, keep_apart=True), 400)
        raise InvalidInput(f"There is no column {quoted(name)}. The columns are {columns}.")
    return found


def find_all(given: str | Sequence[str], names: Sequence[str], free: Collection[str]) -> list[str]:
    """`given` has names and runs such as `e0:e767`. A run passes over the columns that are not `free`."""
    known = set(names)
    if isinstance(given, str):
        given = [given] if given in known else given.split(",")
    found: list[str] = []
    for entry in given:
        first, colon, last = entry.partition(":")
        if entry in known or not colon:
            found.append(entry if entry in known else find(entry, names))
        else:
            start = names.index(find(first, names)) if first else 0
            stop = names.index(find(last, names)) + 1 if last else None
            found += [name for name in names[start:stop] if name in free]
        if len(found) > len(names):
            break
    return found


def is_key_name(name: str) -> bool:
    return bool(KEY_NAME.fullmatch(name)) or name.lower() in NAME_NAMES


def is_vector_name(name: str) -> bool:
    return any(part in VECTOR_NAMES for part in name.lower().split("."))


def stem(name: str) -> str:
    """What the names of a series share, such as e0, e1, e2 or x, y, z."""
    return AXES if name.lower() in ("x", "y", "z") else NOT_LETTERS.sub("", name.lower())


def in_series_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: ([*map(float, NUMBER_IN_A_NAME.findall(name))], name.lower()))


def in_runs(chosen: Sequence[str], names: Sequence[str], keep_apart: bool = False) -> list[str]:
    """Long runs of neighbours as `first:last`. With `keep_apart`, a run also has one stem."""
    position = {name: at for at, name in enumerate(names)}

    def run_of(entry: tuple[int, str]) -> object:
        at, name = entry
        return position[name] - at, keep_apart and stem(name)

    shown = []
    for _, neighbours in groupby(enumerate(chosen), run_of):
        run = [name for _, name in neighbours]
        shown += run if len(run) <= MAX_NAMES_SPELT_OUT else [f"{run[0]}:{run[-1]}"]
    return shown
