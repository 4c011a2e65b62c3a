"""The entries of a report: methods to run, and layouts made elsewhere."""

from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from truemap.contract.methods import (
    MinDist,
    NeighborCount,
    PcaOptions,
    Perplexity,
    SammonOptions,
    TsneOptions,
    UmapOptions,
)
from truemap.contract.schema import Schema, example
from truemap.contract.sets import Matrix, SetName

Seeds = Annotated[int, Field(ge=1, le=50)]
LayoutName = Annotated[str, Field(pattern=r"^[^/\x00-\x1f]+$", max_length=128)]
Swept = Field(min_length=1, max_length=20)


class Drawn(Schema):
    """What a report's entry has beside its method's options."""

    name: LayoutName | None = None
    """The layout's name in the result. The default is the method's, numbered where it repeats."""
    seeds: Seeds | None = None
    """Runs for this layout's seed drift, in place of the report's `seeds`."""
    drift_start: Literal["random", "jitter"] = "random"
    """How the other runs start: at random, or as the drawn one did with a jitter of their own."""


class TsneSweep(TsneOptions):
    perplexity: Perplexity | Annotated[list[Perplexity], Swept] | None = None  # type: ignore[assignment]
    """The effective number of neighbours: 30, or (n - 1) / 3 if that is less. A list draws each value."""


class UmapSweep(UmapOptions):
    n_neighbors: NeighborCount | Annotated[list[NeighborCount], Swept] | None = None  # type: ignore[assignment]
    """A neighbourhood's size with the point itself: 15, or n - 1 if that is less. A list draws each value."""
    min_dist: MinDist | Annotated[list[MinDist], Swept] = 0.1  # type: ignore[assignment]
    """How tightly points may pack. A list draws each value."""


class PcaEntry(Drawn, PcaOptions):
    """A PCA layout in a report."""


class TsneEntry(Drawn, TsneSweep):
    """A t-SNE layout in a report."""


class UmapEntry(Drawn, UmapSweep):
    """A UMAP layout in a report."""


class SammonEntry(Drawn, SammonOptions):
    """A Sammon layout in a report."""


class CoordinatesEntry(Schema):
    """A layout made elsewhere, to be scored."""

    model_config = example(name="mine", coordinates=[[0, 1], [0.1, 1], [1, 0.1], [1, 0]])

    name: LayoutName = "supplied"
    """The layout's name in the result."""
    coordinates: Matrix
    """One row for each vector, in the same order, with any number of columns."""


class SetEntry(Schema):
    """Another stored set with the same ids, such as a reduced copy, to be scored as a layout."""

    model_config = example(name="pca-64", set="chairs-64")

    name: LayoutName | None = None
    """The layout's name in the result. The default is the set's."""
    set: SetName
    """The set. It is joined by id, and measured under the first set's metric."""


def kind_of(entry: Any) -> Any:
    fields = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
    return fields.get("method") or next((key for key in ("coordinates", "set") if key in fields), None)


DrawnEntry = PcaEntry | TsneEntry | UmapEntry | SammonEntry
Entry = Annotated[
    Annotated[PcaEntry, Tag("pca")]
    | Annotated[TsneEntry, Tag("tsne")]
    | Annotated[UmapEntry, Tag("umap")]
    | Annotated[SammonEntry, Tag("sammon")]
    | Annotated[CoordinatesEntry, Tag("coordinates")]
    | Annotated[SetEntry, Tag("set")],
    Discriminator(
        kind_of,
        custom_error_type="entry",
        custom_error_message="Give an object with a method (pca, tsne, umap or sammon), coordinates or a set",
    ),
]


def swept_options(entry: Entry) -> dict[str, list[float]]:
    """The options for which an entry gives a list of values."""
    return {name: value for name, value in entry if isinstance(entry, Drawn) and isinstance(value, list)}


def expanded(name: str, entry: Entry) -> dict[str, Entry]:
    """An entry with one value for each option, for each combination of its values, by name."""
    swept, entries = swept_options(entry), {}
    for values in product(*swept.values()):
        chosen = dict(zip(swept, values, strict=True))
        suffix = "".join(f"-{option}-{value:.12g}" for option, value in chosen.items())
        entries[name + suffix] = entry.model_copy(update=chosen)
    return entries
