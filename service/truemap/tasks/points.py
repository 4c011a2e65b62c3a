"""Looking up single points of a finished report, in the presenter process."""

from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from truemap.reports.arrays import ReportArrays
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import ARRAYS, read_output
from truemap.storage.segments import Snapshot

if TYPE_CHECKING:  # the API process imports this module, and must not load numba
    from truemap.space.prepared import Prepared

_latest: LRUCache[str, tuple["Prepared", ReportArrays]] = LRUCache(maxsize=1)
"""By job. People look at many points of one report, and reading its rows takes longer than a lookup."""


def point(blobs: Blobs, job_id: str, rows: Snapshot, layout: str, row_id: str, k: int | None) -> bytes:
    """A `Point`, as JSON."""
    from truemap.reports.lookup import look_up

    prepared, arrays = _load(blobs, job_id, rows)
    return look_up(prepared, arrays, layout, row_id, k).model_dump_json().encode()


@cached(_latest, key=lambda blobs, job_id, rows: job_id)
def _load(blobs: Blobs, job_id: str, rows: Snapshot) -> tuple["Prepared", ReportArrays]:
    from truemap.space.prepared import prepare

    _latest.clear()  # so that two reports are never in memory together
    arrays = ReportArrays.from_bytes(read_output(blobs, job_id, ARRAYS))
    return prepare(rows.load(blobs).vectors, rows.metric), arrays
