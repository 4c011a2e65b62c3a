"""HTTP with timeouts and safe retries, and seeing a job through to its end."""

import ipaddress
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

import httpx

from truemap_client.errors import ServiceError, TruemapError, Unreachable
from truemap_client.results import Job, parsed
from truemap_client.wording import with_arguments

RETRIED_STATUSES = (429, 502, 503, 504)
POLL_SECONDS = 1
RETRIES_WHILE_WAITING = 20
"""About a minute and a half of them, which sees a job through a restart of the service."""
MAX_PAUSE = 60
PROBE_SECONDS = 3

Watcher = Callable[[str, float], None]

log = logging.getLogger("truemap_client")


class Connection:
    def __init__(
        self,
        url: str,
        timeout: float,
        retries: int,
        transport: httpx.BaseTransport | None,
        api_key: str | None = None,
    ) -> None:
        self.url = url if "://" in url else f"http://{url}"
        self._retries = retries
        try:
            if transport is None and _is_this_machine(httpx.URL(self.url).host):
                transport = httpx.HTTPTransport()  # or httpx would send it all, key included, to HTTP_PROXY
            self._http = httpx.Client(
                base_url=self.url,
                timeout=httpx.Timeout(timeout, connect=5),
                transport=transport,
                headers=_authorization(api_key),
            )
        except httpx.InvalidURL as error:
            raise TruemapError(f"{url!r} is not a URL: {error}") from None

    def close(self) -> None:
        self._http.close()

    def finds_a_service(self) -> bool:
        """Another program may have the port, and must not be sent anyone's vectors."""
        try:
            response = self._http.get("/v1/methods", timeout=PROBE_SECONDS)
        except httpx.TransportError:
            return False
        wants_a_key = response.status_code == 401 and _is_a_problem(response)
        return wants_a_key or (response.is_success and b'"sweepable"' in response.content)

    def request(
        self, method: str, path: str, *, wait: int = 0, retries: int | None = None, **content: Any
    ) -> httpx.Response:
        """A POST carries an idempotency key, which makes every method safe to repeat."""
        headers = {"Prefer": f"wait={wait}"} | ({"Idempotency-Key": uuid4().hex} if method == "POST" else {})
        asked_pause = 0
        for attempt in range(1 + (self._retries if retries is None else retries)):
            time.sleep(max(asked_pause, min(5.0, 0.2 * (2**attempt - 1))))
            try:
                response = self._http.request(method, path, headers=headers, **content)
            except httpx.TransportError as error:
                cause = str(error) or type(error).__name__
                failure: TruemapError = Unreachable(
                    f"No answer from a truemap service at {self._shown_url()} ({cause}). "
                    "Start one with truemap-service, or set --url or TRUEMAP_URL. "
                    "To use a data folder without one, give --local DIR, or call Client.local(DIR)."
                )
                continue
            deleted_by_earlier_attempt = attempt and method == "DELETE" and response.status_code == 404
            if response.is_success or deleted_by_earlier_attempt:
                return response
            failure = self._refusal(response)
            if response.status_code not in RETRIED_STATUSES:
                break
            retry_after = response.headers.get("retry-after", "")
            asked_pause = min(MAX_PAUSE, int(retry_after)) if retry_after.isdecimal() else 0
        raise failure

    def json(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        try:
            return response.json()
        except ValueError:
            raise self._refusal(response) from None

    def run_job(self, path: str, watch: Watcher, **content: Any) -> dict[str, Any]:
        """Start a job and return its result, with its id as `job`. Ctrl-C cancels it."""
        # Without a wait, so that there is an id to cancel from the first moment.
        job = parsed(Job, self.json("POST", path, **content))
        has_warned = False
        try:
            while job.active:
                stage = job.progress["stage"]
                if (
                    job.progress.get("code") == "no_worker" and not has_warned
                ):  # a script has no bar to show it
                    log.warning("The job %s is waiting: %s", job.id, stage)
                    has_warned = True
                watch(stage, job.progress["fraction"])
                job = parsed(
                    Job,
                    self.json("GET", f"/v1/jobs/{job.id}", wait=POLL_SECONDS, retries=RETRIES_WHILE_WAITING),
                )
        except KeyboardInterrupt:
            with suppress(TruemapError):
                self.request("POST", f"/v1/jobs/{job.id}/cancel", retries=0)
            raise
        if job.error:
            raise ServiceError(job.error["status"], with_arguments(job.error["detail"]))
        if job.result is None:
            raise TruemapError(f"The job {job.id} was {job.status}.")
        return {"job": job.id, **job.result}

    def _refusal(self, response: httpx.Response) -> ServiceError:
        if _is_a_problem(response):
            return ServiceError(response.status_code, with_arguments(response.json()["detail"]))
        answer = f"{response.status_code} {response.reason_phrase}"
        return ServiceError(
            response.status_code, f"{self._shown_url()} answered {answer}, but not as truemap does."
        )

    def _shown_url(self) -> str:
        return str(self._http.base_url.copy_with(userinfo=b""))


def _is_a_problem(response: httpx.Response) -> bool:
    return response.headers.get("content-type", "").startswith("application/problem+json")


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _authorization(api_key: str | None) -> dict[str, str]:
    key = (api_key or os.environ.get("TRUEMAP_API_KEY", "")).strip()
    if not (key.isascii() and key.isprintable()):  # httpx's own complaint would quote the key
        raise TruemapError("The API key has a character that no key has. Check TRUEMAP_API_KEY or api_key.")
    return {"Authorization": f"Bearer {key}"} if key else {}
