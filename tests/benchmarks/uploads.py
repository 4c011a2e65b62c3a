"""Vectors in and out through HTTP, beside a plain library call on the same bytes.

"Moving" is what any route needs besides: the bytes over loopback, and one pass of the vectors to or from a
file, flushed for a write. "Longest /healthz" is the slowest answer to another process meanwhile.
"""

import io
import multiprocessing
import os
import socket
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial

import httpx
import numpy as np
import orjson
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

from tests.benchmarks.timing import best, seconds, warm_service
from tests.cases import npy

DIM = 768
SMALL_ROWS = 100
LARGE_BYTES = 100e6
TEXT_BYTES_PER_VALUE = 19.6


def written(write, table):
    file = io.BytesIO()
    write(table, file)
    return file.getvalue()


def by_column(vectors):
    return pa.table({f"e{at}": column for at, column in enumerate(np.ascontiguousarray(vectors.T))})


def as_lists(vectors):
    return pa.table({"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), DIM)})


def as_json(value):
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def with_arrow(read):
    return lambda data: read(pa.BufferReader(data))


# For each format: whether it is text, and the plain calls that write and read it.
FORMATS = {
    "json": (True, lambda x: as_json({"vectors": x}), lambda data: np.array(orjson.loads(data)["vectors"])),
    "npy": (False, npy, lambda data: np.load(io.BytesIO(data))),
    "csv": (True, lambda x: written(pyarrow.csv.write_csv, by_column(x)), with_arrow(pyarrow.csv.read_csv)),
    "jsonl": (
        True,
        lambda x: b"\n".join(as_json({"v": row}) for row in x),
        with_arrow(pyarrow.json.read_json),
    ),
    "parquet": (False, lambda x: written(pq.write_table, as_lists(x)), with_arrow(pq.read_table)),
    "parquet by column": (False, lambda x: written(pq.write_table, by_column(x)), with_arrow(pq.read_table)),
}
EXPORTS = {"json": "json", "npy": "npz", "csv": "csv", "parquet": "parquet"}


def probe(url, pipe):
    """Each time it is asked, answers with the longest wait for /healthz since it was last asked."""
    with httpx.Client(base_url=url) as http:
        while pipe.recv():
            longest = 0
            while not pipe.poll(0.005):
                started = time.perf_counter()
                http.get("/healthz")
                longest = max(longest, time.perf_counter() - started)
            pipe.recv()
            pipe.send(longest)


@contextmanager
def prober(url):
    """Yields a function that does some work, and gives the longest wait for /healthz during it."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=probe, args=(url, theirs), daemon=True)
    process.start()

    def during(work):
        ours.send(True)
        work()
        ours.send(True)
        return ours.recv()

    during(lambda: None)
    yield during
    ours.send(False)
    process.join()


def move(data, vectors, flush):
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as sender,
    ):
        threading.Thread(target=sender.sendall, args=(data,)).start()
        with server.accept()[0] as receiver, receiver.makefile("rb") as stream:
            stream.read(len(data))
    with tempfile.TemporaryFile() as file:
        file.write(vectors.data)
        if flush:
            os.fsync(file.fileno())


def send(http, method, path, kind, data):
    content = {"content": data} if kind == "json" else {"files": {"file": io.BytesIO(data)}}
    http.request(method, path, **content).raise_for_status()


def row(request, data, ours, plain, moving, during):
    ours_seconds, plain_seconds, moving_seconds = (best(work)[0] for work in (ours, plain, moving))
    return {
        "Request": request,
        "Size": f"{len(data) / 1e6:.3g} MB",
        "Ours": seconds(ours_seconds),
        "Library": seconds(plain_seconds),
        "Moving": seconds(moving_seconds),
        "Ours / both": f"{ours_seconds / (plain_seconds + moving_seconds):.1f}x",
        "Longest /healthz": f"{1000 * during(ours):.0f} ms",
    }


def cases(http, during, kind, n):
    is_text, write, read = FORMATS[kind]
    vectors = np.random.default_rng(0).standard_normal((n, DIM), np.float32)
    vectors = vectors.astype(np.float64) if is_text else vectors
    data = write(vectors)
    beside = partial(read, data), partial(move, data, vectors, flush=True)
    yield row(f"PUT {kind}", data, partial(send, http, "PUT", "/v1/sets/put", kind, data), *beside, during)
    append = partial(send, http, "POST", "/v1/sets/appended/vectors", kind, data)
    append()
    yield row(f"Append {kind}", data, append, *beside, during)
    http.delete("/v1/sets/appended")
    if kind in EXPORTS:
        get = partial(http.get, f"/v1/sets/put/vectors?format={EXPORTS[kind]}")
        data = get().content
        beside = partial(write, vectors), partial(move, data, vectors, flush=False)
        yield row(f"GET {EXPORTS[kind]}", data, get, *beside, during)


def run():
    with warm_service() as (service, _), prober(service.url) as during:
        for kind, (is_text, _, _) in FORMATS.items():
            for n in (SMALL_ROWS, int(LARGE_BYTES / DIM / (TEXT_BYTES_PER_VALUE if is_text else 4))):
                yield from cases(service.http, during, kind, n)
