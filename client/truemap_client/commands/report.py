"""Draw layouts of vectors, and score them."""

import argparse
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.console import say, show, whole_numbers, words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", help="an .npy or .npz file, or the name of a stored set")
    add("--methods", type=words, metavar="A,B", help="from pca, tsne, umap and sammon (default: all)")
    add("--metric", choices=["euclidean", "cosine"], help="for a file (default: euclidean)")
    add("--k", type=whole_numbers, metavar="5,10", help="neighbourhood sizes (default: 5,10,20,50,100)")
    add("--seeds", type=int, help="runs for seed drift; 1 skips it (default: 5)")
    add("--focus", type=words, metavar="A,B", help="labels whose separability to measure")
    add("--figures", type=Path, metavar="DIR", help="save the figures here")


def run(client: Client, options: argparse.Namespace) -> int:
    fields = {name: getattr(options, name) for name in ("metric", "k", "seeds", "focus")}
    report = client.report(options.source, projections=options.methods, coordinates=options.json, **fields)
    show(report, options.json)
    if options.figures:
        options.figures.mkdir(parents=True, exist_ok=True)
        for name in report.figures:
            (options.figures / f"{name}.png").write_bytes(client.figure(report.job, name))
        say(f"The figures are in {options.figures}.")
    return 0
