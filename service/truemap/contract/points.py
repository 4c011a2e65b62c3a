"""Single points: how a layout treats them, and where new ones would go."""

from truemap.contract.schema import Schema, example, part
from truemap.contract.sets import Source


class PointScore(Schema):
    """How faithfully one row is drawn."""

    model_config = example(id="a", trustworthiness=0.61, continuity=0.72, drift=4.1)

    id: str
    """The row."""
    trustworthiness: float
    """1 if its drawn neighbours are true ones."""
    continuity: float
    """1 if its true neighbours are drawn beside it."""
    drift: float | None
    """How far it moves between seeds, in the layout's units. Null where drift was not measured."""


class Neighbor(Schema):
    """Another vector, by the first row that has it. The nearest has rank 1."""

    model_config = example(id="b", label="cup", distance=0.17, rank=1, drawn_rank=40)

    id: str
    """The row."""
    label: str | None
    """Its label."""
    distance: float
    """Its distance in the original space."""
    rank: int
    """Its rank by that distance."""
    drawn_rank: int
    """Its rank by distance in the layout."""


class Point(PointScore):
    """One row and its neighbours."""

    model_config = example(
        **part(PointScore),
        label="cup",
        coordinates=[-0.6, 0.1],
        k=10,
        true=[part(Neighbor)],
        false=[],
        missed=[part(Neighbor)],
    )

    label: str | None
    """Its label."""
    coordinates: list[float]
    """Where it is drawn."""
    k: int
    """The neighbourhood size."""
    true: list[Neighbor]
    """Its k nearest in the original space."""
    false: list[Neighbor]
    """Those of its k nearest in the layout that are not among them."""
    missed: list[Neighbor]
    """Those of its k true nearest that are not among its k nearest in the layout."""


class PlacementRequest(Source):
    """Vectors to place on a finished layout, under that layout's metric. At most 50,000 at a time."""

    model_config = example(vectors=[[0.1, 0.1, 0.9]], ids=["new"])


class Placement(Schema):
    """New vectors on a layout. Each list has an entry for each, in their order."""

    model_config = example(
        ids=["new"], coordinates=[[-0.6, 0.1]], fit=[0.8], neighbor_recall=[0.8], novelty=[0.4], nearest=["a"]
    )

    ids: list[str]
    """The vectors' ids."""
    coordinates: list[list[float]]
    """Their places."""
    fit: list[float]
    """From 0 to 1, how far to believe a place: `neighbor_recall`, over `novelty` if that is above 1."""
    neighbor_recall: list[float]
    """The share of its ten nearest known vectors that are among the ten drawn nearest to its place."""
    novelty: list[float]
    """Its mean distance to those ten, over the same distance that 95% of the known vectors stay within."""
    nearest: list[str]
    """The id of the nearest known row."""
