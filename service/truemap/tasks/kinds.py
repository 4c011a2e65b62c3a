"""Every kind of task and of shared work, for reading one back from its JSON."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from truemap.jobs.chunks import MeshWork
from truemap.jobs.task import Task
from truemap.tasks.calibrations import CalibrationTask, PairCalibrationTask
from truemap.tasks.checks import CheckTask
from truemap.tasks.comparisons import ComparisonTask
from truemap.tasks.encoding import Encoding
from truemap.tasks.meshes import MeshTask, SurvivorsTask
from truemap.tasks.placements import PlacementTask
from truemap.tasks.reports import ReportTask
from truemap.tasks.surfaces import Aligning, Describing

AnyTask: TypeAdapter[Task] = TypeAdapter(
    Annotated[
        ReportTask
        | MeshTask
        | SurvivorsTask
        | CheckTask
        | ComparisonTask
        | CalibrationTask
        | PairCalibrationTask
        | PlacementTask,
        Field(discriminator="type"),
    ]
)
AnyMeshWork: TypeAdapter[MeshWork] = TypeAdapter(
    Annotated[Encoding | Describing | Aligning, Field(discriminator="type")]
)
