"""Gathering what the page of a finished report or check shows."""

import time
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from truemap.contract.check_results import Check, Excerpts
from truemap.contract.comparison_results import Comparison
from truemap.contract.errors import NotFound, TruemapError
from truemap.contract.shapes import Relation
from truemap.jobs.pools import ProcessPools
from truemap.jobs.process import by_name
from truemap.presentation.check_lists import near_misses
from truemap.presentation.pictures import Pictures
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import ARRAYS, RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store
from truemap.tables.table import Table
from truemap.tasks import mesh_steps, views
from truemap.tasks.outputs import REPORT, ROWS, excerpts_output, finished, shown_columns
from truemap.tasks.survivors import SURVIVORS, Survivors
from truemap.tasks.thumbnails import SECONDS_FOR_MISSING, thumbnails

MAX_THUMBNAILS = 5000
PAIRS_SHOWN = 100


class Shown(NamedTuple):
    """A row of the batch, and the row beside it."""

    a: str
    b: str
    in_catalogue: bool
    relation: Relation | None = None


def job_page(store: Store, pools: ProcessPools, job_id: str, show: list[str] | None) -> bytes:
    job = finished(store, job_id, "projection", "report", "check", "comparison")
    if job.kind == "comparison":
        comparison = Comparison.model_validate_json(store.jobs.output(job_id, RESULT))
        excerpts = excerpts_output(store, job_id).only(shown_columns(store, job_id, show))
        return pools.presenter.call(
            by_name("truemap.presentation.page:comparison_page", job, comparison, excerpts)
        )
    is_check = job.kind == "check"
    rows = Snapshot.model_validate_json(store.jobs.output(job_id, ROWS))
    job = job.model_copy(update={"name": job.name or rows.name})  # an earlier version's job has none
    check = Check.model_validate_json(store.jobs.output(job_id, RESULT)) if is_check else None
    stored = None
    if not check or check.projection:
        report = store.jobs.output(job_id, REPORT if check else RESULT)
        stored = views.StoredReport(report, store.jobs.output(job_id, ARRAYS))
    pictures = _pictures(store, pools, job_id, rows, check)
    columns = shown_columns(store, job_id, show)
    excerpts = excerpts_output(store, job_id).only(columns) if check and columns else Excerpts()
    return pools.presenter.call(
        partial(views.page, store.blobs, job, rows, check, stored, pictures, columns, excerpts)
    )


def _pictures(
    store: Store, pools: ProcessPools, job_id: str, rows: Snapshot, check: Check | None
) -> Pictures:
    if rows.recipe is None:
        return Pictures()
    sources = _sources(rows, store)
    matched = {}
    differences = {}
    if check and check.duplicates:
        survivors = Survivors.model_validate_json(store.jobs.output(job_id, SURVIVORS))
        sources = {survivors.id_prefix + row_id: source for row_id, source in sources.items()}
        shown = _pairs_shown(check)
        matched = _matched_sources(store, survivors, [pair.b for pair in shown if pair.in_catalogue])
        differences = _differences(store.blobs, pools, shown, sources, matched, check.tolerance or 0)
        named = [pair.a for pair in shown] + [pair.b for pair in shown if not pair.in_catalogue]
        named += [row_id for group in check.duplicates.groups[:PAIRS_SHOWN] for row_id in group.ids]
        named += list(sources) if check.projection else []
        sources = {row_id: sources[row_id] for row_id in named if row_id in sources}
    sources = dict(islice(sources.items(), MAX_THUMBNAILS))
    return Pictures(
        thumbnails(store, pools, sources, rows.recipe),
        thumbnails(store, pools, matched, rows.recipe),
        differences,
    )


def _sources(rows: Snapshot, store: Store) -> dict[str, str]:
    return {
        row_id: source for piece in rows.pieces(store.blobs) for row_id, source in _meshes_in(piece).items()
    }


def _meshes_in(table: Table) -> dict[str, str]:
    return {row_id: source for row_id, source in zip(table.ids, table.sources, strict=True) if source}


def _pairs_shown(check: Check) -> list[Shown]:
    lists = [
        [Shown(row.id, row.matched, True, row.relation) for row in check.drop if row.reason == "leak"],
        [Shown(row.matched, row.id, False, row.relation) for row in check.drop if row.reason == "duplicate"],
        [Shown(pair.a, pair.b, pair.in_catalogue, pair.relation) for pair in check.review],
        [Shown(row_id, row_id, True) for row_id in check.undecided],
        [Shown(pair.a, pair.b, side == "catalogue") for pair, side in near_misses(check)],
    ]
    return [pair for pairs in lists for pair in pairs[:PAIRS_SHOWN]]


def _matched_sources(store: Store, survivors: Survivors, ids: list[str]) -> dict[str, str]:
    """A check does not keep its catalogue, so this finds nothing if that has since lost the rows."""
    if ids and survivors.against and survivors.against_version:
        with suppress(NotFound):
            stored, table = store.sets.read_rows(survivors.against, list(set(ids)))
            return _meshes_in(table) if stored.id == survivors.against_version[0] else {}
    return {}


def _differences(
    blobs: Blobs,
    pools: ProcessPools,
    pairs: list[Shown],
    batch: dict[str, str],
    catalogue: dict[str, str],
    tolerance: float,
) -> dict[tuple[str, str], bytes]:
    images = {}
    deadline = time.monotonic() + SECONDS_FOR_MISSING
    for pair in pairs:
        other = (catalogue if pair.in_catalogue else batch).get(pair.b)
        if pair.relation == "similar" and other and time.monotonic() < deadline:
            with suppress(TruemapError):  # the page is of use without it
                draw = partial(mesh_steps.draw_difference, blobs, batch[pair.a], other, tolerance)
                images[pair.a, pair.b] = pools.on_meshes(draw)
    return images
