"""Regenerate the published study of four projections of ModelNet40."""

import argparse
import os
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.console import print_json, say, words
from truemap_client.study import article
from truemap_client.study.run import run_study
from truemap_client.study.sample import Plan, take_sample
from truemap_client.study.summary import scores_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--meshes",
        type=Path,
        metavar="DIR|ARCHIVE",
        help="a tree of CLASS/train/FILE (default: download ModelNet40)",
    )
    add("--out", type=Path, default=Path("truemap-study"), metavar="DIR", help="default: %(default)s")
    add("--quick", action="store_true", help="4 classes of 8 meshes, built in code unless --meshes is given")
    add("--classes", type=words, metavar="A,B", help="default: the study's 20")
    add("--per-class", type=positive, metavar="N", help=f"default: {article.PER_CLASS}")
    add(
        "--focus",
        type=words,
        metavar="A,B",
        help=f"the seat classes (default: {','.join(article.SEAT_CLASSES)})",
    )
    add(
        "--reference",
        action="store_true",
        help="embed through transformers in float32, and draw by scikit-learn and umap-learn 0.5",
    )
    add("--model", default=article.MODEL, help="default: %(default)s")
    add(
        "--download-url",
        default=os.environ.get("TRUEMAP_MODELNET_URL", article.MODELNET_URL),
        metavar="URL",
        help="where ModelNet40.zip is",
    )


def has_only_files(options: argparse.Namespace) -> bool:
    return True


def run(client: Client, options: argparse.Namespace) -> int:
    suffixes = client.info()["mesh_suffixes"]  # also finds an absent service before a long download
    options.out.mkdir(parents=True, exist_ok=True)
    plan = Plan(
        options.meshes, options.download_url, options.quick, options.classes, options.per_class, options.focus
    )
    with take_sample(plan, suffixes) as sample:
        say(f"Embedding {len(sample.files)} meshes: {sample.origin}.")
        for remark in sample.remarks:
            say(remark)
        study = run_study(client, sample, options.model, options.reference, options.out)
    for failure in study.failed:
        say(f"Left out {failure.id}: {failure.detail}")
    if options.json:
        print_json(
            {"out": str(options.out), "set": study.set, "report": study.report, "claims": study.claims}
        )
    else:
        print(scores_table(study.report))
        print(f"\nThe summary, data and figures are in {options.out.resolve()}")
    return 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
