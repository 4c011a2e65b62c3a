import re
import subprocess
from contextlib import closing

import httpx
import pytest

from tests.api.test_openapi import DOCUMENT
from tests.service import Service
from truemap.settings import Settings
from truemap_client import Client, ServiceError, TruemapError
from truemap_client.connection import Connection

KEYS = ["first-secret", "second-secret"]


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("locked"), api_keys=", ".join(KEYS)) as running:
        yield running


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_every_route_but_the_probes_and_the_root_page_needs_a_key(locked):
    routes = [(method, path) for path, methods in DOCUMENT["paths"].items() for method in methods]
    routes += [("get", path) for path in ("/docs", "/openapi.json", "/nowhere", "/healthz/x")]
    answers = {path: locked.http.request(method, re.sub(r"{\w+}", "x", path)) for method, path in routes}
    assert {path for path, answer in answers.items() if answer.status_code != 401} == {
        "/",
        "/healthz",
        "/readyz",
    }
    assert answers["/v1/sets"].headers["WWW-Authenticate"].startswith("Bearer")
    assert "TRUEMAP_API_KEY" in answers["/v1/sets"].json()["detail"]
    assert DOCUMENT["components"]["securitySchemes"]["key"]["scheme"] == "bearer"


def test_any_whole_key_admits_and_none_is_logged_or_echoed(locked):
    wrong = [KEYS[0][:-1], f"{KEYS[0]}x", KEYS[0].upper(), ", ".join(KEYS), '""']
    answers = [locked.http.get("/v1/sets", headers=bearer(key)) for key in KEYS + wrong]
    answers += [
        locked.http.get("/v1/sets", params={"key": KEYS[0]}),
        locked.http.get("/v1/sets", auth=("", KEYS[0])),
    ]
    assert [answer.status_code for answer in answers] == [200] * 2 + [401] * 7
    assert "secre" not in (locked.log.read_text() + "".join(answer.text for answer in answers)).lower()


def test_a_browser_reaches_the_reference_with_the_key_as_its_password(locked):
    assert locked.http.get("/docs").headers["WWW-Authenticate"].startswith("Basic")
    for path in ("/docs", "/openapi.json"):
        assert [locked.http.get(path, auth=("me", key)).status_code for key in (KEYS[1], "other")] == [
            200,
            401,
        ]


def test_the_client_takes_a_key_or_the_variable(locked, monkeypatch):
    monkeypatch.setenv("TRUEMAP_API_KEY", f"{KEYS[0]}\n")
    with Client(locked.url) as client, pytest.raises(ServiceError, match="no set named"):
        client.rows("absent")
    with (
        closing(Connection(locked.url, 10, 0, None, "other")) as connection,
        pytest.raises(ServiceError, match="not one"),
    ):
        connection.json("GET", "/v1/sets")
    with pytest.raises(TruemapError, match="character") as refusal:
        Connection(locked.url, 10, 0, None, "se\ncret")
    assert "cret" not in str(refusal.value)


def test_the_client_waits_as_long_as_a_full_queue_asks(monkeypatch):
    pauses, answers = [], iter([httpx.Response(429, headers={"Retry-After": "7"}), httpx.Response(200)])
    monkeypatch.setattr("time.sleep", pauses.append)
    Connection("127.0.0.1", 10, 1, httpx.MockTransport(lambda _: next(answers))).request(
        "POST", "/v1/reports"
    )
    assert pauses == [0, 7]


def test_without_keys_another_address_than_loopback_is_refused(tmp_path):
    service = Service(tmp_path, host="0.0.0.0", api_keys=" , ")
    service.data.touch()  # not a folder, so that it could not listen even if the rule broke
    refused = subprocess.run(
        service.command, env=service.environment, capture_output=True, text=True, timeout=60, check=False
    )
    assert (refused.returncode, "--open-access" in refused.stderr) == (1, True)
    # These only read the settings, and listen nowhere.
    for fine in ({"api_keys": "a"}, {"open_access": True}, {"host": "::1"}, {"host": "localhost"}):
        assert Settings(**{"host": "0.0.0.0"} | fine).listens


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"role": "worker"}, "needs both"),
        ({"database_url": "postgresql://localhost/a"}, "needs both"),
        (
            {"database_url": "postgresql://localhost/a", "blob_url": "s3://b", "queues": "mesh,gpu"},
            "takes some of",
        ),
        ({"api_keys": "clé"}, "ASCII"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Settings(**settings)
