"""The `truemap-service` command.

Each compute process imports this module again as it spawns, so the server's imports wait until `main`.
"""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from socket import socket

    from truemap.jobs.pools import ProcessPools
    from truemap.settings import Settings


def main() -> None:
    from pydantic import ValidationError

    from truemap.jobs.pools import ProcessPools, WarmUps
    from truemap.jobs.process import by_name
    from truemap.settings import Settings

    try:
        settings = Settings(_cli_parse_args=True)
    except ValidationError as error:  # its own text would echo the keys
        faults = ([*fault["loc"][:1], fault["msg"].removeprefix("Value error, ")] for fault in error.errors())
        sys.exit("\n".join(": ".join(map(str, ["truemap-service", *fault])) for fault in faults))
    set_environment(settings)
    warm_ups = WarmUps(by_name("truemap.tasks.warmup:warm_up"), by_name("truemap.tasks.mesh_steps:warm_up"))
    run(settings, ProcessPools(settings.threads, settings.served_queues, warm_ups, settings.device != "cpu"))


def set_environment(settings: "Settings") -> None:
    """For the compute processes."""
    if settings.model_dir:
        os.environ["TRUEMAP_MODEL_DIR"] = str(settings.model_dir.resolve())
    if settings.device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    # A compute process keeps some freed memory, since fetching it again takes a tenth of a small job's time.
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**28))
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    # Python would report, in plain text among our lines, numba's locks in each process that we end.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")


def run(settings: "Settings", pools: "ProcessPools", listener: "socket | None" = None) -> None:
    from truemap import logs
    from truemap.api.server import serve
    from truemap.contract.errors import DiskFull, TruemapError

    logs.configure()
    try:
        serve(settings, pools, listener)
    except DiskFull:
        sys.exit(
            "truemap-service: The disk that has the service's data is full, so it cannot start. The data is "
            "whole. Free 2 MB there, start again, and then delete sets or jobs."
        )
    except (TruemapError, OSError) as error:
        sys.exit(f"truemap-service: {error}")
