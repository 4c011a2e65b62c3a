"""The islands of a plot, and the groups of the data."""

from collections.abc import Mapping
from typing import Literal

from truemap.contract.schema import Schema, example, part

IslandStatus = Literal["apart", "touching", "cut", "mixed"]
MAX_ISLAND_DIMENSIONS = 3
NAMING_SHARE = 0.6


def name_of_rows(name: str, size: int, labels: Mapping[str, int]) -> str:
    """Such as "island 2 (180 rows, mostly '7')". `labels` has the rows of each."""
    mostly = [f", mostly {label!r}" for label, n_rows in labels.items() if n_rows >= NAMING_SHARE * size]
    return f"{name} ({size:,} rows{''.join(mostly)})"


class Members(Schema):
    """Some rows of one of the data's groups."""

    model_config = example(group=4, size=180, labels={"7": 176, "9": 4})

    group: int
    """The group's number. It is the same in every layout of a report, and 0 is the largest."""
    size: int
    """Rows."""
    labels: dict[str, int]
    """Their three commonest labels, with the rows of each."""


class Island(Members):
    """A patch of a plot with empty space around it. Its `group` is the one that has most of its rows."""

    model_config = example(
        **part(Members),
        island=2,
        status="cut",
        belongs_with=[9],
        hides=[],
        purity=0.99,
        neighbors_inside=0.93,
        gap=2.4,
    )

    island: int
    """The island's number. 0 is the largest."""
    status: IslandStatus
    """`apart`: it is a group of the data, or most of one. `touching`: it is a distinct part of a group.
    `cut`: the data has no gap where the plot has cut it off. `mixed`: it holds several groups."""
    belongs_with: list[int]
    """The other islands of its group."""
    hides: list[Members]
    """Other groups that lie mostly in this island, although the data has a wide gap between them."""
    purity: float
    """The share of its vectors that are in its group."""
    neighbors_inside: float
    """The share of its vectors' ten true nearest that are in this island too."""
    gap: float | None
    """The evidence for the weakest gap around its group, where 1 is enough. Null if no group is near."""


class AcrossSeeds(Schema):
    """How far the other seeds' layouts agree with this one, as a mean adjusted Rand index. 1 is the same."""

    model_config = example(islands=0.41, groups=0.98)

    islands: float
    """On which rows share an island."""
    groups: float
    """The same, once the gaps that the data lacks are closed."""


class Groups(Schema):
    """Which of a layout's islands are real."""

    model_config = example(drawn=11, real=10, hidden=0, islands=[part(Island)], sampled=False)

    drawn: int
    """The number of islands."""
    real: int
    """How many are left once the gaps that the data lacks are closed."""
    hidden: int
    """The number of groups that are clearly apart in the data, but have no island of their own."""
    islands: list[Island]
    """Each island, the largest first."""
    across_seeds: AcrossSeeds | None = None
    """Null without seed drift."""
    sampled: bool
    """Whether the islands and groups were found on a sample of 5,000 vectors, and the other rows added."""
