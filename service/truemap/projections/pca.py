"""PCA: the orthogonal projection that keeps the most variance."""

from truemap.contract.methods import MethodOptions
from truemap.contract.progress import Progress
from truemap.projections.layout import Layout
from truemap.space.points import Points
from truemap.space.principal import principal_axes


def pca(points: Points, options: MethodOptions, progress: Progress) -> Layout:
    axes = principal_axes(points.array, options.n_components)
    spanned = int(axes.basis.any(axis=1).sum())
    notes = [f"The vectors span only {spanned} of the layout's dimensions, so the other coordinates are 0."]
    return Layout(
        axes.project(points.array),
        keeps_units=True,
        details={"explained_variance_ratio": axes.variance_ratio.tolist()},
        arrays={"basis": axes.basis, "mean": axes.mean},
        notes=notes if spanned < options.n_components else [],
    )
