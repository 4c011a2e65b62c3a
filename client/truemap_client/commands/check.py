"""Check a batch for duplicates and leaks. Exits 0 on pass, 1 on fail, 3 on inconclusive and 2 on an error."""

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options, file_and_column, take_column
from truemap_client.commands.console import page_remark, require_columns, say, show
from truemap_client.commands.gate import (
    EXIT_CODES,
    add_output_arguments,
    add_rule_arguments,
    add_rules,
    clear_outputs,
    read_rules,
)
from truemap_client.commands.junit import junit
from truemap_client.errors import TruemapError
from truemap_client.findings import Check
from truemap_client.sets import format_of
from truemap_client.staging import may_be_a_column
from truemap_client.uploads import set_named
from truemap_client.wording import with_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="+", help="a file of vectors; a stored set's name; or meshes, folders and archives")
    add("--against", metavar="SET|FILE|DIR", help="the catalogue to look for leaks in")
    add("--create", action="store_true", help="take the catalogue for empty if it does not exist yet")
    add(
        "--model",
        metavar="NAME",
        help="the model that made the vectors; another than the catalogue's is refused",
    )
    add(
        "--same-id",
        choices=["keep", "update", "drop"],
        help="a row that the catalogue has under the same id is that very item (keep), a new version that "
        "--add-survivors stores (update), or a leak (drop)",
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
    add(
        "--prefer",
        metavar="COLUMN:max|COLUMN:min|first",
        help="which duplicate to keep (default: the first row, or the mesh with colours and more faces)",
    )
    add(
        "--metric",
        choices=["euclidean", "cosine"],
        help="for a file (default: the catalogue's, or euclidean)",
    )
    add_rule_arguments(parser, "such as 'duplicate_rate<=0.01' (default: no duplicates, no leaks)", "checks")
    audited = parser.add_mutually_exclusive_group().add_argument
    audited("--copy", metavar="FILE|SET|COLUMN", help="audit a reduced or quantised copy of the batch")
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
    add("--out", type=Path, metavar="FILE", help="write the rows to keep, as .parquet, .csv, .npz or .json")
    add_output_arguments(parser)
    add_column_arguments(parser)


def has_only_files(options: argparse.Namespace) -> bool:
    names = [file_and_column(name)[0] for name in (*options.source, options.against or "") if name]
    names += [] if options.against else [_against(options)]
    if options.copy and not may_be_a_column(options.copy, options.source[0]):
        names.append(options.copy)
    stores = options.create or options.add_survivors
    return not stores and not any(set_named(name) and not Path(name).is_dir() for name in names)


def run(client: Client, options: argparse.Namespace) -> int:
    options.source = [take_column(options, name) for name in options.source]
    options.against = options.against and take_column(options, options.against)
    outputs = [options.keep_list, options.drop_list, options.junit, options.html, options.out]
    if options.out:
        format_of(options.out)
    against = _against(options)
    inputs = [*options.source, against, options.copy, options.metadata, options.rules]
    clear_outputs(list(filter(None, outputs)), list(filter(None, inputs)), against)
    fields = _fields(options)
    catalogue = None
    if options.add_survivors:
        catalogue = client.stored_catalogue(fields.get("against"), fields.get("create_against", False))
        if catalogue is None:
            raise TruemapError("--add-survivors needs --against with a stored set, to add them to.")
    source = options.source[0] if len(options.source) == 1 else options.source
    check = client.check(source, copy=options.copy, **fields)
    require_columns(options.show, check.other_columns)
    try:
        remarks = _act_on(check, client, options, catalogue or "")
    except (TruemapError, OSError):
        if not check:  # PASS is printed only when the exit code is 0
            _print(check, options)
        raise
    _print(check, options)
    for remark in remarks:
        say(remark)
    return EXIT_CODES[check.verdict]


def _against(options: argparse.Namespace) -> Any:
    """A faulty file of rules is refused later, once the outputs of an earlier run are gone."""
    with suppress(TruemapError, OSError):
        return options.against or (options.rules and read_rules(options.rules).get("against"))
    return None


def _print(check: Check, options: argparse.Namespace) -> None:
    """JSON is kept and passed on, as a page is, so it has only the other columns that were asked for."""
    check = replace(check, notes=list(map(with_flags, check.notes)))
    if options.json:
        show(check.showing(options.show), as_json=True)
    else:
        show(check.showing(options.show).summary() if options.show else check, as_json=False)


def _act_on(check: Check, client: Client, options: argparse.Namespace, catalogue: str) -> list[str]:
    """Add the survivors and write the files, none of them before all are made. Returns remarks."""
    files: dict[Path, bytes] = {}
    remarks = []
    if options.keep_list:
        files[options.keep_list] = _lines(check.keep_list())
    if options.drop_list:
        files[options.drop_list] = _lines(check.drop_list())
    if options.junit:
        files[options.junit] = junit("check", check.rules, check.showing(options.show).summary())
    if options.html:
        files[options.html] = client.page(check.job, show=options.show)
        remarks.append(page_remark(options.html, options.show, check.other_columns, check.excerpts))
    if options.out:
        files[options.out] = client.kept(check.job, format_of(options.out))
        remarks.append(f"The {check.n - len(check.drop)} rows to keep are in {options.out}.")
    if options.add_survivors and not check.comparable:
        remarks.append(f"Added nothing to {catalogue!r}, since the batch comes from another model.")
    elif options.add_survivors:
        after = client.add_survivors(catalogue, check)
        updated = f" Updated {after.replaced} of its rows." if after.replaced else ""
        remarks.append(f"Added {after.added} rows to {after.name!r}, which now has {after.n}.{updated}")
    for path, content in files.items():
        path.write_bytes(content)
    return remarks


def _fields(options: argparse.Namespace) -> dict[str, Any]:
    fields = read_rules(options.rules) if options.rules else {}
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
    add_rules(fields, options.require)
    switches = {"create_against": options.create, "allow_rerun": options.add_survivors}
    return fields | {name: True for name, given in switches.items() if given}


def _lines(names: list[str]) -> bytes:
    for name in names:
        if name.splitlines() != [name]:
            raise TruemapError(f"The id {name!r} has a line break, so it cannot go in a list. Use --json.")
    return "".join(f"{name}\n" for name in names).encode(errors="surrogateescape")
