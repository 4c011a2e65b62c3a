"""UMAP (McInnes, Healy and Melville 2018): keep each point's neighbours, and push all others away.

Its edges pull on a point, and points taken at random push it. All points move at once, by Adam (Kingma and Ba
2015), so a layout does not depend on the number of threads.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.layout import Layout, Run
from truemap.contract.progress import Progress, spans
from truemap.contract.sizes import EXACT_POINTS
from truemap.methods.starts import spectral_start, start
from truemap.methods.umap import UmapOptions
from truemap.methods.umap.affinity import curve_for, memberships
from truemap.space.compiled import parallel_kernel, single
from truemap.space.device import Device, UmapLoss
from truemap.space.points import Points
from truemap.space.space import Space

START_SCALE = 3.0
MAX_START = 10.0
"""A step is at most about the learning rate, so a point that started far out would stay there."""
N_NEGATIVES = 32
LEARNING_RATE = 0.5
LARGE_LEARNING_RATE = 1.0
"""Above `EXACT_POINTS`, where groups have further to go."""
MEAN_DECAY = 0.5
SQUARE_DECAY = 0.9


def umap(space: Space, options: UmapOptions, runs: Sequence[Run], progress: Progress) -> list[Layout]:
    assert options.n_epochs is not None
    if options.by_umap_learn():
        return [_umap_learn(space.points, options, run, watch) for run, watch in spans(runs, progress)]
    neighbors = memberships(space.full_graph(options.n_graph_neighbors(len(space))))
    loss = space.device.umap_loss(neighbors, curve_for(options.min_dist))
    layouts = []
    for run, watch in spans(runs, progress):
        if run.init == "spectral":
            guess = spectral_start(neighbors, options.n_components, run.seed)
        else:
            guess = start(space.points, run, options.n_components)
        guess = np.clip(START_SCALE * guess, -MAX_START, MAX_START)
        layouts.append(Layout(_descend(space.device, loss, guess, options.n_epochs, run.seed, watch)))
    return layouts


def _descend(
    device: Device, loss: UmapLoss, guess: Floats, n_epochs: int, seed: int, progress: Progress
) -> Floats:
    rng = np.random.default_rng(seed)
    shuffled = device.put(rng.permutation(len(guess)).astype(np.int32))
    shifts = device.put(rng.integers(len(guess), size=(n_epochs, N_NEGATIVES), dtype=np.int32))
    shape = guess.T.shape
    places = device.put(guess.T.astype(np.float32).ravel())
    mean = square = 0 * places
    step = device.elementwise(_step)
    first_rate = LEARNING_RATE if len(guess) <= EXACT_POINTS else LARGE_LEARNING_RATE
    for epoch in range(n_epochs):
        progress("umap", epoch / n_epochs)
        unbiasing = (1 - SQUARE_DECAY ** (epoch + 1)) ** 0.5 / (1 - MEAN_DECAY ** (epoch + 1))
        rate = first_rate * (1 - epoch / n_epochs) * unbiasing
        slope = loss.gradient(places.reshape(shape), shuffled, shifts[epoch]).reshape(-1)
        places, mean, square = step(places, slope, mean, square, rate)
    return device.get(places).reshape(shape).T.astype(np.float64)


@parallel_kernel
def _step(
    places: Floats, slope: Floats, mean: Floats, square: Floats, rate: float
) -> tuple[Floats, Floats, Floats]:
    new_mean = MEAN_DECAY * mean + (1 - MEAN_DECAY) * slope
    new_square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * slope * slope
    return single(places - rate * new_mean / (new_square**0.5 + 1e-7)), single(new_mean), single(new_square)


def _umap_learn(points: Points, options: UmapOptions, run: Run, progress: Progress) -> Layout:
    progress("umap", 0.0)
    from umap import UMAP  # compiles on import, so other requests must not wait for it

    settings = options.model_dump(include={"n_components", "n_neighbors", "min_dist", "n_epochs"})
    init = start(points, run, options.n_components) if run.init == "pca" else run.init
    model = UMAP(compatibility_layout=options.reference, init=init, random_state=run.seed, **settings)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about n_jobs, which we do not use
        return Layout(model.fit_transform(points.float32).astype(np.float64))
