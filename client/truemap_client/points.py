"""Single points of a layout, known and new. The service's `/docs` describe every field."""

from dataclasses import dataclass, field

from truemap_client.reports import PointScore
from truemap_client.results import Floats
from truemap_client.text import html_table, number

ROWS_SHOWN = 20


@dataclass(frozen=True)
class Neighbor:
    id: str
    label: str | None
    distance: float
    rank: int
    drawn_rank: int


@dataclass(frozen=True)
class Point(PointScore):
    label: str | None
    coordinates: Floats
    k: int
    true: list[Neighbor]
    false: list[Neighbor]
    missed: list[Neighbor]

    def _repr_html_(self) -> str:
        rows = [
            [each.id, each.label or "", kind, str(each.rank), str(each.drawn_rank)]
            for each in self.true + self.false
            for kind in ["missed" if each in self.missed else "false" if each in self.false else "true"]
        ]
        return html_table(f"The neighbours of {self.id}", ["Id", "Label", "Kind", "Rank", "Drawn rank"], rows)


@dataclass(frozen=True)
class Placement:
    job: str
    ids: list[str] = field(repr=False)
    coordinates: Floats
    fit: Floats
    neighbor_recall: Floats
    novelty: Floats
    nearest: list[str] = field(repr=False)

    def _repr_html_(self) -> str:
        rows = [
            [
                row_id,
                ", ".join(f"{value:.4g}" for value in self.coordinates[row]),
                number(self.fit[row], 2),
                self.nearest[row],
            ]
            for row, row_id in enumerate(self.ids[:ROWS_SHOWN])
        ]
        return html_table(
            f"{len(rows)} of {len(self.ids)} placed vectors", ["Id", "Place", "Fit", "Nearest"], rows
        )
