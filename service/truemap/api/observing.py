"""An id, a log line and a measurement for each request. Neither headers nor queries are logged."""

import logging
import re
import secrets
import time

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from truemap import logs

CALLERS_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
ROUTINE = ("/healthz", "/readyz", "/metrics")
REQUEST_SECONDS = Histogram(
    "truemap_request_seconds",
    "Requests and their time, waits for jobs included.",
    ["method", "route", "status"],
    buckets=(0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
)

log = logging.getLogger(__name__)


class Observed:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if CALLERS_ID.fullmatch(given) else secrets.token_hex(8)
        logs.about(request_id=request_id)
        started = time.perf_counter()
        status = 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["X-Request-ID"] = request_id
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path", "other")  # its pattern, so that the series stay few
    REQUEST_SECONDS.labels(scope["method"], route, status).observe(seconds)
    if route not in ROUTINE:
        path = scope["raw_path"].decode("ascii", "replace")  # still escaped, so it is safe on a terminal
        log.info("%s %s", scope["method"], path, extra=logs.fields(status=status, seconds=round(seconds, 4)))
