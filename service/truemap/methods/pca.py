"""PCA: the orthogonal projection that keeps the most variance."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from truemap.contract.layout import Layout, Run
from truemap.contract.methods import MethodOptions, require_at_most
from truemap.contract.progress import Progress
from truemap.contract.schema import example

if TYPE_CHECKING:
    from truemap.space.space import Space


class PcaOptions(MethodOptions):
    """Principal components."""

    model_config = example(method="pca", n_components=2)

    title = "PCA"
    is_seeded = False
    keeps_units = True

    method: Literal["pca"] = "pca"
    """The method."""
    n_components: int = Field(2, ge=1)
    """The number of components."""

    def require_possible(self, n: int, dim: int) -> None:
        require_at_most("n_components", self.n_components, max(2, min(n, dim)), f"{n} x {dim} vectors")

    def draw(self, space: "Space", runs: Sequence[Run], progress: Progress) -> list[Layout]:
        from truemap.space.principal import principal_axes

        axes = principal_axes(space.points.array, self.n_components, space.distances.scatter)
        spanned = int(axes.basis.any(axis=1).sum())
        note = f"The vectors span only {spanned} of the layout's dimensions, so the other coordinates are 0."
        layout = Layout(
            axes.project(space.points.array),
            details={"explained_variance_ratio": axes.variance_ratio.tolist()},
            arrays={"basis": axes.basis, "mean": axes.mean},
            notes=[note] if spanned < self.n_components else [],
        )
        return [layout]

    def memory_bytes(self, n: int, dim: int) -> float:
        return 60 * n * self.n_components + 24 * min(n, dim) * dim

    def seconds(self, n: int, dim: int) -> float:
        return 0.0  # less than preparing the vectors takes


METHOD = PcaOptions
