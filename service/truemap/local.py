"""The service as one client's own: `python -m truemap.local SOCKET [DATA_DIR]`.

The client opens the socket, so that its first request can wait there. It holds our standard input open, so
that we stop with it even if it is killed.
"""

import os
import signal
import socket
import sys
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path

from truemap.main import run, set_environment


def main(descriptor: str, data_dir: str | None = None) -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    threading.Thread(target=_stop_with_client, daemon=True).start()
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="truemap-") as scratch:
        os.environ["TMPDIR"] = scratch  # for whatever a process that we end would leave
        try:
            _serve(socket.socket(fileno=int(descriptor)), Path(data_dir or scratch))
        finally:  # the client shows the log's last line, which must not be about its own signal
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _serve(listener: socket.socket, data_dir: Path) -> None:
    from truemap.jobs.local_pools import LocalPools
    from truemap.settings import Settings

    # Variables that are meant for a cluster must not make this service join it.
    settings = Settings(role="api", data_dir=data_dir, database_url=None, blob_url=None, queues=None)
    settings = settings.model_copy(update={"drain_seconds": 0})
    set_environment(settings)
    # Looking for a GPU takes seconds, which most commands would wait for in vain.
    with closing(LocalPools(settings.threads, may_use_gpu=settings.device == "cuda")) as pools:
        run(settings, pools, listener)


def _interrupt(*_: object) -> None:
    """Until the server takes over the signal. A second one must not cut the cleaning up short."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _stop_with_client() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
