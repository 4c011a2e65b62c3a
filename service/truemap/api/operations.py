"""Routes for operators: probes, metrics and what this service is."""

from typing import get_args

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from truemap.api import openapi
from truemap.api.context import Context
from truemap.contract.errors import Unavailable
from truemap.contract.jobs import Status
from truemap.contract.limits import LIMITS
from truemap.contract.service import Health, Info, versions
from truemap.meshes.archives import ARCHIVES, READABLE, UNREADABLE

router = APIRouter(tags=["Operations"])
JOBS = Gauge("truemap_jobs", "Jobs that the service has, by status.", ["status"])


@router.get("/healthz")
async def health() -> Health:
    """200 while the process is alive."""
    return Health()


@router.get("/readyz")
def readiness(services: Context) -> Health:
    """200 once the storage answers and the vector workers are warm. Jobs are accepted before that."""
    services.store.catalog.page(None, 1)
    if not services.workers.warm.is_set():
        raise Unavailable("The workers are warming up. The first start compiles for a minute or two.")
    return Health()


@router.get("/metrics", response_class=Response, responses=openapi.files("text/plain"))
def metrics(services: Context) -> Response:
    """Metrics for Prometheus."""
    counts = services.store.jobs.count_by_status()
    for status in get_args(Status):
        JOBS.labels(status).set(counts.get(status, 0))
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/info")
def info(services: Context) -> Info:
    """Versions, device and limits."""
    settings = services.settings
    return Info(
        versions=versions(),
        device=services.workers.device,
        threads=settings.threads,
        memory_gb=settings.memory_gb,
        model=settings.model,
        mesh_suffixes=[*READABLE, *UNREADABLE, *ARCHIVES],
        limits=LIMITS,
    )
