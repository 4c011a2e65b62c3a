"""Bounding the requests whose answers take work, so that they cannot use up the threads or the memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import ClientDisconnect, Request

from truemap.contract.errors import QueueFull
from truemap.contract.limits import LIMITS
from truemap.jobs.process import Closed


class Lane:
    """A few requests run at once, and some more wait for their turn. One that waits takes no thread."""

    def __init__(self, work: str, max_running: int) -> None:
        """`work` names the requests in a refusal."""
        self._work = work
        self._turns = asyncio.Semaphore(max_running)
        self._max_requests = max_running + LIMITS.waiting_requests
        self._n_requests = 0
        self._closed = asyncio.Event()

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        """For a request without a body."""
        if self._n_requests >= self._max_requests:
            raise QueueFull(
                f"The limit of {LIMITS.waiting_requests} waiting requests for {self._work} is reached. "
                "Try again in a few seconds."
            )
        self._n_requests += 1
        try:
            await self._wait_for_turn(request)
            try:
                yield
            finally:
                self._turns.release()
        finally:
            self._n_requests -= 1

    def close(self) -> None:
        """Refuse the requests that wait."""
        self._closed.set()

    async def _wait_for_turn(self, request: Request) -> None:
        turn = asyncio.create_task(self._turns.acquire())
        events = [
            turn,
            asyncio.create_task(_disconnection(request)),
            asyncio.create_task(self._closed.wait()),
        ]
        try:
            await asyncio.wait(events, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for event in events:
                event.cancel()
        if not turn.done():
            raise Closed if self._closed.is_set() else ClientDisconnect


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
