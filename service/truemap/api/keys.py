"""Admitting only requests that carry one of the operator's keys."""

import base64
import hashlib
import hmac
from collections.abc import Collection
from contextlib import suppress

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from truemap.api.errors import problem_response
from truemap.contract.errors import Problem

OPEN = ("/", "/healthz", "/readyz")
"""The root page holds no data, and asks for the key."""
SWAGGER_FILES = "/docs/static"
REFERENCE = ("/docs", "/openapi.json")
"""A browser cannot add a bearer token to these, so it may ask for the key as a password instead."""
NO_KEY = (
    "This service needs a key. Send the header 'Authorization: Bearer KEY'. The client reads "
    "TRUEMAP_API_KEY, and a browser at /docs takes the key as the password, with any name."
)
WRONG_KEY = "The key is not one of this service's. Ask its operator for one."


class KeysOnly:
    """This runs before the routes, so that no body is read for a stranger."""

    def __init__(self, app: ASGIApp, keys: Collection[str]) -> None:
        self._app = app
        self._digests = [_digest(key.encode()) for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["path"] not in OPEN:
            in_browser = scope["path"] in REFERENCE or scope["path"].startswith(f"{SWAGGER_FILES}/")
            key = _key_in(Headers(scope=scope).get("authorization", ""), in_browser)
            if not self._admits(key):
                challenge = {"WWW-Authenticate": f'{"Basic" if in_browser else "Bearer"} realm="truemap"'}
                app = problem_response(Problem.of(401, WRONG_KEY if key else NO_KEY), challenge)
        await app(scope, receive, send)

    def _admits(self, key: bytes) -> bool:
        """Hashes have one length and every key is compared, so the time taken tells nothing."""
        offered = _digest(key)
        return sum(hmac.compare_digest(offered, digest) for digest in self._digests) > 0


def declare(app: FastAPI) -> None:
    """Add the scheme to the OpenAPI document, as optional, since a service may have no keys."""
    document = app.openapi()
    document["components"]["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer", "description": "Needed if `TRUEMAP_API_KEYS` is set."}
    }
    document["security"] = [{"key": []}, {}]
    for path in OPEN:
        for operation in document["paths"].get(path, {}).values():
            operation["security"] = []


def _key_in(authorization: str, as_password_too: bool) -> bytes:
    scheme, _, value = authorization.partition(" ")
    if as_password_too and scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode() if scheme.lower() == "bearer" else b""


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()
