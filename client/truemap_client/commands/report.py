"""Draw layouts of vectors, and score them."""

import argparse
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options
from truemap_client.commands.console import numbers, save_page, say, show, whole_numbers, words
from truemap_client.errors import TruemapError

METHODS = ["pca", "tsne", "umap", "sammon"]
SWEPT = {"perplexity": "tsne", "n_neighbors": "umap", "min_dist": "umap"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", help="a file of vectors, or the name of a stored set")
    add("--methods", type=words, metavar="A,B", help="from pca, tsne, umap and sammon (default: all)")
    add("--metric", choices=["euclidean", "cosine"], help="for a file (default: euclidean)")
    add("--k", type=whole_numbers, metavar="5,10", help="neighbourhood sizes (default: 5,10,20,50,100)")
    add("--seeds", type=int, help="runs for seed drift; 1 skips it (default: 5)")
    add("--focus", type=words, metavar="A,B", help="labels whose separability to measure")
    for option, method in SWEPT.items():
        add(
            f"--{option.replace('_', '-')}",
            type=numbers,
            metavar="A,B",
            help=f"for {method}; several values make a sweep",
        )
    add("--html", type=Path, metavar="FILE", help="save the report page, which opens offline")
    add("--figures", type=Path, metavar="DIR", help="save the figures here")
    add_column_arguments(parser)


def run(client: Client, options: argparse.Namespace) -> int:
    fields = {name: getattr(options, name) for name in ("metric", "k", "seeds", "focus")} | column_options(
        options
    )
    report = client.report(options.source, projections=_entries(options), coordinates=options.json, **fields)
    show(report, options.json)
    if options.html:
        save_page(client, report.job, options.html)
    if options.figures:
        options.figures.mkdir(parents=True, exist_ok=True)
        for name in report.figures:
            (options.figures / f"{name}.png").write_bytes(client.figure(report.job, name))
        say(f"The figures are in {options.figures}.")
    return 0


def _entries(options: argparse.Namespace) -> list[dict[str, Any]]:
    if unknown := set(options.methods or ()).difference(METHODS):
        raise TruemapError(f"There is no method {min(unknown)!r}. --methods takes {', '.join(METHODS)}.")
    entries: list[dict[str, Any]] = [{"method": method} for method in options.methods or METHODS]
    for option, method in SWEPT.items():
        if values := getattr(options, option):
            if not (chosen := [entry for entry in entries if entry["method"] == method]):
                raise TruemapError(
                    f"--{option.replace('_', '-')} is for {method}, which --methods leaves out."
                )
            for entry in chosen:
                entry[option] = values if len(values) > 1 else values[0]
    return entries
