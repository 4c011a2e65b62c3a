"""Requests for projections and reports."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.methods import (
    MIN_ROWS,
    MethodOptions,
    PcaOptions,
    SammonOptions,
    TsneOptions,
    UmapOptions,
)
from truemap.contract.schema import Schema, example
from truemap.contract.sets import EXAMPLE_ROWS, Matrix, SetName, Source

DEFAULT_K = (5, 10, 20, 50, 100)
Seeds = Annotated[int, Field(ge=1, le=50)]
LayoutName = Annotated[str, Field(pattern=r"^[^/\x00-\x1f]+$", max_length=128)]
K = Annotated[int, Field(ge=1, le=5000)]


class Drawn(Schema):
    """What a report's entry has beside its method's options."""

    name: LayoutName | None = None
    """The layout's name in the result. The default is the method's, numbered where it repeats."""
    seeds: Seeds | None = None
    """Runs for this layout's seed drift, in place of the report's `seeds`."""
    drift_start: Literal["random", "jitter"] = "random"
    """How the other runs start: at random, or as the drawn one did with a jitter of their own."""


class PcaEntry(Drawn, PcaOptions):
    """A PCA layout in a report."""


class TsneEntry(Drawn, TsneOptions):
    """A t-SNE layout in a report."""


class UmapEntry(Drawn, UmapOptions):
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


def _entry_kind(entry: Any) -> Any:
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
        _entry_kind,
        custom_error_type="entry",
        custom_error_message="Give an object with a method (pca, tsne, umap or sammon), coordinates or a set",
    ),
]


class Scoring(Schema):
    """How layouts are scored."""

    k: K | Annotated[list[K], Field(min_length=1, max_length=100)] | None = None
    """Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far as n allows."""
    pairs: int = Field(200_000, ge=100, le=20_000_000)
    """The correlations use all pairs if there are at most this many, and else this many seeded ones."""
    exact: bool = False
    """Score every row's neighbours even above 20,000 rows, where a sample is the default."""
    coordinates: bool = True
    """False leaves the coordinates out of the result."""
    focus: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = Field(
        default_factory=list, max_length=20
    )
    """Two or more labels whose separability to measure, in the original space and in each layout."""

    @field_validator("focus")
    @classmethod
    def _two_or_more(cls, focus: list[str]) -> list[str]:
        if len(set(focus)) == 1:
            raise ValueError("name at least two labels, since each is set against the others")
        return list(dict.fromkeys(focus))

    def sizes(self, n: int) -> list[int]:
        """The values of k to score `n` rows at."""
        if self.k is None:
            return [k for k in DEFAULT_K if k <= largest_k(n)] or [largest_k(n)]
        return sorted({self.k} if isinstance(self.k, int) else set(self.k))


class ReportOptions(Scoring):
    """Which layouts a report has, and how they are scored."""

    projections: list[Entry] = Field(
        default=[PcaEntry(), TsneEntry(), UmapEntry(), SammonEntry()], min_length=1, max_length=50
    )
    """Methods with their options, and layouts made elsewhere. The default is all four methods."""
    seeds: Seeds = 5
    """Runs for seed drift, the drawn one included. 1 skips drift."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for name, count in Counter(entry.name for entry in self.projections).items():
            if name is not None and count > 1:
                raise ValueError(f"{count} layouts are named {quoted(name)}; give each its own name")
        return self

    def named(self) -> dict[str, Entry]:
        """The entries by their names in the result."""
        reserved = {entry.name for entry in self.projections}
        entries: dict[str, Entry] = {}
        for entry in self.projections:
            name = entry.name
            if name is None:
                stem = entry.set if isinstance(entry, SetEntry) else _entry_kind(entry)
                candidates = [stem, *(f"{stem}-{i}" for i in range(2, len(self.projections) + 2))]
                name = next(free for free in candidates if free not in reserved and free not in entries)
            entries[name] = entry
        return entries

    def runs(self, entry: Entry) -> int:
        """How often an entry's method runs: once, or once for each seed where it depends on the seed."""
        return (entry.seeds or self.seeds) if isinstance(entry, TsneEntry | UmapEntry | SammonEntry) else 1

    def check(self, n: int, dim: int) -> None:
        """Refuse what is impossible for `n` rows of `dim` numbers."""
        if n < MIN_ROWS:
            raise InvalidInput(f"A layout needs at least {MIN_ROWS} rows to be scored, and there are {n}.")
        if (k := self.sizes(n)[-1]) > largest_k(n):
            raise InvalidInput(f"k is {k}, but must be below n / 2: at most {largest_k(n)} for {n} rows.")
        for entry in self.projections:
            if isinstance(entry, MethodOptions):
                entry.check(n, dim)


class ReportRequest(ReportOptions, Source):
    """Several layouts of one set of vectors, with their scores and seed drift."""

    model_config = example(set="chairs", projections=[{"method": "pca"}, {"method": "tsne"}], seeds=5)


class PcaRequest(Scoring, Source, PcaOptions):
    """One PCA layout and its scores."""

    model_config = example(method="pca", **EXAMPLE_ROWS)


class TsneRequest(Scoring, Source, TsneOptions):
    """One t-SNE layout and its scores."""

    model_config = example(method="tsne", set="chairs", perplexity=30)


class UmapRequest(Scoring, Source, UmapOptions):
    """One UMAP layout and its scores."""

    model_config = example(method="umap", set="chairs", n_neighbors=15)


class SammonRequest(Scoring, Source, SammonOptions):
    """One Sammon layout and its scores."""

    model_config = example(method="sammon", set="chairs")


ProjectionRequest = Annotated[
    PcaRequest | TsneRequest | UmapRequest | SammonRequest, Field(discriminator="method")
]


def as_report(request: ProjectionRequest) -> ReportRequest:
    """A projection is a report of one layout, without drift."""
    fields = dict(request)
    shared = {name: fields.pop(name) for name in (*Scoring.model_fields, *Source.model_fields)}
    return ReportRequest.model_validate({**shared, "projections": [fields], "seeds": 1})


def largest_k(n: int) -> int:
    """Trustworthiness and continuity are defined for k < n / 2."""
    return (n - 1) // 2
