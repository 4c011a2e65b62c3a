"""Timings beside peers: `./run bench [name...]`. Each benchmark prints a Markdown table."""

import argparse
import importlib
import platform
import sys
import warnings

from joblib import cpu_count

import truemap  # noqa: F401 (first, since it sets how OpenMP waits)
from truemap_client.text import table

QUICK = [
    "default_report",
    "study",
    "search",
    "tsne",
    "sammon",
    "umap",
    "scores",
    "labels",
    "requests",
    "uploads",
    "encoder",
]
SLOW = [
    "local",
    "default_report_large",
    "interfaces",
    "pipelines",
    "selection",
    "meshes",
    "mesh_pipeline",
    "comparisons",
    "first_start",
    "catalogue",
    "scale",
    "duplicates",
    "mesh_checks",
    "verdicts",
    "diagnoses",
]

parser = argparse.ArgumentParser(prog="./run bench")
parser.add_argument(
    "names", nargs="*", help=f"from {', '.join(QUICK + SLOW)} (default: all but the last {len(SLOW)})"
)
warnings.simplefilter("ignore")
print(f"{platform.machine()}, {cpu_count()} cores")
for name in parser.parse_args().names or QUICK:
    module = importlib.import_module(f"tests.benchmarks.{name}")
    rows = []
    for row in module.run():
        print(*row.values(), sep=" | ", file=sys.stderr, flush=True)  # a long benchmark shows that it lives
        rows.append(row)
    print(
        f"\n{module.__doc__}\n",
        table(list(rows[0]), [list(map(str, row.values())) for row in rows]),
        sep="\n",
        flush=True,
    )
