"""Check a batch for duplicates and leaks. Exits 0 on pass, 1 on fail, 3 on inconclusive and 2 on an error."""

import argparse
import re
import tomllib
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options
from truemap_client.commands.console import say, show
from truemap_client.commands.junit import junit
from truemap_client.errors import TruemapError
from truemap_client.findings import Check

EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}
RULE = re.compile(r"\s*(\w+)\s*(<=|>=)\s*(\S+)\s*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="+", help="a file of vectors; a stored set's name; or meshes, folders and archives")
    add("--against", metavar="SET", help="the catalogue to look for leaks in")
    add("--create", action="store_true", help="take the catalogue for empty if it does not exist yet")
    add(
        "--model",
        metavar="NAME",
        help="the model that made the vectors; another than the catalogue's is refused",
    )
    add(
        "--same-id",
        choices=["keep", "drop"],
        help="a row that the catalogue has with the same id and content is that very item (keep) or a leak "
        "(drop)",
    )
    threshold = parser.add_mutually_exclusive_group().add_argument
    threshold(
        "--min-similarity",
        type=float,
        metavar="S",
        help="duplicates have this cosine or more (meshes need no threshold)",
    )
    threshold("--max-distance", type=float, metavar="D", help="duplicates are this far apart or less")
    meshes = parser.add_argument_group("meshes").add_argument
    meshes(
        "--match",
        metavar="A,B|all",
        help="the relations that count, from same, recolored, rescaled, mirrored, similar and lookalike "
        "(default: same)",
    )
    meshes(
        "--tolerance",
        type=float,
        metavar="T",
        help="how far apart the same surfaces may be, over their diameter (default: 0.0025)",
    )
    meshes(
        "--prefer",
        choices=["best", "first"],
        help="keep the file with colours and more faces (default), or the first",
    )
    add(
        "--metric",
        choices=["euclidean", "cosine"],
        help="for a file (default: the catalogue's, or euclidean)",
    )
    add(
        "--require",
        type=rule,
        action="append",
        default=[],
        metavar="RULE",
        help="such as 'duplicate_rate<=0.01'; repeat it for more (default: no duplicates, no leaks)",
    )
    add(
        "--rules",
        type=Path,
        metavar="FILE",
        help="a TOML file with fields of POST /v1/checks; flags override it",
    )
    audited = parser.add_mutually_exclusive_group().add_argument
    audited("--copy", metavar="FILE|SET", help="audit a reduced or quantised copy of the batch")
    audited("--method", help="audit a plot of the batch by this method, such as pca or tsne")
    add(
        "--copy-threshold",
        type=float,
        metavar="T",
        help="judge the copy here, in the measure of the check's threshold",
    )
    add(
        "--reduction",
        type=float,
        nargs=2,
        metavar=("RECALL", "PRECISION"),
        help="find the fewest PCA dimensions that keep both",
    )
    add("--k", type=int, help="the neighbourhood size for the copy's or the plot's scores (default: 10)")
    add("--id-prefix", help="put before every id of the batch")
    add(
        "--add-survivors",
        action="store_true",
        help="add the kept rows to the catalogue; a rerun of the batch then gets the same verdict",
    )
    add("--keep-list", type=Path, metavar="FILE", help="write the paths or ids to keep, one to a line")
    add("--drop-list", type=Path, metavar="FILE", help="write the paths or ids to delete, one to a line")
    add("--junit", type=Path, metavar="FILE", help="write each rule as a JUnit test case")
    add("--html", type=Path, metavar="FILE", help="save the check as a page, which opens offline")
    add_column_arguments(parser)


def run(client: Client, options: argparse.Namespace) -> int:
    _clear([path for path in (options.keep_list, options.drop_list, options.junit, options.html) if path])
    fields = _fields(options)
    if options.add_survivors and not fields.get("against"):
        raise TruemapError("--add-survivors needs --against, the catalogue to add them to.")
    source = options.source[0] if len(options.source) == 1 else options.source
    check = client.check(source, copy=options.copy, **fields)
    try:
        remarks = _act_on(check, client, options, fields.get("against", ""))
    except (TruemapError, OSError):
        if not check:  # PASS is printed only when the exit code is 0
            show(check, options.json)
        raise
    show(check, options.json)
    for remark in remarks:
        say(remark)
    return EXIT_CODES[check.verdict]


def _clear(outputs: list[Path]) -> None:
    """So that a run that fails does not leave an earlier run's answer behind."""
    files = [path for path in outputs if not path.absolute().is_relative_to("/dev")]
    if len({path.resolve() for path in files}) < len(files):
        raise TruemapError("Two of the outputs have one path. Give each its own file.")
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file():
            path.resolve().unlink()


def _act_on(check: Check, client: Client, options: argparse.Namespace, catalogue: str) -> list[str]:
    """Add the survivors and write the files, none of them before all are made. Returns remarks."""
    files: dict[Path, bytes] = {}
    remarks = []
    if options.keep_list:
        files[options.keep_list] = _lines(check.keep_list())
    if options.drop_list:
        files[options.drop_list] = _lines(check.drop_list())
    if options.junit:
        files[options.junit] = junit(check)
    if options.html:
        files[options.html] = client.page(check.job)
        remarks.append(f"The page is {options.html}.")
    if options.add_survivors and not check.comparable:
        remarks.append(f"Added nothing to {catalogue!r}, since the batch comes from another model.")
    elif options.add_survivors:
        after = client.add_survivors(catalogue, check)
        remarks.append(f"Added {after.added} rows to {after.name!r}, which now has {after.n}.")
    for path, content in files.items():
        path.write_bytes(content)
    return remarks


def rule(text: str) -> tuple[str, str, float]:
    if not (parts := RULE.fullmatch(text)):
        raise argparse.ArgumentTypeError(f"write MEASURE<=NUMBER or MEASURE>=NUMBER, in quotes, not {text!r}")
    return parts[1], "max" if parts[2] == "<=" else "min", float(parts[3])


def _fields(options: argparse.Namespace) -> dict[str, Any]:
    fields = _read_rules(options.rules) if options.rules else {}
    flags = {
        name: getattr(options, name)
        for name in (
            "against",
            "metric",
            "k",
            "id_prefix",
            "model",
            "same_id",
            "match",
            "tolerance",
            "prefer",
        )
    }
    flags["projection"] = options.method
    flags["reduction"] = options.reduction and dict(
        zip(("recall", "precision"), options.reduction, strict=True)
    )
    fields |= {name: value for name, value in flags.items() if value is not None} | column_options(options)
    if options.min_similarity is not None or options.max_distance is not None:
        fields |= {"min_similarity": options.min_similarity, "max_distance": options.max_distance}
    if options.copy_threshold is not None:
        by_distance = options.method or fields.get("max_distance") is not None
        fields["copy_threshold"] = {
            "max_distance" if by_distance else "min_similarity": options.copy_threshold
        }
    for measure, side, bound in options.require:
        fields.setdefault("require", {}).setdefault(measure, {})[side] = bound
    switches = {"create_against": options.create, "allow_rerun": options.add_survivors}
    return fields | {name: True for name, given in switches.items() if given}


def _read_rules(path: Path) -> dict[str, Any]:
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise TruemapError(f"{path} is not valid TOML in UTF-8: {error}") from None
    rules = fields.get("require", {})
    if not isinstance(rules, dict) or not all(isinstance(bounds, dict) for bounds in rules.values()):
        raise TruemapError(
            f"In {path}, write each rule under [require], as in: duplicate_rate = {{ max = 0.01 }}"
        )
    if stray := fields.keys() & {"source", "copy", "set", "vectors"}:
        raise TruemapError(f"{path} has {min(stray)!r}, which belongs on the command line.")
    return fields


def _lines(names: list[str]) -> bytes:
    for name in names:
        if name.splitlines() != [name]:
            raise TruemapError(f"The id {name!r} has a line break, so it cannot go in a list. Use --json.")
    return "".join(f"{name}\n" for name in names).encode(errors="surrogateescape")
