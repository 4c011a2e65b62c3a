"""Routes for operators: probes, metrics and what this service is."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from truemap.api import openapi
from truemap.api.context import Services, ServicesDep
from truemap.contract.errors import Unavailable
from truemap.contract.jobs import QUEUES, Status
from truemap.contract.limits import LIMITS
from truemap.contract.service import Devices, Health, Info, versions
from truemap.meshes.archives import ARCHIVES, READABLE, UNREADABLE
from truemap.storage.store import Store

router = APIRouter(tags=["Operations"])
JOBS = Gauge("truemap_jobs", "Jobs that the service has, by status.", ["status"])
QUEUE_DEPTH = Gauge("truemap_queue_depth", "Jobs waiting in each queue.", ["queue"])
WORKERS = Gauge("truemap_workers", "Live workers that serve each queue.", ["queue"])
DISK_FREE = Gauge("truemap_disk_free_bytes", "Room on the disk of the data folder.", ["disk"])
PROBE_THREADS = ThreadPoolExecutor(4, "probe")
"""Apart from the routes' threads, so that a probe never waits for one of those."""

log = logging.getLogger(__name__)


@router.get("/healthz")
async def health() -> Health:
    """200 while the process is alive."""
    return Health()


@router.get("/readyz")
async def readiness(services: ServicesDep) -> Health:
    """200 once the storage answers and every kernel is compiled. Jobs are accepted before that."""
    try:
        await asyncio.wrap_future(PROBE_THREADS.submit(services.store.probe))
    except (Unavailable, OSError) as error:  # this route needs no key, so it names no address
        log.warning("Not ready: %s", error)
        raise Unavailable("The storage does not answer. The service's log has the cause.") from None
    if not services.pools.warm.is_set():
        raise Unavailable("The kernels are being loaded. The first start compiles them, for about a minute.")
    return Health()


@router.get("/metrics", response_class=Response, responses=openapi.files("text/plain"))
async def metrics(services: ServicesDep) -> Response:
    """Metrics for Prometheus."""
    text = await asyncio.wrap_future(PROBE_THREADS.submit(_current_metrics, services.store))
    return Response(text, media_type=CONTENT_TYPE_LATEST)


def _current_metrics(store: Store) -> bytes:
    counts = store.jobs.count_by_status()
    depths = store.jobs.count_queued()
    served = [worker.queues for worker in store.registry.living()] if store.registry else [QUEUES]
    for status in get_args(Status):
        JOBS.labels(status).set(counts.get(status, 0))
    for queue in QUEUES:
        QUEUE_DEPTH.labels(queue).set(depths.get(queue, 0))
        WORKERS.labels(queue).set(sum(queue in queues for queues in served))
    if (free_bytes := store.blobs.free_bytes()) is not None:
        DISK_FREE.labels("data").set(free_bytes)
    return generate_latest()


@router.get("/v1/info")
def info(services: ServicesDep) -> Info:
    """Versions, device and limits."""
    settings = services.settings
    devices = _devices(services)
    return Info(
        versions=versions(),
        device=devices.meshes,
        report_device=devices.reports,
        threads=settings.threads,
        memory_gb=settings.memory_gb,
        model=settings.model,
        mesh_suffixes=[*READABLE, *UNREADABLE, *ARCHIVES],
        limits=LIMITS.model_copy(update={"queued_jobs": settings.queued_jobs}),
    )


def _devices(services: Services) -> Devices:
    """For a cluster, the best that a worker has."""
    if registry := services.store.registry:
        living = [worker.devices for worker in registry.living()]
        return Devices(*map(max, zip(Devices(), *living, strict=True)))
    return services.pools.find_devices()
