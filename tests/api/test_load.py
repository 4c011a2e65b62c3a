"""Many requests at once, slow clients, and answers that are large or asked for again."""

import asyncio
import io
import socket
import time
from contextlib import ExitStack, closing
from functools import partial

import numpy as np
import pytest
from starlette.requests import ClientDisconnect, Request

from tests.cases import blobs
from tests.service import until
from truemap.api.context import MAX_RUNNING_EXPORTS
from truemap.api.lanes import Lane
from truemap.contract.errors import QueueFull, Unavailable
from truemap.contract.limits import LIMITS
from truemap.jobs.presenter import Presenter
from truemap_client import client as client_module


class Visitor:
    """A request in a lane, which keeps its turn until it is told to leave."""

    def __init__(self, lane):
        self.has_run = False
        self.leave = asyncio.Event()
        self._messages = asyncio.Queue()
        self.task = asyncio.create_task(self._visit(lane))

    def hang_up(self):
        self._messages.put_nowait({"type": "http.disconnect"})

    async def _visit(self, lane):
        async with lane.turn(Request({"type": "http"}, self._messages.get)):
            self.has_run = True
            await self.leave.wait()


def test_a_lane_refuses_past_its_bound_and_drops_who_hangs_up_or_waits_at_a_stop():
    async def scene():
        lane = Lane("tests", max_running=1)
        first, gone, second, *others = (Visitor(lane) for _ in range(1 + LIMITS.waiting_requests))
        with pytest.raises(QueueFull, match="64 waiting requests for tests"):
            await Visitor(lane).task
        gone.hang_up()
        with pytest.raises(ClientDisconnect):
            await gone.task
        others.append(Visitor(lane))
        first.leave.set()
        await asyncio.sleep(0.05)
        lane.close()
        refusals = await asyncio.gather(*(each.task for each in others), return_exceptions=True)
        assert all(isinstance(refusal, Unavailable) for refusal in refusals)
        assert [each for each in (gone, second, *others) if each.has_run] == [second]

    asyncio.run(scene())


def test_stalled_exports_fill_their_lane_alone_and_one_outlives_its_set(service, http, client, name, rng):
    vectors = rng.standard_normal((5000, 1024), np.float32)  # two segments, and more than a socket buffers
    before = service.blobs()
    client.put_set(name, vectors)
    path = f"/v1/sets/{name}/vectors?format=npz"
    with ExitStack() as stack:
        first, *_ = (stack.enter_context(http.stream("GET", path)) for _ in range(MAX_RUNNING_EXPORTS))
        with ExitStack() as waiting:
            for _ in range(LIMITS.waiting_requests):
                connection = waiting.enter_context(socket.create_connection(("127.0.0.1", service.port)))
                connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert http.get("/readyz").status_code == 200
            assert service.result("/v1/projections", json={"vectors": blobs(30)[0].tolist(), "method": "pca"})
            refusal = http.get(path)
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "5")
        own = {blob for blob in service.blobs() - before if blob.parent.name == "segments"}
        client.delete_set(name)
        assert np.array_equal(np.load(io.BytesIO(first.read()))["vectors"], vectors)
    until(lambda: not own & service.blobs(), seconds=20)
    assert http.get(path).status_code == 404


def test_one_long_id_swells_neither_an_npz_nor_the_clients_arrays(http, client, name, rng, monkeypatch):
    ids = ["x" * 1000, *map(str, range(1999))]
    client.put_set(name, rng.standard_normal((2000, 2)), ids=ids)
    file = http.get(f"/v1/sets/{name}/vectors?format=npz").content
    assert len(file) < 200_000, "padded, the ids have 8 MB"
    assert np.load(io.BytesIO(file))["ids"].tolist() == client.rows(name).ids == ids
    job = client.project(name, "pca").job
    assert client.layout(job, "pca")["ids"].dtype == "U1000"
    monkeypatch.setattr(client_module, "MAX_PADDING", 10**6)
    fetched = client.layout(job, "pca")["ids"]
    assert (fetched.dtype, fetched.tolist()) == (object, ids)


def stamped(text):
    return f"{text} {time.time_ns()}".encode()


def test_the_presenter_makes_an_answer_once():
    with closing(Presenter()) as presenter:
        first, other, again = (presenter.call(partial(stamped, text)) for text in "aba")
    assert first == again and other.startswith(b"b")


def test_points_need_the_rows_only_once_and_nothing_is_answered_for_a_deleted_job(service, http, rng):
    before = service.blobs()
    request = {"vectors": rng.random((31, 7)).tolist(), "method": "pca"}
    job = f"/v1/jobs/{http.post('/v1/projections', json=request).json()['id']}"
    assert http.get(f"{job}/projections/pca/points?id=0").json()["id"] == "0"
    [rows] = [blob for blob in service.blobs() - before if blob.parent.name == "uploads"]
    rows.unlink()
    assert http.get(f"{job}/projections/pca/points?id=1").json()["id"] == "1"
    http.delete(job)
    assert http.get(f"{job}/projections/pca/points?id=1").status_code == 404


def test_several_prefer_headers_are_one_list(service, http):
    """A GET does not wait by default."""
    job_id = service.submit("/v1/projections", json={"vectors": blobs(300)[0].tolist(), "method": "tsne"})
    headers = [("Prefer", "return=minimal"), ("Prefer", "wait=100")]
    assert http.get(f"/v1/jobs/{job_id}", headers=headers).json()["status"] == "succeeded"
