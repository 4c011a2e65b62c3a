"""The application."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import metadata

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.types import Lifespan

from truemap.api import checks, jobs, meshes, openapi, operations, pages, points, reports, sets
from truemap.api.browsers import SameSiteOnly
from truemap.api.context import Services
from truemap.api.errors import handle_errors
from truemap.jobs.runner import Runner
from truemap.jobs.workers import Workers
from truemap.settings import Settings
from truemap.storage.store import Store


def create_app(lifespan: Lifespan[FastAPI] | None = None, allowed_hosts: Collection[str] = ()) -> FastAPI:
    package = metadata("truemap")
    app = FastAPI(
        title="truemap",
        summary=package["Summary"],
        version=package["Version"],
        lifespan=lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    for module in (sets, meshes, reports, points, checks, jobs, pages, operations):
        app.include_router(module.router)
    handle_errors(app)
    app.add_middleware(SameSiteOnly, allowed_hosts=allowed_hosts)
    openapi.complete(app)
    return app


def serving(settings: Settings, store: Store) -> Lifespan[FastAPI]:
    """The lifespan that runs the workers and the queues beside the API."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        workers = Workers(store.blobs, settings.threads)
        runner = Runner(store, workers, settings.memory_gb * 1e9)
        try:
            workers.start()
            await run_in_threadpool(runner.start)
            yield {"services": Services(settings, store, workers, runner)}
        finally:
            await run_in_threadpool(runner.stop)
            store.close()

    return lifespan
