"""UMAP (McInnes, Healy and Melville 2018), by umap-learn, on the neighbour graph that the scores share."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.layout import Layout
from truemap.contract.progress import Progress
from truemap.methods.starts import start
from truemap.methods.umap import UmapOptions
from truemap.space.bulk import centre_of, is_far
from truemap.space.graph import NeighborGraph
from truemap.space.points import Points
from truemap.space.space import Space


def umap(space: Space, options: UmapOptions, progress: Progress) -> Layout:
    from umap import UMAP  # compiles on import, so requests without UMAP must not wait for it

    settings: dict[str, Any] = options.model_dump(
        include={"n_components", "n_neighbors", "min_dist", "init", "n_epochs"}
    )
    # With our graph, the points serve only for the start, and UMAP never recovers from a far one there.
    points = space.points if options.reference else _with_far_points_at_the_centre(space.points)
    if options.init == "pca":
        settings["init"] = start(points, "pca", options.n_components, options.seed)
    if not options.reference:
        # Negative samples come from all points, as in the paper. The new default picks near ones, which cost
        # sentence vectors 0.03 of trustworthiness.
        settings["negative_selection_range"] = 1.0
        graph = space.full_graph(options.n_graph_neighbors(len(space)))
        settings["precomputed_knn"] = _with_selves(graph)
    bar = {"file": _Bar(progress), "bar_format": "{percentage}", "disable": False}
    model = UMAP(compatibility_layout=options.reference, random_state=options.seed, tqdm_kwds=bar, **settings)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about transform() and n_jobs, which we do not use
        return Layout(model.fit_transform(points.float32).astype(np.float64))


def _with_far_points_at_the_centre(points: Points) -> Points:
    far = is_far(points.float32)
    if not far.any():
        return points
    return Points.normalized(np.where(far[:, None], centre_of(points.array), points.array))


def _with_selves(graph: NeighborGraph) -> tuple[Indices, Floats]:
    """umap-learn counts each point as its own first neighbour."""
    n = len(graph.indices)
    indices = np.column_stack([np.arange(n, dtype=np.int32), graph.indices])
    distances = np.column_stack([np.zeros(n), graph.distances / graph.distances.mean()])
    return indices, distances.astype(np.float32)


@dataclass
class _Bar:
    """A file for tqdm to write to, which is umap-learn's only way to report progress."""

    progress: Progress
    stopped: bool = False

    def write(self, text: str) -> None:
        if (percentage := text.strip()) and not self.stopped:
            self.stopped = True  # stays so if the call raises, since tqdm writes once more as it closes
            self.progress("umap", float(percentage) / 100)
            self.stopped = False

    def flush(self) -> None:
        pass
