"""The projection methods' options. Each is declared here, and reaches the API and its kernel from here."""

from typing import Annotated, Literal, Self

from pydantic import Field

from truemap.contract.errors import InvalidInput
from truemap.contract.schema import Schema, example
from truemap.contract.sizes import EXACT_ROWS

Seed = Annotated[int, Field(ge=0, lt=2**31)]
Perplexity = Annotated[float, Field(ge=1, le=1000)]
NeighborCount = Annotated[int, Field(ge=2, le=1000)]
MinDist = Annotated[float, Field(ge=0, le=1)]

MIN_ROWS = 3


class MethodOptions(Schema):
    method: str
    seed: Seed = 0
    """Seeds every random choice."""
    n_components: int = Field(2, ge=2, le=3)
    """The layout's dimension."""

    def fitted(self, n: int) -> Self:
        """These options with every value that depends on the number of rows filled in and cut to fit."""
        return self

    def neighbors(self, n: int) -> int:
        """How many of each point's nearest the method takes from the shared graph, once fitted."""
        return 0

    def check(self, n: int, dim: int) -> None:
        """Refuse what was asked for explicitly and is impossible for `n` rows of `dim` numbers."""


class PcaOptions(MethodOptions):
    """Principal components."""

    model_config = example(method="pca", n_components=2)

    method: Literal["pca"] = "pca"
    """The method."""
    n_components: int = Field(2, ge=1)
    """The number of components."""

    def check(self, n: int, dim: int) -> None:
        _require_at_most("n_components", self.n_components, max(2, min(n, dim)), f"{n} x {dim} vectors")


class TsneOptions(MethodOptions):
    """t-SNE, with scikit-learn's names for its options."""

    model_config = example(method="tsne", perplexity=30, seed=0)

    method: Literal["tsne"] = "tsne"
    """The method."""
    perplexity: Perplexity | None = None
    """The effective number of neighbours. The default is 30, or (n - 1) / 3 if that is less."""
    init: Literal["pca", "random"] = "pca"
    """The start."""
    max_iter: int | None = Field(None, ge=250, le=100_000)
    """Iterations. The default is 500, or 750 above 20,000 rows, or 1,000 with `reference`."""
    early_exaggeration: float = Field(12.0, ge=1, le=1000)
    """How much stronger attraction is at first."""
    learning_rate: Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"] = "auto"
    """The step size, on scikit-learn's scale. `auto` grows with the number of rows."""
    reference: bool = False
    """Run scikit-learn's t-SNE instead of the fast one."""

    def fitted(self, n: int) -> Self:
        wanted = self.perplexity or min(30.0, max(1.0, (n - 1) / 3))
        max_iter = self.max_iter or (1000 if self.reference else 500 if n <= EXACT_ROWS else 750)
        return self.model_copy(update={"perplexity": min(wanted, n - 1.0), "max_iter": max_iter})

    def neighbors(self, n: int) -> int:
        return 0 if self.reference else min(n - 1, int(3 * (self.perplexity or 0)))

    def check(self, n: int, dim: int) -> None:
        _require_at_most("perplexity", self.perplexity, n - 1, f"{n} rows")


class UmapOptions(MethodOptions):
    """UMAP, with umap-learn's names for its options."""

    model_config = example(method="umap", n_neighbors=15, min_dist=0.1, seed=42)

    method: Literal["umap"] = "umap"
    """The method."""
    n_neighbors: NeighborCount | None = None
    """The size of a neighbourhood, counting the point itself. The default is 15, or n - 1 if that is less."""
    min_dist: MinDist = 0.1
    """How tightly points may pack."""
    init: Literal["recursive", "spectral", "pca", "random"] | None = None
    """The start. The default is `recursive`, or `spectral` with `reference`."""
    n_epochs: int | None = Field(None, ge=11, le=100_000)
    """Passes over the graph. The default is 500, and above 10,000 rows 150, or 200 with `reference`."""
    reference: bool = False
    """Run umap-learn's 0.5 layout, on its own neighbour graph, instead of the fast one."""

    def fitted(self, n: int) -> Self:
        return self.model_copy(
            update={
                "n_neighbors": max(2, min(self.n_neighbors or 15, n - 1)),
                "init": self.init or ("spectral" if self.reference else "recursive"),
                "n_epochs": self.n_epochs or (500 if n <= 10_000 else 200 if self.reference else 150),
            }
        )

    def neighbors(self, n: int) -> int:
        return (
            0 if self.reference else min(n, self.n_neighbors or 1) - 1
        )  # umap-learn counts the point itself

    def check(self, n: int, dim: int) -> None:
        _require_at_most("n_neighbors", self.n_neighbors, n - 1, f"{n} rows")


class SammonOptions(MethodOptions):
    """Sammon's mapping."""

    model_config = example(method="sammon", max_iter=500)

    method: Literal["sammon"] = "sammon"
    """The method."""
    init: Literal["pca", "random"] = "pca"
    """The start."""
    max_iter: int = Field(500, ge=1, le=100_000)
    """The most iterations."""
    tol: float = Field(5e-5, ge=0, le=1)
    """Stop once an iteration lowers the stress by less than this share of it, on average over six."""


def _require_at_most(option: str, value: float | None, bound: int, reason: str) -> None:
    if value is not None and value > bound:
        raise InvalidInput(f"{option} is {value:g}, but can be at most {bound} for {reason}.")
