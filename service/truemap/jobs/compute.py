"""What runs in the compute processes.

The API process imports this module to name its functions, so each imports its heavy libraries when called.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from truemap.analysis.details import Details
from truemap.contract.arrays import Floats, Pixels
from truemap.contract.checks import CheckOptions
from truemap.contract.findings import Calibration
from truemap.contract.meshes import Change, FailedMesh, ModelName, Recipe, Subject
from truemap.contract.progress import Progress
from truemap.contract.reports import FigureFormat, FigureName, Report
from truemap.contract.requests import ReportOptions
from truemap.storage.blobs import Blobs
from truemap.storage.jobs import DETAILS, RESULT
from truemap.storage.segments import Snapshot

if TYPE_CHECKING:
    from truemap.meshes.encode import Encoder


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
    return {RESULT: result.model_dump_json().encode(), DETAILS: details.to_bytes()}


def check(
    progress: Progress,
    blobs: Blobs,
    job_id: str,
    source: Snapshot,
    against: Snapshot | None,
    options: CheckOptions,
    stored_prefix: str,
    supplied: Mapping[str, Snapshot],
    notes: list[str],
) -> dict[str, bytes]:
    from truemap.analysis.check import check
    from truemap.analysis.screening import Catalogue

    catalogue = Catalogue(against.n, against.pieces(blobs), stored_prefix) if against else Catalogue(0, [])
    result, lists = check(
        source.load(blobs),
        source,
        options,
        catalogue if options.against else None,
        {name: rows.load(blobs) for name, rows in supplied.items()},
        lambda name: f"/v1/jobs/{job_id}/pairs/{name}.csv",
        progress,
    )
    result.notes.extend(notes)
    return {
        RESULT: result.model_dump_json().encode(),
        **{name: pairs.to_bytes() for name, pairs in lists.items()},
    }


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

    mesh = read_mesh(subject.source, blobs.get(subject.source))
    return render_views(
        posed(perturbed(mesh, subject.change, subject.seed) if subject.change else mesh, recipe)
    )


def load_encoder(progress: Progress, model: ModelName) -> str:
    """Returns the device that it runs on."""
    progress("loading the encoder", 0.0)
    return _encoder(model).device


def encode(progress: Progress, model: ModelName, views: list[Pixels]) -> Floats:
    return _encoder(model).encode(np.stack(views))


def device(progress: Progress) -> str:
    from truemap.meshes.encode import best_device

    return best_device()


def figure(
    progress: Progress, name: FigureName, result: bytes, details: bytes, file_format: FigureFormat
) -> bytes:
    from truemap.presentation.figures import report_figure

    return report_figure(name, Report.model_validate_json(result), Details.from_bytes(details), file_format)


def gallery(progress: Progress, images: list[Pixels], captions: list[str]) -> bytes:
    from truemap.presentation.renders import gallery

    return gallery(images, captions)


def contact_sheet(progress: Progress, views: Pixels) -> bytes:
    from truemap.presentation.renders import contact_sheet

    return contact_sheet(views)


@lru_cache(maxsize=1)
def _encoder(model: ModelName) -> "Encoder":
    from truemap.meshes.encode import Encoder

    return Encoder(model)
