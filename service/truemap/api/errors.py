"""Every error leaves as `application/problem+json`."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from truemap.contract.errors import InvalidInput, Problem, QueueFull, Stalled, TruemapError, quoted
from truemap.contract.sets import NAME_PATTERN

MEDIA_TYPE = "application/problem+json"
MAX_FAULTS_SHOWN = 4
RETRY_AFTER = {"Retry-After": "5"}

log = logging.getLogger(__name__)


def handle_errors(app: FastAPI) -> None:
    for kind in (TruemapError, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _respond)


def invalid(faults: Sequence[Mapping[str, Any]]) -> InvalidInput:
    """Pydantic's faults as a short message, which never echoes a whole input."""
    return InvalidInput(" ".join(_sentence(fault) for fault in faults[:MAX_FAULTS_SHOWN]))


def _sentence(fault: Mapping[str, Any]) -> str:
    # A union's members appear in the location as type names, such as "list[int]", which tell a user nothing.
    place = ".".join(str(part) for part in fault["loc"] if not any(mark in str(part) for mark in "[-"))
    subject = quoted(place) if place else "The body"
    if fault["type"] == "missing":
        return f"{subject} is required."
    if fault["type"] == "extra_forbidden":
        return f"{quoted(fault['loc'][-1])} is not a field that belongs there; /docs lists those that do."
    if fault.get("ctx", {}).get("pattern") == NAME_PATTERN:
        return (
            f"{quoted(fault['input'])} cannot be a set's name. Use letters, digits, spaces and _ . - alone."
        )
    got = "" if isinstance(fault["input"], dict | list) else f", but got {quoted(fault['input'], 40)}"
    return f"{subject}: {fault['msg'].removeprefix('Value error, ')[:200]}{got}."


async def _respond(request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] | None = None
    match error:
        case QueueFull():
            problem = error.problem
            headers = RETRY_AFTER
        case Stalled():
            problem = error.problem
            headers = {"Connection": "close"}
        case TruemapError():
            problem = error.problem
            if problem.status >= 500 and request.url.path != "/readyz":
                log.error(problem.detail, exc_info=error if problem.status == 500 else None)
        case RequestValidationError():
            problem = invalid(error.errors()).problem
        case HTTPException():
            detail = f"{request.method} {quoted(request.url.path)}: {error.detail}. See /docs for the API."
            problem = Problem.of(error.status_code, detail)
            headers = error.headers
        case ClientDisconnect():
            problem = Problem.of(400, "The connection closed before the whole request had arrived.")
        case _:  # Starlette raises it again for the log, and then the server drops the connection
            problem = TruemapError.unexpected(error).problem
            headers = {"Connection": "close"}
    return problem_response(problem, headers)


def problem_response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)
