"""Single points of a layout, known and new. The service's `/docs` describe every field."""

from dataclasses import dataclass
from typing import Any

from truemap_client.frames import Tabular, axes_of, columns_of
from truemap_client.reports import PointScore
from truemap_client.results import Floats
from truemap_client.text import LINES_SHOWN, html_table, number, printable, table


@dataclass(frozen=True)
class Neighbor:
    id: str
    label: str | None
    distance: float
    rank: int
    drawn_rank: int


@dataclass(frozen=True, repr=False)
class Point(PointScore, Tabular):
    label: str | None
    coordinates: Floats
    k: int
    true: list[Neighbor]
    false: list[Neighbor]
    missed: list[Neighbor]

    def __repr__(self) -> str:
        return f"{printable(self._title())}\n\n{table(*self._table())}"

    def _repr_html_(self) -> str:
        return html_table(self._title(), *self._table())

    def _title(self) -> str:
        return f"The neighbours of {self.id}"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = [
            [each.id, each.label or "", self._kind_of(each), str(each.rank), str(each.drawn_rank)]
            for each in self.true + self.false
        ]
        return ["Id", "Label", "Kind", "Rank", "Drawn rank"], rows

    def _columns(self) -> dict[str, Any]:
        """A row for each true or false neighbour."""
        return columns_of([vars(each) | {"kind": self._kind_of(each)} for each in self.true + self.false])

    def _kind_of(self, neighbor: Neighbor) -> str:
        return "missed" if neighbor in self.missed else "false" if neighbor in self.false else "true"


@dataclass(frozen=True, repr=False)
class Placement(Tabular):
    job: str
    ids: list[str]
    coordinates: Floats
    fit: Floats
    neighbor_recall: Floats
    novelty: Floats
    nearest: list[str]

    def __repr__(self) -> str:
        return f"{self._title()}\n\n{table(*self._table())}"

    def _repr_html_(self) -> str:
        return html_table(self._title(), *self._table())

    def _title(self) -> str:
        return f"{min(LINES_SHOWN, len(self.ids))} of {len(self.ids)} placed vectors"

    def _table(self) -> tuple[list[str], list[list[str]]]:
        rows = [
            [
                row_id,
                ", ".join(f"{value:.4g}" for value in self.coordinates[row]),
                number(self.fit[row], 2),
                self.nearest[row],
            ]
            for row, row_id in enumerate(self.ids[:LINES_SHOWN])
        ]
        return ["Id", "Place", "Fit", "Nearest"], rows

    def _columns(self) -> dict[str, Any]:
        """A row for each placed vector."""
        measures = {name: getattr(self, name) for name in ("fit", "neighbor_recall", "novelty", "nearest")}
        return {"id": self.ids, **axes_of(self.coordinates), **measures}
