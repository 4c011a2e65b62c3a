"""A list on a page. Its script shows it a piece at a time, and copies or downloads it whole."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

Side = Literal["batch", "catalogue"]


class Column(NamedTuple):
    title: str
    name: str | None
    """Its header in a download, which leaves out a column that has none."""
    kind: Literal["text", "number", "row", "rows", "classes", "picture"] = "text"
    """A cell has a `card` for `row` and a list of them for `rows`, a list of labels for `classes`, and a WebP
    image in base 64 for `picture`."""


class Listing(TypedDict):
    name: str
    """Of the downloaded file."""
    columns: list[dict[str, Any]]
    rows: list[list[Any]]


def listing(name: str, columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> Listing:
    """A column in which every cell is None is left out."""
    rows = list(rows)
    filled = [at for at in range(len(columns)) if any(cells[at] is not None for cells in rows)]
    return Listing(
        name=name,
        columns=[columns[at]._asdict() for at in filled],
        rows=[[cells[at] for at in filled] for cells in rows],
    )


def card(row_id: str, side: Side = "batch", label: str | None = None, note: str = "") -> dict[str, str]:
    """The script adds the row's thumbnail and its other columns."""
    given = {"side": side if side != "batch" else None, "label": label, "note": note}
    return {"id": row_id} | {key: value for key, value in given.items() if value}


def group_listing(groups: Iterable[Sequence[str]]) -> Listing:
    columns = [Column("Rows", None, "number"), Column("Members", None, "rows")]
    return listing("groups", columns, ((len(ids), [card(row_id) for row_id in ids]) for ids in groups))
