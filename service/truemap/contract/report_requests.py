"""Requests for projections and reports."""

from collections import Counter
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, field_validator, model_validator

from truemap.contract.entries import (
    METHOD_ENTRIES,
    Entry,
    Seeds,
    SetEntry,
    combined,
    expanded,
    kind_of,
)
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.methods import MIN_ROWS, MethodOptions, methods
from truemap.contract.schema import Schema, example
from truemap.contract.sets import EXAMPLE_ROWS, Source
from truemap.contract.verdicts import VERDICT_K

DEFAULT_K = (5, 10, 20, 50, 100)
MAX_LAYOUTS = 50

K = Annotated[int, Field(ge=1, le=5000)]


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
        default=[entry() for entry in METHOD_ENTRIES.values()], min_length=1, max_length=MAX_LAYOUTS
    )
    """Methods with their options, and layouts made elsewhere. The default is every method."""
    seeds: Seeds = 5
    """Runs for seed drift, the drawn one included. 1 skips drift."""
    baseline: bool = True
    """Also score a random projection."""
    data: bool = True
    """Also diagnose the vectors themselves: their health, outliers and labels."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        layouts = [name for entry in self.entries().items() for name in expanded(*entry)]
        if len(layouts) > MAX_LAYOUTS:
            raise ValueError(f"that makes {len(layouts)} layouts, and the limit is {MAX_LAYOUTS}")
        for names in ([entry.name for entry in self.projections], layouts):
            for name, count in Counter(names).items():
                if name is not None and count > 1:
                    raise ValueError(f"{count} layouts are named {quoted(name)}; give each its own name")
        return self

    def expanded_entries(self) -> dict[str, Entry]:
        """An entry for each layout, by its name in the result. A sweep has one for each value."""
        return {name: each for entry in self.entries().items() for name, each in expanded(*entry).items()}

    def entries(self) -> dict[str, Entry]:
        """The entries as they were given, each with a name."""
        reserved = {entry.name for entry in self.projections}
        entries: dict[str, Entry] = {}
        for entry in self.projections:
            name = entry.name
            if name is None:
                stem = entry.set if isinstance(entry, SetEntry) else kind_of(entry)
                candidates = [stem, *(f"{stem}-{i}" for i in range(2, len(self.projections) + 2))]
                name = next(free for free in candidates if free not in reserved and free not in entries)
            entries[name] = entry
        return entries

    def runs(self, entry: Entry) -> int:
        """How often an entry's method runs: once, or once for each seed where it depends on the seed."""
        if isinstance(entry, MethodOptions) and entry.is_seeded:
            return entry.seeds or self.seeds
        return 1

    def method_options(self) -> list[MethodOptions]:
        """Those of each layout that a method draws."""
        return [entry for entry in self.expanded_entries().values() if isinstance(entry, MethodOptions)]

    def require_possible(self, n: int, dim: int) -> None:
        """Refuse what is impossible for `n` rows of `dim` numbers."""
        if n < MIN_ROWS:
            raise InvalidInput(f"A layout needs at least {MIN_ROWS} rows to be scored, and there are {n}.")
        if (k := self.sizes(n)[-1]) > largest_k(n):
            raise InvalidInput(f"k is {k}, but must be below n / 2: at most {largest_k(n)} for {n} rows.")
        for options in self.method_options():
            options.require_possible(n, dim)


class ReportRequest(ReportOptions, Source):
    """Several layouts of one set of vectors, with their scores and seed drift."""

    model_config = example(set="chairs", projections=[{"method": "pca"}, {"method": "tsne"}], seeds=5)


if TYPE_CHECKING:
    ProjectionRequest = Scoring
else:
    _REQUESTS = [
        combined(
            method,
            "Request",
            f"One {method.title} layout and its scores.",
            Scoring,
            Source,
            __config__=example(method=name, **EXAMPLE_ROWS),
        )
        for name, method in methods().items()
    ]
    ProjectionRequest = Annotated[reduce(or_, _REQUESTS), Field(discriminator="method")]


def as_report(request: ProjectionRequest) -> ReportRequest:
    """A projection is a report of one layout, without drift."""
    fields = dict(request)
    shared = {name: fields.pop(name) for name in (*Scoring.model_fields, *Source.model_fields)}
    alone = {"projections": [fields], "seeds": 1, "baseline": False, "data": False}
    return ReportRequest.model_validate(shared | alone)


def largest_k(n: int) -> int:
    """Trustworthiness and continuity are defined for k < n / 2."""
    return (n - 1) // 2


def verdict_k(n: int) -> int:
    return min(VERDICT_K, largest_k(n))
