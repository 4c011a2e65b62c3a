"""A service that the client starts for itself."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil
import pytest

from tests.service import free_port, until
from truemap.storage.store import Store
from truemap_client import Client

# The command, with a default address at which nothing answers.
COMMAND = """
import sys, truemap_client.cli, truemap_client.sets
truemap_client.sets.DEFAULT_URL = "http://127.0.0.1:{}"
sys.exit(truemap_client.cli.main())
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The temporary folder, by which the service's processes can also be told from others."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.delenv("TRUEMAP_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    return folder


def start(*arguments):
    command = [sys.executable, "-c", COMMAND.format(free_port()), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def leftovers(scratch):
    found = list(scratch.iterdir())
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get("TMPDIR", "").startswith(str(scratch)):
                found.append(process)
    return found


@pytest.mark.usefixtures("service")  # which has compiled the kernels
def test_one_command_finds_leaking_texts_with_no_service(scratch):
    train = {"text": ["Where is my new card?", "How do I top up?"], "vector": [[1.0, 0], [0, 1.0]]}
    test = {"text": ["Where's my new card?", "Is there a fee?"], "vector": [[1.0, 0.01], [1.0, 1]]}
    pd.DataFrame(train).to_parquet("train.parquet")
    pd.DataFrame(test).to_parquet("test.parquet")
    command = start("check", "test.parquet", "--against", "train.parquet", "--min-similarity", 0.99)
    printed = " ".join(command.communicate()[0].split())
    assert (command.returncode, "Where's my new card? | Where is my new card?" in printed) == (1, True), (
        printed
    )
    assert leftovers(scratch) == []


@pytest.mark.parametrize(
    ("number", "moment"), [(signal.SIGINT, "truemap-*/*"), (signal.SIGKILL, "*/blobs/uploads/*")]
)
def test_nothing_is_left_of_a_command_that_is_stopped(scratch, rng, number, moment):
    np.save("vectors.npy", rng.standard_normal((3000, 8)))
    command = start("report", "vectors.npy")
    until(lambda: any(scratch.glob(moment)))
    command.send_signal(number)
    assert command.communicate()[0] == ""
    if number == signal.SIGINT:
        assert (command.returncode, leftovers(scratch)) == (130, [])
    until(lambda: not leftovers(scratch), seconds=20)


def test_a_stored_set_is_never_looked_for_in_a_new_service(scratch):
    np.save("batch.npy", np.eye(3))
    lines = [
        "report mine",
        "check batch.npy --against mine",
        "check batch.npy --copy mine",
        "sets",
        "embed .",
    ]
    for command in [start(*line.split()) for line in lines]:
        assert "No answer from a truemap service" in command.communicate()[0]


def test_a_given_folder_keeps_its_sets_and_strangers_are_kept_out(scratch, monkeypatch):
    monkeypatch.setenv("TRUEMAP_DATABASE_URL", f"postgresql://127.0.0.1:{free_port()}/elsewhere")
    with Client.local("data") as client:
        client.put_set("mine", np.eye(3))
        assert httpx.get(f"{client._connection.url}/v1/sets", trust_env=False).status_code == 401
    assert leftovers(scratch) == []
    with Store(Path("data")) as store:
        assert store.sets.read("mine")[1].vectors.tolist() == np.eye(3).tolist()


def test_a_service_that_cannot_start_says_why(scratch, tmp_path):
    (tmp_path / "taken").touch()
    assert "taken" in start("sets", "--local", "taken").communicate()[0]
