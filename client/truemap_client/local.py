"""Starting and stopping a service that only one client uses."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from truemap_client.errors import TruemapError

SECONDS_TO_STOP = 20


def is_installed() -> bool:
    return find_spec("truemap") is not None


class LocalService:
    """It listens on loopback, and has a key, so that other users of this machine cannot reach the data."""

    def __init__(self, data_dir: str | os.PathLike[str] | None) -> None:
        if not is_installed():
            raise TruemapError(
                "A local service needs the package truemap, and this Python has only its client."
            )
        self.api_key = secrets.token_urlsafe()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        folder = [] if data_dir is None else [Path(data_dir).expanduser()]
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "truemap.local", str(listener.fileno()), *folder],
                env=os.environ | {"TRUEMAP_API_KEYS": self.api_key},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=[listener.fileno()],
                start_new_session=True,  # Ctrl-C in a notebook cancels a job, and must not end the service
            )

    def stop(self) -> str:
        """Returns the last line of its log."""
        self._process.terminate()
        try:
            self._process.communicate(timeout=SECONDS_TO_STOP)  # the output ends with its last process
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
        with self._log:
            self._log.seek(0)
            return self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
