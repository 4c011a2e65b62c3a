"""How two meshes are related."""

from typing import Literal

from truemap.contract.schema import Schema, example, part

Relation = Literal["same", "recolored", "rescaled", "mirrored", "similar", "lookalike"]

DEFAULT_TOLERANCE = 0.0025
UNIT_RATIOS = (1, 10, 100, 1000, 25.4, 2.54, 1000 / 25.4)
"""Between millimetres, centimetres, metres and inches, each way."""


class MeshFacts(Schema):
    """One mesh of a pair."""

    model_config = example(size=120.5, faces=4096, has_colors=False)

    size: float
    """Its diameter, in its file's own units."""
    faces: int
    """Its triangles."""
    has_colors: bool
    """Whether its file has colours, materials or textures."""


class MeshComparison(Schema):
    """What aligning two meshes showed. All is null for plain vectors."""

    relation: Relation | None = None
    """`same` is one surface in any pose, format or common unit. `recolored`, `rescaled` and `mirrored` differ
    from that in the one way. `similar` surfaces are close. Of a `lookalike`, only the vectors match."""
    deviation: float | None = None
    """The largest distance between the aligned surfaces, over the diameter."""
    scale: float | None = None
    """The size of the second mesh over that of the first, in their files' numbers."""
    meshes: tuple[MeshFacts, MeshFacts] | None = None
    """The first mesh and the second."""


class Review(MeshComparison):
    """Two meshes that are related, but not in a way that counts as a match. Neither is dropped for it."""

    model_config = example(
        a="left.stl",
        b="right.stl",
        in_catalogue=False,
        relation="mirrored",
        deviation=0.0012,
        scale=1.0,
        meshes=[part(MeshFacts)] * 2,
    )

    a: str
    """The first mesh, which is the batch's."""
    b: str
    """The second."""
    in_catalogue: bool
    """Whether `b` is a row of the catalogue, and not of the batch."""
