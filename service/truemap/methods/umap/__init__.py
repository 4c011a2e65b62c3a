"""UMAP's declaration. `affinity` and `descent` compute it."""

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

NeighborCount = Annotated[int, Field(ge=2, le=1000)]
MinDist = Annotated[float, Field(ge=0, le=1)]


class UmapOptions(MethodOptions):
    """UMAP, with umap-learn's names for its options."""

    model_config = example(method="umap", n_neighbors=15, min_dist=0.1, seed=42)

    title = "UMAP"
    is_seeded = True
    keeps_units = False
    sweepable = ("n_neighbors", "min_dist")

    method: Literal["umap"] = "umap"
    """The method."""
    n_neighbors: NeighborCount | None = None
    """The size of a neighbourhood, counting the point itself. The default is 15, or n - 1 if that is less."""
    min_dist: MinDist = 0.1
    """How tightly points may pack."""
    init: Literal["recursive", "spectral", "pca", "random"] | None = None
    """The start: by default `pca`, or `spectral` with `reference`. `recursive` runs umap-learn 0.6."""
    n_epochs: int | None = Field(None, ge=11, le=100_000)
    """Passes over the graph. The default is 300, or 200 above 20,000 rows. `reference` has its own."""
    reference: bool = False
    """Run umap-learn's 0.5 layout, on its own neighbour graph, instead of the fast one."""

    def fitted(self, n: int) -> Self:
        epochs = 300 if n <= EXACT_POINTS else 200
        reference_epochs = 500 if n <= 10_000 else 200
        return self.model_copy(
            update={
                "n_neighbors": max(2, min(self.n_neighbors or 15, n - 1)),
                "init": self.init or ("spectral" if self.reference else "pca"),
                "n_epochs": self.n_epochs or (reference_epochs if self.reference else epochs),
            }
        )

    def by_umap_learn(self) -> bool:
        return self.reference or self.init == "recursive"

    def n_graph_neighbors(self, n: int) -> int:
        if self.by_umap_learn():
            return 0
        return min(n, self.n_neighbors or 1) - 1  # umap-learn counts the point itself

    def require_possible(self, n: int, dim: int) -> None:
        require_at_most("n_neighbors", self.n_neighbors, n - 1, f"{n} rows")

    def draw(self, space: "Space", runs: Sequence[Run], progress: Progress) -> list[Layout]:
        from truemap.methods.umap.descent import umap

        return umap(space, self, runs, progress)

    def memory_bytes(self, n: int, dim: int) -> float:
        return n * (100 * (self.n_neighbors or 15) + 4 * dim)

    def seconds(self, n: int, dim: int) -> float:
        epochs = self.fitted(n).n_epochs or 0
        return (
            descent_seconds(n, epochs, is_reference=True)
            if self.by_umap_learn()
            else descent_seconds(n, epochs) / 2
        )


METHOD = UmapOptions
