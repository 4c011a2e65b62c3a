"""The steps on stored mesh files, which run in the renderer processes and the encoder's.

The API process imports this module to name them, so each imports its heavy libraries when it is called.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.meshes import ModelName, Recipe, RenderTarget
from truemap.contract.progress import Progress
from truemap.shapes.deduplication import Aligned
from truemap.storage.blobs import Blobs
from truemap.storage.meshes import read_mesh_file

if TYPE_CHECKING:
    from truemap.meshes.encode import Encoder
    from truemap.shapes.relations import Painted

MAX_CACHED_FACES = 1_000_000
_recently_read: dict[str, "Painted"] = {}
"""The meshes that this process read last, the latest at the end."""


def render(blobs: Blobs, target: RenderTarget, recipe: Recipe) -> Pixels:
    from truemap.meshes.perturb import perturbed
    from truemap.meshes.pose import posed
    from truemap.meshes.read import read_mesh
    from truemap.meshes.render import render_views

    mesh = read_mesh(target.source, read_mesh_file(blobs, target.source))
    if target.change:
        mesh = perturbed(mesh, target.change, target.seed)
    return render_views(posed(mesh, recipe))


def describe(blobs: Blobs, source: str) -> bytes:
    from truemap.shapes.signature import signature

    return signature(_painted(blobs, source))


def align(blobs: Blobs, a: str, b: str, tolerance: float) -> Aligned:
    from truemap.shapes.relations import relate

    relation, deviation, fit = relate(_painted(blobs, a), _painted(blobs, b), tolerance)
    return Aligned(relation, float(deviation), float(fit.size_ratio))


def draw_difference(blobs: Blobs, a: str, b: str, tolerance: float) -> bytes:
    from truemap.shapes.pictures import difference_picture
    from truemap.shapes.relations import relate

    _, deviation, fit = relate(_painted(blobs, a), _painted(blobs, b), tolerance)
    return difference_picture(fit, deviation)


def warm_up() -> None:
    """Compile the kernels of the steps above."""
    from truemap.meshes.mesh import Mesh
    from truemap.meshes.pose import posed
    from truemap.meshes.render import render_views
    from truemap.shapes.pictures import difference_picture
    from truemap.shapes.relations import Painted, relate
    from truemap.shapes.shape import Shape
    from truemap.shapes.signature import signature

    corners = np.random.default_rng(0).random((4, 3))
    faces = np.array([[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]])
    first, second = (Painted(Shape(Mesh(corners**power, faces))) for power in (1, 1.02))
    render_views(posed(first.shape.mesh, Recipe.of("facebook/dinov2-base", "canonical")))
    signature(first)
    _, deviation, fit = relate(first, second, tolerance=0.0025)
    difference_picture(fit, deviation)


def load_encoder(recipe: Recipe, progress: Progress) -> str:
    """Returns the device that it runs on."""
    progress("loading the encoder", 0.0)
    return _encoder(recipe.model, recipe.reference).device


def encode(recipe: Recipe, views: list[Pixels]) -> Floats:
    return _encoder(recipe.model, recipe.reference).encode(np.stack(views))


def _painted(blobs: Blobs, source: str) -> "Painted":
    from truemap.meshes.read import read_mesh
    from truemap.shapes.relations import Painted
    from truemap.shapes.shape import N_SAMPLES, Shape

    painted = _recently_read.pop(source, None)
    if painted is None:
        painted = Painted(Shape(read_mesh(source, read_mesh_file(blobs, source))))
    _recently_read[source] = painted
    samples_as_faces = N_SAMPLES // 4  # they take about as much memory
    while (
        sum(len(each.shape.mesh.faces) + samples_as_faces for each in _recently_read.values())
        > MAX_CACHED_FACES
    ):
        del _recently_read[next(iter(_recently_read))]
    return painted


@lru_cache(maxsize=1)
def _encoder(model: ModelName, reference: bool) -> "Encoder":
    from truemap.meshes.encode import Encoder

    return Encoder(model, reference)
