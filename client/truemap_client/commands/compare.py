"""Compare two models on the same rows, or two batches of one model. The exit codes are those of check."""

import argparse
from dataclasses import replace
from typing import Any

from truemap_client.client import Client
from truemap_client.commands.columns import add_column_arguments, column_options, file_and_column
from truemap_client.commands.console import page_remark, require_columns, save, say, show
from truemap_client.commands.gate import (
    EXIT_CODES,
    add_output_arguments,
    add_rule_arguments,
    add_rules,
    clear_outputs,
    read_rules,
)
from truemap_client.commands.junit import junit
from truemap_client.staging import may_be_a_column
from truemap_client.uploads import set_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", help="a stored set, a file, or FILE:COLUMN for one of its columns of vectors")
    add("new", metavar="NEW", help="the same, or just the name of another column of OLD's file")
    add("--kind", choices=["same_rows", "different_rows"], help="what the two are (default: the rows decide)")
    add("--metric", choices=["euclidean", "cosine"], help="for files (default: a stored set's, or euclidean)")
    add_rule_arguments(
        parser,
        "on accuracy_change, neighbors_kept, p_value or effect_size (default: 'accuracy_change>=-0.01' for "
        "the same rows, and 'p_value>=0.01' for different ones)",
        "comparisons",
    )
    threshold = parser.add_mutually_exclusive_group().add_argument
    threshold("--min-similarity", type=float, metavar="S", help="OLD's threshold, to find its match in NEW")
    threshold("--max-distance", type=float, metavar="D", help="the same, as a distance")
    add_output_arguments(parser)
    add_column_arguments(parser)


def has_only_files(options: argparse.Namespace) -> bool:
    old, new = (file_and_column(name)[0] for name in (options.old, options.new))
    return not set_named(old) and (not set_named(new) or may_be_a_column(new, old))


def run(client: Client, options: argparse.Namespace) -> int:
    old, old_column = file_and_column(options.old)
    new, new_column = file_and_column(options.new)
    inputs = [old, new, options.rules, options.metadata]
    clear_outputs(list(filter(None, [options.junit, options.html])), list(filter(None, inputs)))
    flags = {name: getattr(options, name) for name in ("kind", "metric", "min_similarity", "max_distance")}
    flags |= {"vector_columns": old_column, "other_vector_columns": new_column}
    fields: dict[str, Any] = read_rules(options.rules) if options.rules else {}
    fields |= column_options(options) | {name: value for name, value in flags.items() if value is not None}
    add_rules(fields, options.require)
    comparison = client.compare(old, new, **fields)
    comparison = replace(
        comparison,
        set=replace(comparison.set, name=options.old),
        other=replace(comparison.other, name=options.new),
    )
    require_columns(options.show, comparison.other_columns)
    shown = comparison.showing(options.show)
    if options.html:
        save(options.html, client.page(comparison.job, show=options.show))
        say(page_remark(options.html, options.show, comparison.other_columns, comparison.excerpts))
    if options.junit:
        options.junit.write_bytes(junit("compare", comparison.rules, shown.text()))
    show(shown if options.json else shown.text() if options.show else comparison, options.json)
    return EXIT_CODES[comparison.verdict]
