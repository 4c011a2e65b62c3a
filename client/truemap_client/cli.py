"""The `truemap` command."""

import argparse
import signal
import sys
import traceback

from truemap_client.client import Client
from truemap_client.commands import calibrate, check, embed, report, study
from truemap_client.errors import TruemapError
from truemap_client.sets import DEFAULT_URL
from truemap_client.text import printable

COULD_NOT_RUN = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments, argparse.Namespace(url=None, json=False))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a stopped pipeline also cleans up
    try:
        with Client(options.url) as client:
            return options.run(client, options)
    except (TruemapError, OSError) as error:
        print(f"truemap: {printable(str(error))}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own exit code would be 1, which a pipeline reads as a verdict
        traceback.print_exc()
        return COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    # Without defaults of their own, these can stand before the command or after it.
    common = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    common.add_argument("--url", help=f"the service (default: TRUEMAP_URL, or else {DEFAULT_URL})")
    common.add_argument("--json", action="store_true", help="print the result as JSON")
    parser = argparse.ArgumentParser(
        prog="truemap",
        description="Project embeddings, and measure how far each plot can be trusted.",
        parents=[common],
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (report, embed, check, calibrate, study):
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__, parents=[common])
        own.set_defaults(run=command.run)
        command.add_arguments(own)
    return parser
