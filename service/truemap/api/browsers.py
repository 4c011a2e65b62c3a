"""Turning away requests that another web site makes through the user's browser."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from truemap.api.errors import problem_response
from truemap.contract.errors import Problem, quoted


class SameSiteOnly:
    def __init__(self, app: ASGIApp, allowed_hosts: Collection[str]) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower().removesuffix(".") for name in allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        fault = self._fault(Headers(scope=scope)) if scope["type"] == "http" else None
        await (problem_response(Problem.of(403, fault)) if fault else self._app)(scope, receive, send)

    def _fault(self, headers: Headers) -> str | None:
        host = headers.get("host", "localhost").lower()
        origin = headers.get("origin")
        if not self._is_ours(host):
            return f"The host {quoted(host)} is not known to be this service's. Add it to --allowed-hosts."
        if origin is not None and origin.lower().partition("://")[2] != host:
            return f"The request is from another web site, {quoted(origin)}, which may not use this service."
        return None

    def _is_ours(self, host: str) -> bool:
        """Any site can point a name of its own at this machine (DNS rebinding), but not an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name.removesuffix(".") in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
