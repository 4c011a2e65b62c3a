"""The paths of the service's routes."""

from urllib.parse import quote

from truemap_client.errors import TruemapError


def set_path(name: str, *rest: str) -> str:
    return api_path("sets", name, *rest)


def api_path(*parts: str) -> str:
    """A name stays one part of the path, so that it can never reach another route."""
    for part in parts:
        if "/" in part or part in ("", ".", ".."):
            raise TruemapError(f"{part!r} cannot be a name.")
    return "/".join(["/v1", *(quote(part, safe="") for part in parts)])
