"""The service's life: opening the storage, serving, and stopping in order."""

import asyncio
import gc
import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from truemap.api.app import create_app, create_worker_app
from truemap.api.context import Services
from truemap.api.observing import Observed
from truemap.jobs.executor import Parsers
from truemap.jobs.memory import guarding_memory
from truemap.jobs.pools import ProcessPools
from truemap.jobs.readers import Readers
from truemap.jobs.runner import Runner
from truemap.settings import Settings
from truemap.storage.store import Cluster, Store
from truemap.tasks.kinds import AnyMeshWork, AnyTask

SECONDS_FOR_PROCESSES = 1.5
SECONDS_FOR_LAST_ANSWERS = 2
SECONDS_TO_EXIT = 4.5
"""All three count from the end of `drain_seconds`."""

log = logging.getLogger(__name__)


def serve(settings: Settings, pools: ProcessPools, listener: socket.socket | None = None) -> None:
    """Until SIGTERM or Ctrl-C. `listener` takes the place of the settings' host and port."""
    with _running(settings, pools) as services:
        app = (create_app if settings.role == "api" else create_worker_app)(settings.hosts, settings.keys)
        app.state.services = services
        gc.freeze()  # a full collection would walk every imported object, and stall all requests for 0.1 s
        config = uvicorn.Config(
            Observed(app),
            settings.host,
            settings.port,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=settings.drain_seconds + SECONDS_FOR_LAST_ANSWERS,
        )
        server = _Server(config, services)
        for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes them on once it has stopped
            signal.signal(number, server.handle_exit)
        log.info("Serving the queues: %s", ", ".join(settings.served_queues) or "none")
        server.run([listener] if listener else None if settings.listens else [])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._services = services

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if sockets is None:
            log.info("Listening on http://%s:%d", self.config.host, self.config.port)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests and jobs drain side by side, since requests wait for jobs."""
        services = self._services
        drain_seconds = services.settings.drain_seconds
        deadline = threading.Timer(drain_seconds + SECONDS_TO_EXIT, _exit_now)
        deadline.daemon = True
        deadline.start()
        services.views.close()
        services.exports.close()
        requests = asyncio.create_task(super().shutdown(sockets))
        patience = asyncio.create_task(asyncio.sleep(drain_seconds + SECONDS_FOR_PROCESSES))
        await asyncio.to_thread(services.runner.drain)
        await asyncio.wait([requests, patience], return_when=asyncio.FIRST_COMPLETED)
        # A request that waits for a process cannot be cancelled, but gets a 503 once that has ended.
        await asyncio.to_thread(services.pools.close)
        await asyncio.to_thread(services.readers.close)
        await requests


def _exit_now() -> None:
    """As after `kill -9`, acknowledged writes stay and unfinished jobs start again."""
    log.error("Something holds up the stop, such as storage that does not answer. Exiting without it.")
    os._exit(1)


@contextmanager
def _running(settings: Settings, pools: ProcessPools) -> Iterator[Services]:
    place: Path | Cluster = settings.data_dir
    if settings.database_url and settings.blob_url:
        place = Cluster(settings.database_url.get_secret_value(), settings.blob_url)
    with Store(place) as store, guarding_memory():
        runner = Runner(settings, store, pools, Parsers(AnyTask, AnyMeshWork))
        readers = Readers(settings.threads, settings.memory_gb * 1e9)
        try:
            if settings.device == "cuda":
                pools.require_gpu()
            if settings.role == "api":
                readers.warm()
            runner.start()
            yield Services(settings, store, pools, runner, readers)
        finally:
            readers.close()
            runner.stop()
