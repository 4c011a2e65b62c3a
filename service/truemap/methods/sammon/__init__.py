"""The declaration of Sammon's mapping. `descent` computes it."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from truemap.contract.layout import Layout
from truemap.contract.methods import MethodOptions, descent_seconds
from truemap.contract.progress import Progress
from truemap.contract.schema import example
from truemap.contract.sizes import BLOCK_BYTES, DENSE_POINTS

if TYPE_CHECKING:
    from truemap.space.space import Space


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

    def draw(self, space: "Space", progress: Progress) -> Layout:
        from truemap.methods.sammon.descent import sammon

        return sammon(space, self, progress)

    def memory_bytes(self, n: int, dim: int) -> float:
        return 4 * n**2 if n <= DENSE_POINTS else BLOCK_BYTES

    def seconds(self, n: int, dim: int) -> float:
        return descent_seconds(n, self.max_iter)


METHOD = SammonOptions
