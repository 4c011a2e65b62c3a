"""Answering with a file that is written while it is sent."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.types import Message, Send

from truemap.api.context import ServicesDep
from truemap.contract.sets import Origin
from truemap.presentation.exports import MEDIA_TYPES
from truemap.tables.exports import Names, StreamedRows, set_as_csv, set_as_json, set_as_npz, set_as_parquet
from truemap.tables.writing import TextForm

CHUNK_BYTES = 2**20
"""The most that is sent at once, so that a slow client is not taken for a stalled one."""
WRITER_THREADS = ThreadPoolExecutor(2, "export")
"""Writing text holds the GIL, so more threads would only slow every other request."""
RowsFormat = Annotated[
    Literal["json", "npz", "csv", "parquet"], Query(alias="format", description="The format.")
]
TextsQuery = Annotated[
    TextForm,
    Query(
        description="For `npz`. An array pads each text to the length of the longest. With `json`, the ids "
        "are the JSON list `ids.json` instead, and so are the other texts."
    ),
]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Export:
    """One request's turn to send a file."""

    stack: ExitStack
    """What is entered here lasts until the file has been sent, or the client has gone."""
    stall_seconds: float

    def of_chunks(self, chunks: Iterable[bytes], media_type: str) -> Response:
        return _Download(self._resized(chunks), media_type, self.stall_seconds)

    def of_rows(
        self, rows: StreamedRows, origin: Origin, file_format: str, names: Names, texts: TextForm
    ) -> Response:
        if file_format == "json":
            return self.of_chunks(set_as_json(rows, origin), "application/json")
        if file_format == "csv":
            chunks = set_as_csv(rows, names)
        elif file_format == "npz":
            chunks = set_as_npz(rows, origin, texts)
        else:
            chunks = set_as_parquet(rows, origin, names)
        return self.of_chunks(chunks, MEDIA_TYPES[file_format])

    def _resized(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Small chunks are joined, since each costs a change of thread."""
        pending = bytearray()
        for chunk in chunks:
            pending += chunk
            while len(pending) >= CHUNK_BYTES:
                yield bytes(pending[:CHUNK_BYTES])
                del pending[:CHUNK_BYTES]
        self.stack.close()  # before the answer ends, so that a deletion that follows it frees the space
        yield bytes(pending)


class _Download(StreamingResponse):
    def __init__(self, chunks: Iterator[bytes], media_type: str, stall_seconds: float) -> None:
        super().__init__(_written(chunks), media_type=media_type)
        self._stall_seconds = stall_seconds

    async def stream_response(self, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            await asyncio.wait_for(send(message), self._stall_seconds)

        try:
            await super().stream_response(send_in_time)
        except TimeoutError:  # the server then closes the connection, so the client sees that the file is cut
            log.warning("A client read nothing for %g s, so its export was ended", self._stall_seconds)


async def _written(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.wrap_future(WRITER_THREADS.submit(next, chunks, b"")):
        yield chunk


async def _export(request: Request, services: ServicesDep) -> AsyncIterator[Export]:
    async with services.exports.turn(request):
        stack = ExitStack()
        try:
            yield Export(stack, services.settings.stall_seconds)
        finally:
            await run_in_threadpool(stack.close)


ExportDep = Annotated[Export, Depends(_export)]
