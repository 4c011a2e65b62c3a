"""The beginnings of rows' other columns, to show beside their ids."""

from collections.abc import Collection, Iterable
from typing import Any

from truemap.contract.check_results import PAIRS_IN_JSON, Check, Excerpt, Excerpts, Matches, Pair
from truemap.tables.cells import is_binary_type, is_list_type, is_number_type
from truemap.tables.other_columns import texts
from truemap.tables.table import Table

EXCERPT_LENGTH = 300
ROWS_OF_A_GROUP = 12


def excerpts_for(check: Check, batch: Table, catalogue: Iterable[Table]) -> Excerpts:
    """For the rows that the check lists first. `batch` has the check's prefix in its ids."""
    inner = _pairs_of(check.duplicates)
    inner += check.audit.lost.pairs + check.audit.invented.pairs if check.audit else []
    leaks = _pairs_of(check.leaks)
    ours = {pair.a for pair in inner + leaks} | {pair.b for pair in inner}
    ours.update(check.undecided[:PAIRS_IN_JSON])
    theirs = {pair.b for pair in leaks}
    for reason, matches in (("leak", theirs), ("duplicate", ours)):
        for dropped in [each for each in check.drop if each.reason == reason][:PAIRS_IN_JSON]:
            ours.add(dropped.id)
            matches.add(dropped.matched)
    for group in check.duplicates.groups[:PAIRS_IN_JSON] if check.duplicates else []:
        ours.update(group.ids[:ROWS_OF_A_GROUP])
    return Excerpts(batch=excerpts_of([batch], ours), catalogue=excerpts_of(catalogue, theirs))


def excerpts_of(
    pieces: Iterable[Table], ids: Collection[str], names: Collection[str] | None = None
) -> dict[str, Excerpt]:
    """By default of all columns that a person can read."""
    found: dict[str, Excerpt] = {}
    for piece in pieces if ids else ():
        rows = [row for row, row_id in enumerate(piece.ids) if row_id in ids]
        for name in piece.other_names if rows else ():
            if (names is None or name in names) and _is_readable(piece.other[name].type):
                for row, text in zip(rows, texts(piece.other[name].take(rows)), strict=True):
                    if text is not None:
                        found.setdefault(piece.ids[row], {})[name] = _cut(text)
    return found


def _pairs_of(matches: Matches | None) -> list[Pair]:
    return [*matches.pairs, *matches.just_inside, *matches.just_outside] if matches else []


def _is_readable(type_: Any) -> bool:
    return not (is_binary_type(type_) or (is_list_type(type_) and is_number_type(type_.value_type)))


def _cut(text: str) -> str:
    return text if len(text) <= EXCERPT_LENGTH else f"{text[: EXCERPT_LENGTH - 3]}..."
