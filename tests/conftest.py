import os
from pathlib import Path
from uuid import uuid4

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import settings

from tests import servers as cluster_servers
from tests.service import Service
from truemap_client import Client
from truemap_client.study.shapes import write_seats

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"no outside test data in {folder}")
    return folder


@pytest.fixture(scope="session")
def study_vectors(shared):
    with np.load(shared / "study-500.npz") as file:
        return dict(file)


@pytest.fixture(scope="session")
def banking(shared):
    """Real texts' labels, and their vectors under two models."""
    table = pq.read_table(shared / "banking-3000.parquet")
    return {name: np.array(table[name].to_pylist()) for name in ("label", "minilm", "e5")}


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), device="auto") as running:
        running.wait_for("/readyz")
        yield running


@pytest.fixture(scope="session")
def servers():
    """A real Postgres and a real S3 server."""
    if reason := cluster_servers.missing():
        if os.environ.get("REQUIRE_SERVERS"):
            pytest.fail(reason)
        pytest.skip(reason)
    with cluster_servers.running() as started:
        yield started


@pytest.fixture
def http(service):
    return service.http


@pytest.fixture
def client(service):
    with Client(service.url) as opened:
        yield opened


@pytest.fixture
def name():
    """A set name that no other test uses."""
    return f"set-{uuid4().hex[:8]}"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def seats(tmp_path_factory):
    """A folder with two small meshes of each of four classes."""
    folder = tmp_path_factory.mktemp("seats")
    write_seats(folder, per_class=2)
    return folder
