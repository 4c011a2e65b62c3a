from contextlib import ExitStack

import pytest

from truemap.storage.store import Cluster, Store


@pytest.fixture
def cluster(servers, monkeypatch):
    """The URLs of an empty database and bucket."""
    variables = servers.fresh()
    monkeypatch.delenv("AWS_SESSION_TOKEN", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return Cluster(variables["TRUEMAP_DATABASE_URL"], variables["TRUEMAP_BLOB_URL"])


@pytest.fixture(params=["folder", "cluster"])
def stores(request, tmp_path):
    """Two handles on one storage. In a cluster they share nothing but the servers, as two replicas do."""
    with ExitStack() as stack:
        if request.param == "folder":
            yield [stack.enter_context(Store(tmp_path))] * 2
        else:
            urls = request.getfixturevalue("cluster")
            yield [stack.enter_context(Store(urls)) for _ in range(2)]


@pytest.fixture
def store(stores):
    return stores[0]
