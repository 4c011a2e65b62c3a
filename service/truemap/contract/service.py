"""What the service says about itself."""

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Literal, NamedTuple

from truemap.contract.limits import Limits
from truemap.contract.meshes import ModelName
from truemap.contract.schema import Schema, example, part


class Health(Schema):
    """A probe's answer."""

    model_config = example(status="ok")

    status: Literal["ok"] = "ok"
    """Always `ok`; anything else is an error response."""


class Devices(NamedTuple):
    """Where a worker computes, in the words of `Info`."""

    meshes: str = "cpu"
    reports: str = "cpu"


class Info(Schema):
    """This service."""

    model_config = example(
        versions={"truemap": "0.1.0"},
        device="cpu",
        report_device="cpu",
        threads=2,
        memory_gb=24.0,
        model="facebook/dinov2-base",
        mesh_suffixes=[".off", ".obj"],
        limits=part(Limits),
    )

    versions: dict[str, str]
    """The versions of truemap and of the libraries that compute."""
    device: str
    """Where meshes are encoded: `cpu` or `cuda`."""
    report_device: str
    """Where large reports and checks run: `cpu`, or `cuda` with the card's name."""
    threads: int
    """Threads for each computation."""
    memory_gb: float
    """The most that one job may need."""
    model: ModelName
    """The encoder for new mesh sets that name none."""
    mesh_suffixes: list[str]
    """The endings by which a file in a folder or an archive is taken for a mesh, readable or not."""
    limits: Limits
    """What it accepts."""


@cache
def versions() -> dict[str, str]:
    packages = "truemap numpy scipy numba scikit-learn umap-learn torch trimesh"
    found = {}
    for package in packages.split():
        with suppress(PackageNotFoundError):  # as when the computing core runs from a source tree
            found[package] = version(package)
    return found
