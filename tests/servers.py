"""Postgres and SeaweedFS on loopback, for the tests and drills of a cluster."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import psycopg
from obstore.store import S3Store

from tests.service import free_port, until

PASSWORD = "postgres-secret"
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "truemap", "AWS_SECRET_ACCESS_KEY": "s3-secret"}


def program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"]]))


def missing():
    """Why the servers cannot be started, if they cannot."""
    absent = [name for name in ("postgres", "weed") if not program(name)]
    return (
        absent and f"{' and '.join(absent)} not on PATH; .ci/run shows how to install Postgres and SeaweedFS"
    )


class Servers:
    def __init__(self, postgres_port, s3_port):
        self._postgres = f"postgresql://truemap:{PASSWORD}@127.0.0.1:{postgres_port}"
        self._endpoint = f"http://127.0.0.1:{s3_port}"

    def sql(self, statement):
        with psycopg.connect(f"{self._postgres}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    def fresh(self):
        """The variables for a cluster with an empty database and an empty prefix."""
        name = f"cluster_{uuid4().hex[:8]}"
        self.sql(f"CREATE DATABASE {name}")
        return {
            "TRUEMAP_DATABASE_URL": f"{self._postgres}/{name}",
            "TRUEMAP_BLOB_URL": f"s3://truemap/{name}",
            "AWS_ENDPOINT_URL": self._endpoint,
            **CREDENTIALS,
        }


def bucket(cluster):
    """A client of its own, given the variables from `Servers.fresh`."""
    return S3Store.from_url(
        cluster["TRUEMAP_BLOB_URL"],
        endpoint=cluster["AWS_ENDPOINT_URL"],
        access_key_id=cluster["AWS_ACCESS_KEY_ID"],
        secret_access_key=cluster["AWS_SECRET_ACCESS_KEY"],
        client_options={"allow_http": True},
    )


def blob_keys(cluster):
    return {blob["path"] for page in bucket(cluster).list() for blob in page} - {"cluster"}


@contextmanager
def running():
    with ExitStack() as stack:
        s3_port, filer_port = _start_seaweedfs(stack)
        servers = Servers(_start_postgres(stack), s3_port)
        until(lambda: _works(lambda: servers.sql("SELECT 1"), psycopg.OperationalError))
        until(lambda: _works(lambda: httpx.get(f"http://127.0.0.1:{s3_port}/status"), httpx.TransportError))
        httpx.post(f"http://127.0.0.1:{filer_port}/buckets/truemap/").raise_for_status()
        yield servers


def _start_postgres(stack):
    folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
    (folder / "password").write_text(PASSWORD)
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root
    if user:
        shutil.chown(folder, user)
    # In English, as most databases are, where text does not sort by code point.
    options = "-U truemap -A scram-sha-256 --pwfile password -E UTF8 --locale C --no-sync"
    language = "--locale-provider icu --icu-locale en-US"
    initdb = [program("initdb"), "data", *options.split(), *language.split()]
    subprocess.run(initdb, cwd=folder, user=user, check=True, capture_output=True)
    command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    process = subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.send_signal, signal.SIGINT)
    return port


def _start_seaweedfs(stack):
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    options = {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": folder,
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 256,
        "volume.max": 100,
        "s3.port.iceberg": 0,
        "s3.localSocket": f"{folder}/s3.sock",
        "filer.localSocket": f"{folder}/filer.sock",
        **ports,
    }
    command = [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, cwd=folder, env=CREDENTIALS, **quiet)
    stack.callback(process.wait)
    stack.callback(process.kill)

    return ports["s3.port"], ports["filer.port"]


def _works(attempt, failure):
    with suppress(failure):
        attempt()
        return True
    return False
