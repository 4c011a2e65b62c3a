"""Every kind of task, for reading one back from its JSON."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from truemap.jobs.calibrations import CalibrationTask
from truemap.jobs.checks import CheckTask
from truemap.jobs.meshes import MeshTask
from truemap.jobs.placements import PlacementTask
from truemap.jobs.reports import ReportTask
from truemap.jobs.task import Task

AnyTask: TypeAdapter[Task] = TypeAdapter(
    Annotated[
        ReportTask | MeshTask | CheckTask | CalibrationTask | PlacementTask, Field(discriminator="type")
    ]
)
