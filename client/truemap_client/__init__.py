"""The Python client for a truemap service."""

from truemap_client.calibrations import Calibration, PairCalibration
from truemap_client.client import Client
from truemap_client.comparisons import Comparison
from truemap_client.errors import ServiceError, TruemapError, Unreachable
from truemap_client.findings import Check
from truemap_client.points import Placement, Point
from truemap_client.reports import Projection, Report
from truemap_client.results import Embedding, Job, Rows, Scores, SetInfo

__all__ = [
    "Calibration",
    "Check",
    "Client",
    "Comparison",
    "Embedding",
    "Job",
    "PairCalibration",
    "Placement",
    "Point",
    "Projection",
    "Report",
    "Rows",
    "Scores",
    "ServiceError",
    "SetInfo",
    "TruemapError",
    "Unreachable",
]
