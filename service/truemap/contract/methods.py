"""What a projection method declares, and the list of them. All that names a method follows from these."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from pydantic import Field

from truemap.contract.errors import InvalidInput
from truemap.contract.layout import Layout, Run
from truemap.contract.progress import Progress
from truemap.contract.schema import Schema, example

if TYPE_CHECKING:
    from truemap.space.space import Space

METHOD_NAMES = ("pca", "tsne", "umap", "sammon")
"""Each names a module of `truemap.methods`, whose `METHOD` is a subclass of `MethodOptions`."""

Seed = Annotated[int, Field(ge=0, lt=2**31)]
MIN_ROWS = 3


class MethodOptions(Schema):
    """Its fields are the options. The API process imports it, so `draw` imports any heavy library itself."""

    title: ClassVar[str]
    is_seeded: ClassVar[bool]
    """Whether another seed gives another layout, so that drift is worth measuring.

    If so, the method has an option `init` that takes "random", from which the other runs start.
    """
    keeps_units: ClassVar[bool]
    """Whether lengths in the layout stand for the same lengths among the vectors."""
    sweepable: ClassVar[tuple[str, ...]] = ()
    """The options that take a list of values, and then give a layout for each."""

    method: str
    seed: Seed = 0
    """Seeds every random choice."""
    n_components: int = Field(2, ge=2, le=3)
    """The layout's dimension."""

    @abstractmethod
    def draw(self, space: "Space", runs: Sequence[Run], progress: Progress) -> list[Layout]:
        """Lay out the points once for each run, with options that have been `fitted` to their number.

        The runs may share work. The first is the one that is shown, and the others need only coordinates.
        """

    @abstractmethod
    def memory_bytes(self, n: int, dim: int) -> float:
        """What one run holds at its peak, beside the vectors."""

    @abstractmethod
    def seconds(self, n: int, dim: int) -> float:
        """A rough guess for one run on two cores, which chooses the job's queue."""

    def fitted(self, n: int) -> Self:
        """These options with every value that depends on the number of rows filled in and cut to fit."""
        return self

    def n_graph_neighbors(self, n: int) -> int:
        """How many of each point's nearest it takes from `Space.full_graph`, once fitted."""
        return 0

    def require_possible(self, n: int, dim: int) -> None:
        """Refuse what was asked for explicitly and is impossible for `n` rows of `dim` numbers."""


@cache
def methods() -> dict[str, type[MethodOptions]]:
    """By name. One that leaves a fact out stops the service at its start."""
    declared = {name: import_module(f"truemap.methods.{name}").METHOD for name in METHOD_NAMES}
    for name, method in declared.items():
        missing = [fact for fact in MethodOptions.__class_vars__ if not hasattr(method, fact)]
        if getattr(method, "is_seeded", False) and "init" not in method.model_fields:
            missing.append("the option init")
        if missing := missing + list(method.__abstractmethods__):
            raise TypeError(f"The method {name} does not declare {', '.join(sorted(missing))}.")
    return declared


class MethodInfo(Schema):
    """A projection method."""

    model_config = example(name="tsne", title="t-SNE", sweepable=["perplexity"])

    name: str
    """Its name in a request."""
    title: str
    """Its name for a reader."""
    sweepable: list[str]
    """The options that take a list of values."""


def descent_seconds(n: int, iterations: int, is_reference: bool = False) -> float:
    """For a method whose iterations each take time in step with the rows."""
    slowness = 20 if is_reference else 1
    return slowness * iterations / 500 * (0.03 + n / 15_000)


def require_at_most(option: str, value: float | None, bound: int, reason: str) -> None:
    if value is not None and value > bound:
        raise InvalidInput(f"{option} is {value:g}, but can be at most {bound} for {reason}.")
