"""A mesh file's bytes into triangles, or an error that names what is wrong with it."""

import re
from itertools import accumulate
from pathlib import PurePosixPath

import numpy as np

from truemap.contract.errors import InvalidInput, quoted
from truemap.meshes.archives import is_archive
from truemap.meshes.formats.dae import read_dae
from truemap.meshes.formats.draco import read_draco
from truemap.meshes.formats.gltf import read_gltf
from truemap.meshes.formats.obj import read_obj
from truemap.meshes.formats.off import read_off
from truemap.meshes.formats.ply import read_ply
from truemap.meshes.formats.stl import read_stl
from truemap.meshes.formats.three_mf import read_3mf
from truemap.meshes.limits import check_byte_count
from truemap.meshes.mesh import Mesh, area_vectors, lengths

READERS = {
    ".off": read_off,
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".drc": read_draco,
    ".3mf": read_3mf,
    ".dae": read_dae,
}
# What a failed download leaves under a mesh's name.
IMPOSTORS = {
    "empty": re.compile(rb"\s*+\Z"),
    "an HTML or XML page, not a mesh": re.compile(
        rb"\s*+<(!doctype|html|head|body|\?xml)(?!.{0,9999}?<COLLADA)", re.I | re.S
    ),
    "a Git LFS pointer, not a mesh": re.compile(rb"version \S*git-lfs"),
}
MIN_AREA = 1e-12
"""Within the unit sphere. Anything less is the rounding error of points on a line."""


def read_mesh(name: str, data: bytes) -> Mesh:
    """The surface in a file, whose format is that of `name`'s suffix. Only used vertices are kept."""
    suffix = PurePosixPath(name).suffix.lower()
    _check_file(name, suffix, data)
    try:
        with np.errstate(all="ignore"):
            mesh = READERS[suffix](data)
    except (InvalidInput, MemoryError):
        raise
    except Exception as error:  # A library meets a malformed file with any exception at all.
        cause = quoted(f"{type(error).__name__}: {error}")
        raise InvalidInput(
            f"The file is not valid {suffix[1:].upper()} ({cause}). Export it again."
        ) from error
    if not len(mesh.faces):
        content = "it is a point cloud or lines" if len(mesh.vertices) else "it is an empty mesh"
        raise InvalidInput(f"The file has no faces: {content}. Send a surface.")
    mesh = mesh.compacted()
    areas = (lengths(area_vectors(corners)).sum() for _, corners in mesh.fitted().blocks())
    if not any(area >= MIN_AREA for area in accumulate(areas)):
        raise InvalidInput("The mesh has no area: every face is a line or a point. Send a surface.")
    return mesh


def _check_file(name: str, suffix: str, data: bytes) -> None:
    if is_archive(name):
        raise InvalidInput("An archive inside an archive is not unpacked. Send it on its own.")
    if suffix not in READERS:
        subject = (
            f"The format {quoted(suffix)} is not supported" if suffix else "The file's name has no suffix"
        )
        raise InvalidInput(f"{subject}. Send one of {', '.join(READERS)}.")
    check_byte_count(len(data))
    for content, pattern in IMPOSTORS.items():
        if pattern.match(data):
            raise InvalidInput(f"The file is {content}. Fetch or export it again.")
