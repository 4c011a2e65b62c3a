"""List, export, cancel and delete the service's jobs."""

import argparse
import json
from pathlib import Path

from truemap_client.client import Client
from truemap_client.commands.console import COMMON, add_show_argument, save, say, show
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

    cancel = actions.add_parser("cancel", help="cancel jobs", parents=[COMMON])
    cancel.set_defaults(action=_cancel)
    cancel.add_argument("ids", nargs="+", metavar="id")

    delete = actions.add_parser("delete", help="delete jobs, by their ids or their age", parents=[COMMON])
    delete.set_defaults(action=_delete)
    delete.add_argument("ids", nargs="*", metavar="id")
    add = delete.add_argument
    add("--older-than-days", type=float, metavar="DAYS", help="all that ended this long ago; 0 for all")
    add("--status", choices=["succeeded", "failed", "cancelled"], help="of those, only these")
    add("--kind", help="of those, only this kind, such as check or report")


def has_only_files(options: argparse.Namespace) -> bool:
    return False


def run(client: Client, options: argparse.Namespace) -> int:
    options.action(client, options)
    return 0


def _list(client: Client, options: argparse.Namespace) -> None:
    jobs = client.jobs()
    rows = [
        [
            job.id,
            job.name or "",
            job.kind,
            job.status,
            job.verdict or "",
            job.created_at[:19].replace("T", " "),
        ]
        for job in jobs
    ]
    header = ["Job", "Name", "Kind", "Status", "Verdict", "Created (UTC)"]
    show(jobs if options.json else table(header, rows), options.json)


def _export(client: Client, options: argparse.Namespace) -> None:
    suffix = options.file.suffix.lower()
    if suffix == ".html":
        save(options.file, client.page(options.id, show=options.show))
    elif suffix == ".json":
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
    is_by_age = options.older_than_days is not None
    if bool(options.ids) == is_by_age or (options.ids and (options.status or options.kind)):
        raise TruemapError("Give either the jobs' ids, or --older-than-days with any --status and --kind.")
    if is_by_age:
        n = client.delete_jobs(
            older_than_days=options.older_than_days, status=options.status, kind=options.kind
        )
        say(f"Deleted {n:,} {'job' if n == 1 else 'jobs'}.")
    for job_id in options.ids:
        client.delete_job(job_id)
        say(f"Deleted the job {job_id}.")
