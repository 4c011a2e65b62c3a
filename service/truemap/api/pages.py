"""Routes for the web pages."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from truemap.api.context import VIEW, ServicesDep
from truemap.api.page_contents import job_page
from truemap.api.parameters import JobPath, Show
from truemap.presentation.templates import TEMPLATES

router = APIRouter(tags=["Pages"], default_response_class=HTMLResponse)

UNFRAMED = {"Content-Security-Policy": "frame-ancestors 'none'"}


@router.get("/")
def home() -> HTMLResponse:
    """A page that lists sets and jobs, and takes files to a report. It holds no data itself."""
    return HTMLResponse(TEMPLATES.get_template("home.html").render(), headers=UNFRAMED)


@router.get("/v1/jobs/{job_id}/report.html", dependencies=VIEW)
def read_page(job_id: JobPath, services: ServicesDep, show: Show = None) -> HTMLResponse:
    """A report, check or comparison as one HTML file, which opens offline. Other columns need `show`."""
    return HTMLResponse(job_page(services.store, services.pools, job_id, show))
