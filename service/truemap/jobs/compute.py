"""What runs in the compute processes.

The API process imports this module to name its functions, so each imports its heavy libraries when called.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from truemap.analysis.details import Details, Overview
from truemap.analysis.mesh_screening import Aligned
from truemap.analysis.screened import Screening
from truemap.contract.arrays import Floats, Pixels
from truemap.contract.checks import CheckOptions, Threshold
from truemap.contract.findings import Calibration, Check
from truemap.contract.meshes import Change, FailedMesh, ModelName, Recipe, Subject
from truemap.contract.points import Point
from truemap.contract.progress import Progress
from truemap.contract.reports import FigureFormat, FigureName, Report
from truemap.contract.requests import ReportOptions
from truemap.contract.signatures import Signatures
from truemap.jobs.outputs import REPORT, ROWS, pair_list_path
from truemap.presentation.pictures import Pictures
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import DETAILS, RESULT
from truemap.storage.meshes import read_mesh_file
from truemap.storage.segments import Snapshot

if TYPE_CHECKING:
    from truemap.meshes.encode import Encoder
    from truemap.shapes.relations import Painted

MAX_FACES_AT_HAND = 1_000_000
_at_hand: dict[str, "Painted"] = {}
"""The meshes that this process read last, the latest at the end."""


def warm(progress: Progress, methods: Sequence[str]) -> None:
    from truemap.analysis.warmup import warm

    warm(methods)


def report(
    progress: Progress,
    blobs: Blobs,
    source: Snapshot,
    options: ReportOptions,
    supplied: Mapping[str, Snapshot],
) -> dict[str, bytes]:
    from truemap.analysis.report import report

    layouts = {name: rows.load(blobs) for name, rows in supplied.items()}
    result, details = report(source.load(blobs), source, options, layouts, progress)
    return {RESULT: result.model_dump_json().encode(), DETAILS: details.to_bytes(), ROWS: _rows(source)}


def check(
    progress: Progress,
    blobs: Blobs,
    job_id: str,
    source: Snapshot,
    against: Snapshot | None,
    options: CheckOptions,
    supplied: Mapping[str, Snapshot],
    notes: list[str],
    screening: Screening | None,
) -> dict[str, bytes]:
    from truemap.analysis.check import check
    from truemap.analysis.screening import Catalogue

    catalogue = Catalogue(0, [])
    if against:
        same_model = bool(source.recipe or (source.model and against.model))  # others were refused
        catalogue = Catalogue(against.n, against.pieces(blobs), same_model)
    result, lists, reported = check(
        source.load(blobs),
        source,
        options,
        catalogue if options.against else None,
        {name: rows.load(blobs) for name, rows in supplied.items()},
        partial(pair_list_path, job_id),
        progress,
        screening,
    )
    result.notes.extend(notes)
    outputs = {RESULT: result.model_dump_json().encode(), ROWS: _rows(source)}
    if reported:
        outputs |= {REPORT: reported[0].model_dump_json().encode(), DETAILS: reported[1].to_bytes()}
    return outputs | {name: pairs.to_bytes() for name, pairs in lists.items()}


def look_up(
    progress: Progress, blobs: Blobs, rows: Snapshot, details: bytes, layout: str, row_id: str, k: int | None
) -> Point:
    from truemap.analysis.lookup import look_up

    return look_up(rows.load(blobs), rows.metric, Details.from_bytes(details).layout(layout), row_id, k)


def place(
    progress: Progress, blobs: Blobs, known: Snapshot, details: str, layout: str, new: Snapshot
) -> bytes:
    from truemap.analysis.placement import place

    arrays, table = Details.from_bytes(blobs.get(details)).layout(layout), new.load(blobs)
    table.check_metric(known.metric)
    return place(known.load(blobs), known.metric, arrays, table, progress).model_dump_json().encode()


def calibrate(
    progress: Progress,
    blobs: Blobs,
    source: Snapshot,
    changed: Mapping[Change, tuple[Floats, Floats]],
    sample: int,
    failed: list[FailedMesh],
) -> Calibration:
    from truemap.analysis.calibration import calibrate

    return calibrate(source.load(blobs).vectors, changed, sample, failed, progress)


def render(progress: Progress, blobs: Blobs, subject: Subject, recipe: Recipe) -> Pixels:
    from truemap.meshes.perturb import perturbed
    from truemap.meshes.pose import posed
    from truemap.meshes.read import read_mesh
    from truemap.meshes.render import render_views

    mesh = read_mesh(subject.source, read_mesh_file(blobs, subject.source))
    return render_views(
        posed(perturbed(mesh, subject.change, subject.seed) if subject.change else mesh, recipe)
    )


def describe(progress: Progress, blobs: Blobs, source: str) -> bytes:
    from truemap.shapes.signature import signature

    return signature(_painted(blobs, source))


def align(progress: Progress, blobs: Blobs, a: str, b: str, tolerance: float) -> Aligned:
    from truemap.shapes.relations import relate

    relation, deviation, fit = relate(_painted(blobs, a), _painted(blobs, b), tolerance)
    return Aligned(relation, float(deviation), float(fit.size_ratio))


def draw_difference(progress: Progress, blobs: Blobs, a: str, b: str, tolerance: float) -> bytes:
    from truemap.shapes.pictures import difference_picture
    from truemap.shapes.relations import relate

    _, deviation, fit = relate(_painted(blobs, a), _painted(blobs, b), tolerance)
    return difference_picture(fit, deviation)


def shortlist_by_shape(progress: Progress, signatures: Signatures, n_known: int) -> list[list[int]]:
    from truemap.analysis.shortlist import by_shape

    return by_shape(progress, signatures, n_known)


def shortlist_by_vector(
    progress: Progress, vectors: Floats, threshold: Threshold, n_known: int
) -> list[list[int]]:
    from truemap.analysis.shortlist import by_vector

    return by_vector(progress, vectors, "cosine", threshold, n_known)


def load_encoder(progress: Progress, model: ModelName) -> str:
    """Returns the device that it runs on."""
    progress("loading the encoder", 0.0)
    return _encoder(model).device


def encode(progress: Progress, model: ModelName, views: list[Pixels]) -> Floats:
    return _encoder(model).encode(np.stack(views))


def device(progress: Progress) -> str:
    from truemap.meshes.inference import best_device

    return best_device()


def figure(
    progress: Progress, name: FigureName, result: bytes, details: bytes, file_format: FigureFormat
) -> bytes:
    from truemap.presentation.figures import report_figure

    return report_figure(name, Report.model_validate_json(result), Details.from_bytes(details), file_format)


def page(
    progress: Progress,
    blobs: Blobs,
    job_id: str,
    rows: Snapshot,
    check: Check | None,
    plotted: tuple[bytes, bytes] | None,
    pictures: Pictures,
) -> bytes:
    """`plotted` is a report and its details."""
    from truemap.presentation.page import Plots, page

    plots = None
    if plotted:
        details = Details.from_bytes(plotted[1])
        plots = Plots(
            Report.model_validate_json(plotted[0]), details, details.overview or _overview(blobs, rows)
        )
    return page(job_id, check, plots, pictures)


def gallery(progress: Progress, images: list[Pixels], captions: list[str]) -> bytes:
    from truemap.presentation.renders import gallery

    return gallery(images, captions)


def contact_sheet(progress: Progress, views: Pixels) -> bytes:
    from truemap.presentation.renders import contact_sheet

    return contact_sheet(views)


def _painted(blobs: Blobs, source: str) -> "Painted":
    from truemap.meshes.read import read_mesh
    from truemap.shapes.relations import Painted
    from truemap.shapes.shape import N_SAMPLES, Shape

    painted = _at_hand.pop(source, None) or Painted(Shape(read_mesh(source, read_mesh_file(blobs, source))))
    _at_hand[source] = painted
    while sum(len(each.shape.mesh.faces) + N_SAMPLES // 4 for each in _at_hand.values()) > MAX_FACES_AT_HAND:
        del _at_hand[next(iter(_at_hand))]
    return painted


def _overview(blobs: Blobs, rows: Snapshot) -> Overview:
    from truemap.analysis.overview import overview_of

    return overview_of(rows.load(blobs).vectors, rows.metric)


def _rows(source: Snapshot) -> bytes:
    return source.model_dump_json(include=set(Snapshot.model_fields)).encode()


@lru_cache(maxsize=1)
def _encoder(model: ModelName) -> "Encoder":
    from truemap.meshes.encode import Encoder

    return Encoder(model)
