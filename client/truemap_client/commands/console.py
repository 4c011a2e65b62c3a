"""What the commands share: lists in arguments, and printing."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.results import Scores
from truemap_client.text import printable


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
    return value.tolist() if hasattr(value, "tolist") else asdict(value)


def show(result: object, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print(result)


def say(message: str) -> None:
    """A remark for the person, which stays out of what a pipeline reads."""
    print(printable(message), file=sys.stderr)


def save_page(client: Client, job: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(client.page(job))
    say(f"The page is {path}.")
