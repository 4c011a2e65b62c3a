"""The `truemap-service` command.

Each compute process imports this module again as it spawns, so the server's imports wait until `main`.
"""

import os
import sys


def main() -> None:
    from pydantic import ValidationError

    from truemap.settings import Settings

    try:
        settings = Settings(_cli_parse_args=True)
    except ValidationError as error:  # its own text would echo the keys
        faults = ([*fault["loc"][:1], fault["msg"].removeprefix("Value error, ")] for fault in error.errors())
        sys.exit("\n".join(": ".join(map(str, ["truemap-service", *fault])) for fault in faults))
    if settings.model_dir:  # for the compute processes
        os.environ["TRUEMAP_MODEL_DIR"] = str(settings.model_dir.resolve())
    if settings.device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    # A compute process keeps some freed memory, since fetching it again takes a tenth of a small job's time.
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**28))
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    # Python would report, in plain text among our lines, numba's locks in each process that we end.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")

    from truemap import logs
    from truemap.api.server import serve
    from truemap.contract.errors import TruemapError

    logs.configure()
    try:
        serve(settings)
    except (TruemapError, OSError) as error:
        sys.exit(f"truemap-service: {error}")
