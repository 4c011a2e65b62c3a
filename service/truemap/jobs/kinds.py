"""Every kind of task and of shared work, for reading one back from its JSON."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from truemap.jobs.batches import MeshWork
from truemap.jobs.calibrations import CalibrationTask
from truemap.jobs.checks import CheckTask
from truemap.jobs.encoding import Encoding
from truemap.jobs.meshes import MeshTask, SurvivorsTask
from truemap.jobs.placements import PlacementTask
from truemap.jobs.reports import ReportTask
from truemap.jobs.surfaces import Aligning, Describing
from truemap.jobs.task import Task

AnyTask: TypeAdapter[Task] = TypeAdapter(
    Annotated[
        ReportTask | MeshTask | SurvivorsTask | CheckTask | CalibrationTask | PlacementTask,
        Field(discriminator="type"),
    ]
)
AnyMeshWork: TypeAdapter[MeshWork] = TypeAdapter(
    Annotated[Encoding | Describing | Aligning, Field(discriminator="type")]
)
