"""List, export, cancel and delete the service's jobs."""

import argparse
import json
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.console import COMMON, add_show_argument, save, save_page, say, show
from truemap_client.errors import TruemapError
from truemap_client.sets import format_of
from truemap_client.text import table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="list the jobs, newest first (the default)", parents=[COMMON])

    export = actions.add_parser("export", help="write a job's result to a file", parents=[COMMON])
    export.set_defaults(action=_export)
    export.add_argument("id")
    export.add_argument(
        "file", type=Path, help=".html for the page, .json for the result, or a table for a check's kept rows"
    )
    add_show_argument(export)

    for name, action in (("cancel", _cancel), ("delete", _delete)):
        own = actions.add_parser(name, help=f"{name} jobs", parents=[COMMON])
        own.set_defaults(action=action)
        own.add_argument("ids", nargs="+", metavar="id")


def has_only_files(options: argparse.Namespace) -> bool:
    return False


def run(client: Client, options: argparse.Namespace) -> int:
    options.action(client, options)
    return 0


def _list(client: Client, options: argparse.Namespace) -> None:
    jobs = client.jobs()
    rows = [[job.id, job.kind, job.status, job.created_at[:19].replace("T", " ")] for job in jobs]
    show(jobs if options.json else table(["Job", "Kind", "Status", "Created (UTC)"], rows), options.json)


def _export(client: Client, options: argparse.Namespace) -> None:
    suffix = options.file.suffix.lower()
    if suffix == ".html":
        save_page(client, options.id, options.file, options.show)
        return
    if suffix == ".json":
        job = client.job(options.id)
        if job.result is None:
            raise TruemapError(f"The job {job.id} has no result. Its status is {job.status}.")
        save(options.file, json.dumps(job.result).encode())
    else:
        save(options.file, client.kept(options.id, format_of(options.file)))
    say(f"The result is in {options.file}.")


def _cancel(client: Client, options: argparse.Namespace) -> None:
    for job in map(client.cancel, options.ids):
        say(f"The job {job.id} has the status {job.status}.")


def _delete(client: Client, options: argparse.Namespace) -> None:
    for job_id in options.ids:
        client.delete_job(job_id)
        say(f"Deleted the job {job_id}.")
