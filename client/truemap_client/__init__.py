"""The Python client for a truemap service."""

from truemap_client.client import Client
from truemap_client.errors import ServiceError, TruemapError, Unreachable
from truemap_client.findings import Calibration, Check
from truemap_client.results import Embedding, Job, Projection, Report, Rows, Scores, SetInfo

__all__ = [
    "Calibration",
    "Check",
    "Client",
    "Embedding",
    "Job",
    "Projection",
    "Report",
    "Rows",
    "Scores",
    "ServiceError",
    "SetInfo",
    "TruemapError",
    "Unreachable",
]
