"""The flags that say how to read a table of vectors."""

import argparse
from pathlib import Path
from typing import Any

from truemap_client.errors import TruemapError
from truemap_client.uploads import FILE_OPTIONS, SET_MARK, given


def add_column_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tables", "Without a header, columns are named 0, 1, 2...")
    for role, usual in (("id", "id, or a saved index"), ("label", "label, class, category or target")):
        either = group.add_mutually_exclusive_group().add_argument
        either(f"--{role}-column", metavar="NAME", help=f"the column of {role}s (default: {usual})")
        either(
            f"--no-{role}",
            dest=f"{role}_column",
            action="store_const",
            const=False,
            help=f"no column has {role}s",
        )
    add = group.add_argument
    add("--vector-columns", metavar="A,B|FIRST:LAST", help="a column of lists, or one for each dimension")
    keeping = group.add_mutually_exclusive_group().add_argument
    keeping("--keep-columns", metavar="A,B", help="the other columns to store with the rows (default: all)")
    keeping("--no-keep-columns", dest="keep_columns", action="store_const", const=False, help="store none")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add("--delimiter", type=lambda text: text.replace(r"\t", "\t"), help=r"one of , ; | \t or a space")
    add("--encoding", help="for text that is neither Unicode nor cp1252, such as shift_jis")
    add("--metadata", type=Path, metavar="FILE", help="ids and labels, as for TensorBoard's Projector")


def column_options(options: argparse.Namespace) -> dict[str, Any]:
    return given({name: getattr(options, name) for name in FILE_OPTIONS})


def file_and_column(name: str) -> tuple[str, str | None]:
    """FILE:COLUMN in two. A column's name may have colons, as `e0:e383` does."""
    for at in (at for at, character in enumerate(name) if character == ":"):
        if not Path(name).exists() and not name.startswith(SET_MARK) and Path(name[:at]).is_file():
            return name[:at], name[at + 1 :]
    return name, None


def take_column(options: argparse.Namespace, name: str) -> str:
    """The file of FILE:COLUMN. Its column becomes --vector-columns."""
    file, column = file_and_column(name)
    if column and options.vector_columns not in (None, column):
        raise TruemapError(
            f"The vectors are named as the column {column!r} and as {options.vector_columns!r}. This command "
            "reads one column from all its files. To set two models against each other, use truemap compare."
        )
    options.vector_columns = column or options.vector_columns
    return file
