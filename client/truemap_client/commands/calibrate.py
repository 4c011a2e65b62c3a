"""Measure which cosine finds the duplicates: from pairs that you have labelled, or from changed meshes."""

import argparse
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options
from truemap_client.commands.console import show
from truemap_client.errors import TruemapError
from truemap_client.uploads import set_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("set", help="a stored set or, with --pairs, a file of vectors")
    add("--pairs", type=Path, metavar="FILE", help="a table of two ids and whether their rows are duplicates")
    add("--sample", type=int, metavar="N", help="without --pairs, how many meshes to change (default: 40)")
    add("--seed", type=int, help="default: 0")
    add_column_arguments(parser)


def has_only_files(options: argparse.Namespace) -> bool:
    return options.pairs is not None and set_named(options.set) is None


def run(client: Client, options: argparse.Namespace) -> int:
    if options.pairs is None:
        show(client.calibrate(options.set, sample=options.sample, seed=options.seed), options.json)
    elif options.sample is None and options.seed is None:
        show(client.calibrate_by_pairs(options.set, options.pairs, **column_options(options)), options.json)
    else:
        raise TruemapError("--sample and --seed are for meshes. Leave them out with --pairs.")
    return 0
