"""PCA, t-SNE, UMAP and Sammon, behind one signature."""

from collections.abc import Callable
from typing import Any

from truemap.contract.methods import MethodOptions
from truemap.contract.progress import Progress
from truemap.projections import pca, sammon, tsne, umap
from truemap.projections.layout import Layout
from truemap.space.points import Points

METHODS: dict[str, Callable[[Points, Any, Progress], Layout]] = {
    "pca": pca.pca,
    "tsne": tsne.tsne,
    "umap": umap.umap,
    "sammon": sammon.sammon,
}


def project(points: Points, options: MethodOptions, progress: Progress) -> Layout:
    """Lay out distinct points, with options that have been fitted to their number."""
    progress(options.method, 0.0)
    if options.method != "pca" and len(points) <= options.n_components + 1:
        note = f"So few distinct vectors ({len(points)}) fit the layout exactly, and are drawn as they are."
        return Layout(pca.pca(points, options, progress).coordinates, keeps_units=True, notes=[note])
    return METHODS[options.method](points, options, progress)
