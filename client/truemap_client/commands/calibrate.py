"""Measure which cosine finds changed copies of a set's meshes, for work with their vectors alone."""

import argparse

from truemap_client.client import Client
from truemap_client.commands.console import show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", help="a set of embedded meshes")
    parser.add_argument("--sample", type=int, metavar="N", help="how many meshes to change (default: 40)")
    parser.add_argument("--seed", type=int, help="default: 0")


def run(client: Client, options: argparse.Namespace) -> int:
    show(client.calibrate(options.set, sample=options.sample, seed=options.seed), options.json)
    return 0
