"""Draw layouts of vectors, and score them."""

import argparse
from pathlib import Path
from typing import Any

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options, file_and_column, take_column
from truemap_client.commands.console import (
    add_show_argument,
    numbers,
    page_remark,
    require_columns,
    save,
    say,
    show,
    whole_numbers,
    words,
)
from truemap_client.errors import TruemapError
from truemap_client.uploads import set_named

SWEEP_FLAGS = ("perplexity", "n_neighbors", "min_dist")
"""The commonest sweeps have a flag of their own."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", help="a file of vectors, FILE:COLUMN for one of its columns, or the name of a stored set")
    add("--methods", type=words, metavar="A,B", help="such as pca,tsne (default: all of the service's)")
    add("--metric", choices=["euclidean", "cosine"], help="for a file (default: euclidean)")
    add("--k", type=whole_numbers, metavar="5,10", help="neighbourhood sizes (default: 5,10,20,50,100)")
    add("--seeds", type=int, help="runs for seed drift; 1 skips it (default: 5)")
    add("--focus", type=words, metavar="A,B", help="labels whose separability to measure")
    add("--scores", type=words, default=[], metavar="A,B", help="more scores to print, such as pearson")
    add(
        "--sweep",
        type=sweep,
        action="append",
        default=[],
        metavar="OPTION=A,B",
        help="draw a layout for each value of a method's option",
    )
    for option in SWEEP_FLAGS:
        add(_flag(option), type=numbers, metavar="A,B", help=f"the same as --sweep {option}=A,B")
    add("--html", type=Path, metavar="FILE", help="save the report page, which opens offline")
    add_show_argument(parser)
    add("--figures", type=Path, metavar="DIR", help="save the figures here")
    add("--slides", action="store_true", help="with --figures, also save each layout alone, as a slide")
    add("--color", choices=["class", "group"], help="of the layouts figure (default: class, given labels)")
    add_column_arguments(parser)


def has_only_files(options: argparse.Namespace) -> bool:
    return set_named(file_and_column(options.source)[0]) is None


def run(client: Client, options: argparse.Namespace) -> int:
    if options.slides and not options.figures:
        raise TruemapError("--slides needs --figures, which names the folder for them.")
    options.source = take_column(options, options.source)
    fields = {name: getattr(options, name) for name in ("metric", "k", "seeds", "focus")} | column_options(
        options
    )
    report = client.report(
        options.source, projections=_entries(options, client.methods()), coordinates=options.json, **fields
    )
    require_columns(options.show, report.other_columns)
    shown = report.showing(options.show or ([] if options.json else report.excerpts.wordiest()))
    show(shown if options.json else shown.summary(options.scores), options.json)
    if options.html:
        save(options.html, client.page(report.job, show=options.show))
        say(page_remark(options.html, options.show, report.other_columns, report.excerpts))
    if options.figures:
        options.figures.mkdir(parents=True, exist_ok=True)
        for name in report.figures:
            (options.figures / f"{name}.png").write_bytes(
                client.figure(report.job, name, color=options.color)
            )
        for layout in report.projections if options.slides else ():
            slide = client.figure(report.job, "layouts", color=options.color, layout=layout.name)
            (options.figures / f"slide-{layout.name}.png").write_bytes(slide)
        say(f"The figures are in {options.figures}.")
    return 0


def sweep(text: str) -> tuple[str, list[float]]:
    option, _, values = text.partition("=")
    if not values:
        raise argparse.ArgumentTypeError(f"write OPTION=A,B, such as perplexity=5,30, not {text!r}")
    return option.strip().replace("-", "_"), numbers(values)


def _entries(options: argparse.Namespace, sweepable: dict[str, list[str]]) -> list[dict[str, Any]]:
    """`sweepable` has each method's options that take several values."""
    if unknown := set(options.methods or ()).difference(sweepable):
        raise TruemapError(f"There is no method {min(unknown)!r}. --methods takes {', '.join(sweepable)}.")
    entries: list[dict[str, Any]] = [{"method": method} for method in options.methods or sweepable]
    flagged = {option: values for option in SWEEP_FLAGS if (values := getattr(options, option))}
    for option, values in (flagged | dict(options.sweep)).items():
        owners = [method for method, names in sweepable.items() if option in names]
        if not owners:
            known = ", ".join(name for names in sweepable.values() for name in names)
            raise TruemapError(f"No method sweeps {option!r}. --sweep takes {known}.")
        chosen = [entry for entry in entries if entry["method"] in owners]
        if not chosen:
            given = _flag(option) if option in flagged else option
            raise TruemapError(f"{given} is for {' and '.join(owners)}, which --methods leaves out.")
        for entry in chosen:
            entry[option] = values if len(values) > 1 else values[0]
    return entries


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"
