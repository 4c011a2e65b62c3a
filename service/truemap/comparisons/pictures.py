"""The two sets, drawn so that their pictures can be laid side by side."""

import numpy as np

from truemap.classes.codes import codes_of
from truemap.comparisons.models import TwoModels
from truemap.comparisons.pairing import Measured
from truemap.comparisons.shift import Pool
from truemap.contract.arrays import Floats, Indices
from truemap.contract.comparison_results import Picture
from truemap.contract.layout import Run
from truemap.contract.progress import Progress, spans
from truemap.devices.cpu import CPU
from truemap.methods.umap import UmapOptions
from truemap.scores.drift import aligned
from truemap.space.points import Points
from truemap.space.space import Space

DRAWN_ROWS = 2500
DIGITS = 3


def pictures_of_models(
    models: TwoModels, sides: tuple[Measured, Measured], worse: list[str], progress: Progress
) -> list[Picture]:
    """The other model's layout starts from the first's, so that only what changed moves."""
    chosen = np.sort(np.random.default_rng(0).permutation(len(models.ids))[:DRAWN_ROWS])
    layouts: list[Floats] = []
    for (side, rows), watch in spans(list(zip(sides, models.rows, strict=True)), progress):
        layouts.append(_drawn(side.points(rows[chosen]), layouts[0] if layouts else None, watch))
    ids = [models.ids[row] for row in chosen]
    labels = [models.labels[row] for row in chosen]
    marks = codes_of(labels, worse).tolist()
    return [
        Picture(ids=ids, labels=labels, coordinates=layout.round(DIGITS).tolist(), marks=marks)
        for layout in (layouts[0], aligned(layouts[1], layouts[0]))
    ]


def pictures_of_shift(pool: Pool, region_of: Indices, progress: Progress) -> list[Picture]:
    """One layout of both, in two halves."""
    layout = _drawn(pool.points, None, progress)
    return [
        Picture(
            ids=[pool.ids[unit] for unit in units],
            labels=[pool.labels[unit] for unit in units],
            coordinates=layout[units].round(DIGITS).tolist(),
            marks=region_of[units].tolist(),
        )
        for units in (np.flatnonzero(~pool.is_other), np.flatnonzero(pool.is_other))
    ]


def _drawn(points: Points, guess: Floats | None, progress: Progress) -> Floats:
    if len(points) <= 3:
        return points.rough_components[:, :2]
    options = UmapOptions().fitted(len(points))
    space = Space.of(points, CPU, all_pairs=True).with_full_graph(options.n_graph_neighbors(len(points)))
    return options.draw(space, [Run(0, options.init, guess)], progress)[0].coordinates
