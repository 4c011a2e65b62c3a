"""t-SNE's declaration. `affinity` and `descent` compute it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field

from truemap.contract.layout import Layout, Run
from truemap.contract.methods import MethodOptions, descent_seconds, require_at_most
from truemap.contract.progress import Progress
from truemap.contract.schema import example
from truemap.contract.sizes import EXACT_POINTS

if TYPE_CHECKING:
    from truemap.space.space import Space

Perplexity = Annotated[float, Field(ge=1, le=1000)]


class TsneOptions(MethodOptions):
    """t-SNE, with scikit-learn's names for its options."""

    model_config = example(method="tsne", perplexity=30, seed=0)

    title = "t-SNE"
    is_seeded = True
    keeps_units = False
    sweepable = ("perplexity",)

    method: Literal["tsne"] = "tsne"
    """The method."""
    perplexity: Perplexity | None = None
    """The effective number of neighbours. The default is 30, or (n - 1) / 3 if that is less."""
    init: Literal["pca", "random"] = "pca"
    """The start."""
    max_iter: int | None = Field(None, ge=250, le=100_000)
    """Iterations. The default is 500, or 750 above 200,000 rows, or 1,000 with `reference`."""
    early_exaggeration: float = Field(12.0, ge=1, le=1000)
    """How much stronger attraction is at first."""
    learning_rate: Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"] = "auto"
    """The step size, on scikit-learn's scale. `auto` grows with the number of rows."""
    reference: bool = False
    """Run scikit-learn's t-SNE instead of the fast one."""

    def fitted(self, n: int) -> Self:
        wanted = self.perplexity or min(30.0, max(1.0, (n - 1) / 3))
        max_iter = self.max_iter or (1000 if self.reference else 500 if n <= 200_000 else 750)
        return self.model_copy(update={"perplexity": min(wanted, n - 1.0), "max_iter": max_iter})

    def n_graph_neighbors(self, n: int) -> int:
        reach = 3 if n <= EXACT_POINTS else 2  # the farthest third has a tenth of the weight
        return 0 if self.reference else min(n - 1, int(reach * (self.perplexity or 0)))

    def require_possible(self, n: int, dim: int) -> None:
        require_at_most("perplexity", self.perplexity, n - 1, f"{n} rows")

    def draw(self, space: "Space", runs: Sequence[Run], progress: Progress) -> list[Layout]:
        from truemap.methods.tsne.descent import tsne

        return tsne(space, self, runs, progress)

    def memory_bytes(self, n: int, dim: int) -> float:
        bytes_per_edge = 80 if self.reference else 36
        return n * (3 * (self.perplexity or 30) * bytes_per_edge + 300)

    def seconds(self, n: int, dim: int) -> float:
        return descent_seconds(n, self.fitted(n).max_iter or 0, self.reference)


METHOD = TsneOptions
