"""What the commands share: lists in arguments, and printing."""

import argparse
import json
import shlex
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from truemap_client.errors import TruemapError
from truemap_client.excerpts import Excerpts
from truemap_client.results import Scores
from truemap_client.sets import DEFAULT_URL
from truemap_client.text import printable

MAX_COLUMNS_SUGGESTED = 5

# Without defaults of their own, these can stand before the command or after it.
COMMON = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
COMMON.add_argument("--url", help=f"the service (default: TRUEMAP_URL, or else {DEFAULT_URL})")
COMMON.add_argument("--local", metavar="DIR", help="run a service for this command, with this data folder")
COMMON.add_argument("--json", action="store_true", help="print the result as JSON")


def add_show_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--show",
        type=words,
        action="extend",
        default=[],
        metavar="A,B",
        help="other columns of the rows, such as their text, to print and to put in the page",
    )


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def whole_numbers(text: str) -> list[int]:
    return [int(word) for word in words(text)]


def numbers(text: str) -> list[float]:
    return [float(word) for word in words(text)]


def print_json(result: Any) -> None:
    print(json.dumps(result, default=_plain))


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Scores):
        return vars(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return {each.name: getattr(value, each.name) for each in fields(value) if each.metadata.get("json", True)}


def show(result: object, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print(result)
    sys.stdout.flush()  # a local service has yet to stop


def say(message: str) -> None:
    """A remark for the person, which stays out of what a pipeline reads."""
    print(printable(message), file=sys.stderr)


def save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def require_columns(shown: Sequence[str], other_columns: Sequence[str]) -> None:
    if unknown := set(shown).difference(other_columns):
        known = ", ".join(other_columns) or "none"
        raise TruemapError(f"There is no column {min(unknown)!r} to show. The rows' other columns: {known}.")


def page_remark(path: Path, shown: Sequence[str], other_columns: Sequence[str], excerpts: Excerpts) -> str:
    """It suggests the excerpts' columns, since a person cannot read some others, such as more vectors."""
    if shown or not other_columns:
        return f"The page is {path}."
    names = shlex.quote(",".join(excerpts.columns()[:MAX_COLUMNS_SUGGESTED])) if excerpts.columns() else "A,B"
    return f"The page is {path}. It has none of the rows' other columns. To add them, give --show {names}."
