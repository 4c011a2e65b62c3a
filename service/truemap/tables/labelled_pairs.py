"""A file of pairs of ids, each labelled as duplicates or not."""

from typing import Any

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import FileOptions
from truemap.tables import names as naming
from truemap.tables.other_columns import texts
from truemap.tables.raw import NamedFile, RawTable
from truemap.tables.reading import explained, read_table
from truemap.tables.spreadsheets import unguarded

YES = ("1", "1.0", "true", "yes", "y")
NO = ("0", "0.0", "false", "no", "n")
ANSWER_NAMES = ("duplicate", "is_duplicate", "label", "same", "match")
LAYOUT = "Give it the columns a, b and duplicate: two ids, and yes or no."


def read_labelled_pairs(options: FileOptions, file: NamedFile) -> dict[str, Any]:
    """The field `pairs` of a calibration. A pair that has no label yet is passed over."""
    with explained(file.name):
        raw = read_table(file, options.model_copy(update={"header": options.header is not False}))
        last_name = raw.table.column_names[-1].lower()
        if raw.delimiter and last_name in YES + NO:  # so it was no header
            raw = read_table(file, options.model_copy(update={"header": False}))
        columns = [_cells(raw, name) for name in _roles(raw.table.column_names, file.name)]
    pairs = []
    for row, (a, b, answer) in enumerate(zip(*columns, strict=True)):
        if not answer:
            continue
        if answer.lower() not in YES + NO or not (a and b):
            raise InvalidInput(
                f"{raw.place(row)} has {quoted((a, b, answer))}, where two ids and yes or no belong."
            )
        pairs.append((a, b, answer.lower() in YES))
    return {"pairs": pairs}


def _roles(names: list[str], file_name: str) -> list[str]:
    """The columns of the two ids, and that of the label."""
    names = [name for name in names if not naming.INDEX_NAME.fullmatch(name)]
    answer = naming.usual(names, ANSWER_NAMES) or (names[-1] if len(names) == 3 else None)
    rest = [name for name in names if name != answer]
    named = [name for name in rest if name.lower() in ("a", "b")]
    ids = named if len(named) == 2 else rest
    if answer is None or len(ids) != 2:
        raise InvalidInput(f"{quoted(file_name)} has the columns {quoted(names, 200)}. {LAYOUT}")
    return [*ids, answer]


def _cells(raw: RawTable, name: str) -> list[str]:
    cells = [text or "" for text in texts(raw.table[name])]
    return list(map(unguarded, cells)) if raw.delimiter else cells
