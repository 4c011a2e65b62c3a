"""The application."""

from collections.abc import Collection
from importlib.metadata import metadata

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from truemap.api import checks, comparisons, jobs, meshes, openapi, operations, pages, points, reports, sets
from truemap.api.browsers import SameSiteOnly
from truemap.api.errors import handle_errors
from truemap.api.keys import SWAGGER_FILES, KeysOnly, declare


def create_app(allowed_hosts: Collection[str] = (), keys: Collection[str] = ()) -> FastAPI:
    package = metadata("truemap")
    app = FastAPIOffline(
        title="truemap",
        summary=package["Summary"],
        version=package["Version"],
        redoc_url=None,
        static_url=SWAGGER_FILES,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    for module in (sets, meshes, reports, points, checks, comparisons, jobs, pages, operations):
        app.include_router(module.router)
    _guard(app, allowed_hosts, keys)
    openapi.complete(app)
    declare(app)
    return app


def create_worker_app(allowed_hosts: Collection[str], keys: Collection[str]) -> FastAPI:
    """The probes and the metrics."""
    app = FastAPI(openapi_url=None)
    app.include_router(operations.router)
    _guard(app, allowed_hosts, keys)
    return app


def _guard(app: FastAPI, allowed_hosts: Collection[str], keys: Collection[str]) -> None:
    handle_errors(app)
    if keys:
        app.add_middleware(KeysOnly, keys=keys)
    app.add_middleware(SameSiteOnly, allowed_hosts=allowed_hosts)
