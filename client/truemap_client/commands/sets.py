"""List, store, export and delete the service's sets."""

import argparse
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options
from truemap_client.commands.console import COMMON, print_json, save, say, show
from truemap_client.errors import TruemapError
from truemap_client.sets import format_of
from truemap_client.text import table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="list the sets (the default)", parents=[COMMON])

    store = actions.add_parser("store", help="store a file of vectors as a set", parents=[COMMON])
    store.set_defaults(action=_store)
    store.add_argument("name")
    store.add_argument("file", type=Path)
    store.add_argument("--append", action="store_true", help="add the rows to the set, if it exists")
    store.add_argument(
        "--replace", action="store_true", help="replace the set or, with --append, the rows with known ids"
    )
    store.add_argument("--metric", choices=["euclidean", "cosine"], help="default: the set's, or euclidean")
    store.add_argument("--model", metavar="NAME", help="the model that made the vectors")
    add_column_arguments(store)

    export = actions.add_parser("export", help="write a set to a file", parents=[COMMON])
    export.set_defaults(action=_export)
    export.add_argument("name")
    export.add_argument("file", type=Path, help="a .parquet, .csv, .npz or .json file")

    delete = actions.add_parser("delete", help="delete sets", parents=[COMMON])
    delete.set_defaults(action=_delete)
    delete.add_argument("names", nargs="+", metavar="name")


def has_only_files(options: argparse.Namespace) -> bool:
    return False


def run(client: Client, options: argparse.Namespace) -> int:
    options.action(client, options)
    return 0


def _list(client: Client, options: argparse.Namespace) -> None:
    sets = client.sets()
    rows = [
        [each.name, str(each.n), str(each.dim), each.metric, each.model or "", ", ".join(each.other_columns)]
        for each in sets
    ]
    header = ["Set", "Rows", "Dimensions", "Metric", "Model", "Other columns"]
    show(sets if options.json else table(header, rows), options.json)


def _store(client: Client, options: argparse.Namespace) -> None:
    fields = {"metric": options.metric, "model": options.model} | column_options(options)
    if options.append:
        on_conflict = "replace" if options.replace else "error"
        stored = client.append(options.name, options.file, on_conflict=on_conflict, **fields)
    elif options.replace or not client.has_set(options.name):
        stored = client.put_set(options.name, options.file, **fields)
    else:
        raise TruemapError(f"There is a set {options.name!r} already. Give --append or --replace.")
    if options.json:
        print_json(stored)
        return
    counts = f"{stored.added} added, {stored.replaced} replaced, {stored.unchanged} unchanged"
    print(f"The set {stored.name!r} has {stored.n} rows of {stored.dim} dimensions: {counts}.")
    if stored.columns:
        print(stored.columns)


def _export(client: Client, options: argparse.Namespace) -> None:
    save(options.file, client.export(options.name, format_of(options.file)))
    say(f"The set is in {options.file}.")


def _delete(client: Client, options: argparse.Namespace) -> None:
    for name in options.names:
        client.delete_set(name)
        say(f"Deleted the set {name!r}.")
