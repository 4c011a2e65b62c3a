"""Embed meshes into a stored set."""

import argparse
import re
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.console import print_json, say
from truemap_client.text import printable

SOME_FAILED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("meshes", nargs="+", type=Path, help="mesh files, folders or archives")
    add("--set", help="the set (default: the name of the first folder or file)")
    add("--label", help="a label for all of them (default: each file's folder)")
    add("--id-prefix", help="put before every id")
    add("--replace", action="store_true", help="overwrite rows whose id is known and whose mesh differs")
    add(
        "--model", help="facebook/dinov2-base or facebook/dinov2-small (default: the set's, or the service's)"
    )
    add("--pose", choices=["canonical", "upright"], help="default: the set's, or canonical")
    add("--up-axis", choices=["x", "y", "z"], help="for --pose upright (default: z)")


def has_only_files(options: argparse.Namespace) -> bool:
    return False  # it stores a set


def run(client: Client, options: argparse.Namespace) -> int:
    name = options.set or re.sub(r"[^\w-]+", "_", options.meshes[0].resolve().name.partition(".")[0]).lstrip(
        "-"
    )
    fields = {field: getattr(options, field) for field in ("label", "id_prefix", "model", "pose", "up_axis")}
    result = client.embed(name, options.meshes, on_conflict="replace" if options.replace else None, **fields)
    if options.json:
        print_json(result)
    else:
        for failure in result.failed:
            say(f"{failure.id}: {failure.detail}")
        counts = f"{result.embedded} embedded ({result.cached} from the cache), {len(result.failed)} failed"
        print(printable(f"{counts}. The set {name!r} has {result.n} rows."))
    return SOME_FAILED if result.failed else 0
