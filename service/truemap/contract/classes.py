"""How labelled classes fare in the original space and in a layout."""

from typing import Literal

from truemap.contract.schema import Schema, example, part


class Separability(Schema):
    """How well the `focus` classes stand apart from each other in one space."""

    model_config = example(neighbor_share=0.91, auc={"chair": 0.99, "sofa": 0.97})

    neighbor_share: float
    """Among those classes' rows alone, the share of each row's five nearest that have its label."""
    auc: dict[str, float | None]
    """Each class against the other focus classes: the cross-validated AUC of a logistic regression."""


class PairMatrix(Schema):
    """The separability of each pair of classes: an AUC, which is 1 if they are apart and 0.5 if mixed."""

    model_config = example(labels=["bed", "cup"], separability=[[0.5, 0.98], [0.98, 0.5]])

    labels: list[str]
    """The classes with three or more distinct vectors, or the 100 largest of them."""
    separability: list[list[float]]
    """A row and a column for each of `labels`."""


class Classes(Schema):
    """How well the labels stand apart in one space."""

    model_config = example(
        accuracy=0.93, neighbor_share=0.88, neighborhood_hit={"10": 0.84}, pairs=part(PairMatrix)
    )

    accuracy: float
    """The share of the labelled rows whose nearest labelled row has their label."""
    neighbor_share: float
    """The share of each labelled row's five nearest that have its label."""
    neighborhood_hit: dict[int, float]
    """By k, the same share of the k nearest."""
    pairs: PairMatrix
    """How far each class stands apart from each other one."""
    focus: Separability | None = None
    """The `focus` classes among themselves, if any were named."""


class ClassPair(Schema):
    """Two classes whose separability a layout changes."""

    model_config = example(a="chair", b="sofa", original=0.99, drawn=0.62)

    a: str
    """One label."""
    b: str
    """The other."""
    original: float
    """Their separability in the original space."""
    drawn: float
    """Their separability in the layout."""


class RareClass(Schema):
    """A class of under half the mean size, which holds together in the original space but not in a layout."""

    model_config = example(label="stool", rows=6, fate="swallowed", among="chair", original=0.9, drawn=0.2)

    label: str
    """The class."""
    rows: int
    """Its size."""
    fate: Literal["scattered", "swallowed"]
    """`scattered` if it is spread over more than half the layout's radius."""
    among: str
    """The class that most of its drawn neighbours have instead."""
    original: float
    """The same-class share of its rows' nearest, in the original space."""
    drawn: float
    """The same in the layout."""


class DrawnClasses(Classes):
    """How well the labels stand apart in a layout, and where that misleads."""

    model_config = example(**part(Classes), merged=[part(ClassPair)], parted=[], rare=[part(RareClass)])

    merged: list[ClassPair]
    """Pairs that are apart in the original space and mixed in the layout, the worst first."""
    parted: list[ClassPair]
    """Pairs that are apart in the layout and mixed in the original space, the worst first."""
    rare: list[RareClass]
    """Rare classes that the layout scatters or swallows."""
