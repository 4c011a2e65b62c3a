"""Routes for meshes."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import TypeAdapter
from starlette.datastructures import FormData, UploadFile

from truemap.api import openapi
from truemap.api.bodies import Body
from truemap.api.context import VIEW, Services, ServicesDep
from truemap.api.parameters import SetPath
from truemap.api.waiting import JOB_ROUTE, Prefer, start_job
from truemap.contract.arrays import Pixels
from truemap.contract.check_requests import FromCheck
from truemap.contract.errors import InvalidInput, NotFound, quoted
from truemap.contract.meshes import Recipe, RenderTarget
from truemap.contract.sets import MeshOptions, SetChange
from truemap.jobs.inputs import Inputs
from truemap.jobs.process import by_name
from truemap.tables.validation import text_fault
from truemap.tasks.mesh_steps import render
from truemap.tasks.meshes import MeshTask, SentFile, SurvivorsTask
from truemap.tasks.thumbnails import BEST_VIEW

router = APIRouter(prefix="/v1/sets/{name}", tags=["Meshes"])
OPTIONS = TypeAdapter(MeshOptions)
FROM_CHECK = TypeAdapter(FromCheck)
MESH_FORM = {
    "type": "object",
    "required": ["files"],
    "properties": {
        "files": {
            "type": "array",
            "items": openapi.FILE,
            "description": "OFF, OBJ, STL, PLY, glTF, GLB, Draco, 3MF or COLLADA files, the files that a "
            "glTF or OBJ file names, or zip or tar archives of them.",
        },
        "names": {
            "type": "array",
            "items": {"type": "string"},
            "description": "One for each file, in place of its filename, which HTTP libraries may alter.",
        },
        "labels": {
            "type": "array",
            "items": {"type": "string"},
            "description": "One label for each file, or one for all. The default is the file's folder.",
        },
    },
}


@router.post("/meshes", **JOB_ROUTE, openapi_extra=openapi.body(FROM_CHECK, MESH_FORM))
async def embed_meshes(
    name: SetPath, _: Annotated[MeshOptions, Query()], sent: Body, services: ServicesDep, prefer: Prefer = ""
) -> Response:
    """Embed meshes into a set, creating it if need be.

    A row's id is the file's name, or its path in the archive. A bad file fails alone.
    The JSON body `from_check` embeds the meshes that a check kept, and adds them to its catalogue.
    """

    def plan(inputs: Inputs) -> MeshTask | SurvivorsTask:
        if sent.has_json:
            return SurvivorsTask.plan(inputs, name, sent.parse(FROM_CHECK).from_check)
        files = _files_in(sent.form)
        options = sent.parse(OPTIONS, passing_over=["files", "names", "labels"])
        return MeshTask.plan(inputs, name, files, options, Recipe.of(services.settings.model, "canonical"))

    return await start_job(services, sent, prefer, "meshes", plan)


@router.delete("/failed")
def forget_failures(name: SetPath, services: ServicesDep) -> SetChange:
    """Empty the set's list of failed meshes, which keeps a check from passing. No row changes."""
    return services.store.sets.forget_failures(name)


@router.get("/renders.png", dependencies=VIEW, response_class=Response, responses=openapi.files("image/png"))
def read_renders(
    name: SetPath,
    row_id: Annotated[str, Query(alias="id", description="The mesh's id.")],
    services: ServicesDep,
) -> Response:
    """The eight views that the encoder saw of one mesh, in two rows of four."""
    [(views, _)] = _render(services, name, [row_id])
    image = services.pools.presenter.call(by_name("truemap.presentation.renders:contact_sheet", views))
    return Response(image, media_type="image/png")


@router.get("/gallery.png", dependencies=VIEW, response_class=Response, responses=openapi.files("image/png"))
def read_gallery(
    name: SetPath,
    ids: Annotated[
        list[str], Query(alias="id", max_length=40, description="A mesh's id. Repeat it for several.")
    ],
    services: ServicesDep,
) -> Response:
    """One view each of several meshes, captioned with their labels."""
    renders = _render(services, name, ids)
    images = [views[BEST_VIEW] for views, _ in renders]
    captions = [caption for _, caption in renders]
    image = services.pools.presenter.call(by_name("truemap.presentation.renders:gallery", images, captions))
    return Response(image, media_type="image/png")


def _files_in(form: FormData) -> list[SentFile]:
    files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
    if not files or len(files) < len(form.getlist("files")):
        raise InvalidInput(
            "Send the meshes as multipart parts named 'files'. With curl: -F files=@chair.off."
        )
    names = _texts(form, "names")
    if not any(names):
        names = [file.filename or "unnamed" for file in files]
    labels = _texts(form, "labels") or [""]
    if len(labels) == 1:
        labels *= len(files)
    for part, values in (("names", names), ("labels", labels)):
        if len(values) != len(files):
            raise InvalidInput(
                f"There are {len(values)} {part} for {len(files)} files. Give one part for each."
            )
    for label in labels:
        if fault := text_fault(label):
            raise InvalidInput(f"The label {quoted(label)} {fault}.")
    return [
        SentFile(name, label or None, file.file)
        for name, label, file in zip(names, labels, files, strict=True)
    ]


def _texts(form: FormData, part: str) -> list[str]:
    return [value for value in form.getlist(part) if isinstance(value, str)]


def _render(services: Services, name: str, ids: list[str]) -> list[tuple[Pixels, str]]:
    """Each mesh's views, and its label or else its id."""
    stored, rows = services.store.sets.read_rows(name, ids)
    renders = []
    for row_id, label, source in zip(rows.ids, rows.labels, rows.sources, strict=True):
        if source is None or stored.recipe is None:
            raise NotFound(f"The row {quoted(row_id)} was sent as a vector, so there is no mesh to render.")
        views = services.pools.on_meshes(
            partial(render, services.store.blobs, RenderTarget(source), stored.recipe)
        )
        renders.append((views, label or row_id))
    return renders
