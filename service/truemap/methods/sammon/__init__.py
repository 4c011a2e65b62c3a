"""The declaration of Sammon's mapping. `descent` computes it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from truemap.contract.layout import Layout, Run
from truemap.contract.methods import MethodOptions, descent_seconds
from truemap.contract.progress import Progress
from truemap.contract.schema import example

if TYPE_CHECKING:
    from truemap.space.space import Space

MAX_DENSE_POINTS = 4000
N_LANDMARKS = 1000
"""Of a larger set. They give a stress within 2% of what all pairs would."""


class SammonOptions(MethodOptions):
    """Sammon's mapping."""

    model_config = example(method="sammon", max_iter=500)

    title = "Sammon"
    is_seeded = True
    keeps_units = True

    method: Literal["sammon"] = "sammon"
    """The method."""
    init: Literal["pca", "random"] = "pca"
    """The start."""
    max_iter: int = Field(500, ge=1, le=100_000)
    """The most iterations."""
    tol: float = Field(5e-5, ge=0, le=1)
    """Stop once an iteration lowers the stress by less than this share of it, on average over six."""

    def draw(self, space: "Space", runs: Sequence[Run], progress: Progress) -> list[Layout]:
        from truemap.methods.sammon.descent import sammon

        return sammon(space, self, runs, progress)

    def memory_bytes(self, n: int, dim: int) -> float:
        return 4 * min(n, MAX_DENSE_POINTS) ** 2

    def seconds(self, n: int, dim: int) -> float:
        return descent_seconds(n, self.max_iter)


METHOD = SammonOptions
