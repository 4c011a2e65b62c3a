"""What the commands that end in a verdict share: rules, outputs and exit codes."""

import argparse
import re
import tomllib
from pathlib import Path
from typing import Any

from truemap_client.commands.console import add_show_argument
from truemap_client.errors import TruemapError
from truemap_client.uploads import has_vector_suffix

EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}
RULE = re.compile(r"\s*(\w+)\s*(<=|>=)\s*(\S+)\s*")


def add_rule_arguments(parser: argparse.ArgumentParser, examples: str, route: str) -> None:
    add = parser.add_argument
    add("--require", type=rule, action="append", default=[], metavar="RULE", help=f"repeatable; {examples}")
    add(
        "--rules",
        type=Path,
        metavar="FILE",
        help=f"a TOML file with fields of POST /v1/{route}; flags override it",
    )


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--junit", type=Path, metavar="FILE", help="write each rule as a JUnit test case")
    add("--html", type=Path, metavar="FILE", help="save the result as a page, which opens offline")
    add_show_argument(parser)


def rule(text: str) -> tuple[str, str, float]:
    if not (parts := RULE.fullmatch(text)):
        raise argparse.ArgumentTypeError(f"write MEASURE<=NUMBER or MEASURE>=NUMBER, in quotes, not {text!r}")
    bound = float(parts[3][:-1]) / 100 if parts[3].endswith("%") else float(parts[3])
    return parts[1], "max" if parts[2] == "<=" else "min", bound


def add_rules(fields: dict[str, Any], rules: list[tuple[str, str, float]]) -> None:
    for measure, side, bound in rules:
        fields.setdefault("require", {}).setdefault(measure, {})[side] = bound


def read_rules(path: Path) -> dict[str, Any]:
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise TruemapError(f"{path} is not valid TOML in UTF-8: {error}") from None
    rules = fields.get("require", {})
    if not isinstance(rules, dict) or not all(isinstance(bounds, dict) for bounds in rules.values()):
        raise TruemapError(
            f"In {path}, write each rule under [require], as in: duplicate_rate = {{ max = 0.01 }}"
        )
    if stray := fields.keys() & {"source", "copy", "other", "set", "vectors"}:
        raise TruemapError(f"{path} has {min(stray)!r}, which belongs on the command line.")
    return fields


def clear_outputs(outputs: list[Path], inputs: list[str | Path], catalogue: str | None = None) -> None:
    """So that a run that fails does not leave an earlier run's answer behind."""
    files = [path for path in outputs if not path.absolute().is_relative_to("/dev")]
    if len({path.resolve() for path in files}) < len(files):
        raise TruemapError("Two of the outputs have one path. Give each its own file.")
    read = {Path(path).resolve() for path in inputs}
    if catalogue and Path(catalogue).is_dir():
        read |= {path.resolve() for path in Path(catalogue).rglob("*") if has_vector_suffix(path.name)}
    for path in files:
        if path.resolve() in read:
            raise TruemapError(f"{path} is an input of this command. Give the output another place.")
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file():
            path.resolve().unlink()
