"""Gathering what the page of a finished report or check shows."""

from contextlib import suppress
from itertools import islice

from truemap.contract.errors import NotFound
from truemap.contract.findings import Check, Pair
from truemap.jobs import compute
from truemap.jobs.outputs import REPORT, ROWS, finished
from truemap.jobs.survivors import SURVIVORS, Survivors
from truemap.jobs.thumbnails import thumbnails
from truemap.jobs.workers import Workers
from truemap.storage.jobs import DETAILS, RESULT
from truemap.storage.segments import Snapshot
from truemap.storage.store import Store
from truemap.tables.table import Table

MOST_THUMBNAILS = 5000
LEAKS_SHOWN = 100


def job_page(store: Store, workers: Workers, job_id: str) -> bytes:
    is_check = finished(store, job_id, "projection", "report", "check").kind == "check"
    rows = Snapshot.model_validate_json(store.jobs.output(job_id, ROWS))
    check = Check.model_validate_json(store.jobs.output(job_id, RESULT)) if is_check else None
    plotted = None
    if not check or check.projection:
        plotted = store.jobs.output(job_id, REPORT if check else RESULT), store.jobs.output(job_id, DETAILS)
    images = _images(store, workers, job_id, rows, check)
    return workers.presenter.call(compute.page, store.blobs, job_id, rows, check, plotted, *images)


def _images(
    store: Store, workers: Workers, job_id: str, rows: Snapshot, check: Check | None
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The thumbnails of the job's rows, and of the catalogue's rows that they match."""
    if rows.recipe is None:
        return {}, {}
    sources, matched = _sources(rows, store), {}
    if check and check.duplicates:
        survivors = Survivors.model_validate_json(store.jobs.output(job_id, SURVIVORS))
        sources = {survivors.id_prefix + row_id: source for row_id, source in sources.items()}
        first = [row_id for row_id in _named_in(check) if row_id in sources]
        sources = {row_id: sources[row_id] for row_id in first + (list(sources) if check.projection else [])}
        matched = _matched_sources(store, survivors, check)
    sources = dict(islice(sources.items(), MOST_THUMBNAILS))
    return thumbnails(store, workers, sources, rows.recipe), thumbnails(store, workers, matched, rows.recipe)


def _sources(rows: Snapshot, store: Store) -> dict[str, str]:
    return {
        row_id: source for piece in rows.pieces(store.blobs) for row_id, source in _meshes_in(piece).items()
    }


def _meshes_in(table: Table) -> dict[str, str]:
    return {row_id: source for row_id, source in zip(table.ids, table.sources, strict=True) if source}


def _leaks_shown(check: Check) -> list[Pair]:
    return check.leaks.pairs[:LEAKS_SHOWN] + check.leaks.just_outside if check.leaks else []


def _named_in(check: Check) -> list[str]:
    assert check.duplicates is not None
    ids = [pair.a for pair in _leaks_shown(check)]
    ids += [row_id for pair in check.duplicates.just_outside for row_id in (pair.a, pair.b)]
    return ids + [row_id for group in check.duplicates.groups for row_id in group.ids]


def _matched_sources(store: Store, survivors: Survivors, check: Check) -> dict[str, str]:
    """A check does not keep its catalogue, so this finds nothing if that has since lost the rows."""
    if check.leaks and survivors.against and survivors.against_version:
        with suppress(NotFound):
            ids = list({pair.b for pair in _leaks_shown(check)})
            stored, table = store.sets.read_rows(survivors.against, ids)
            return _meshes_in(table) if stored.id == survivors.against_version[0] else {}
    return {}
