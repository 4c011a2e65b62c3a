"""The `truemap` command."""

import argparse
import os
import signal
import sys
import traceback

from truemap_client import local
from truemap_client.client import Client
from truemap_client.commands import calibrate, check, compare, embed, jobs, report, sets, study
from truemap_client.commands.console import COMMON
from truemap_client.errors import TruemapError
from truemap_client.text import printable
from truemap_client.wording import with_flags

COULD_NOT_RUN = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments, argparse.Namespace(url=None, local=None, json=False))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a stopped pipeline also cleans up
    try:
        with _connect(options) as client:
            return options.command.run(client, options)
    except (TruemapError, OSError) as error:
        print(f"truemap: {printable(with_flags(str(error)))}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own exit code would be 1, which a pipeline reads as a verdict
        traceback.print_exc()
        return COULD_NOT_RUN


def _connect(options: argparse.Namespace) -> Client:
    """A stored set is never looked for in a new, empty service, where a check would find no leaks."""
    if options.local and options.url:
        raise TruemapError("Give --url or --local, not both.")
    if options.local:
        return Client.local(options.local)
    client = Client(options.url)
    if options.url or os.environ.get("TRUEMAP_URL") or not options.command.has_only_files(options):
        return client
    if client.is_connected() or not local.is_installed():
        return client
    client.close()
    return Client.local()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="truemap",
        description="Project embeddings, and measure how far each plot can be trusted.",
        parents=[COMMON],
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (report, embed, check, compare, calibrate, sets, jobs, study):
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__, parents=[COMMON])
        own.set_defaults(command=command)
        command.add_arguments(own)
    return parser
