"""t-SNE (van der Maaten and Hinton 2008): keep each point's neighbours.

It minimises KL(P || Q), where P is a Gaussian affinity between neighbours in the original space, and Q is
proportional to w = 1 / (1 + d^2) between all drawn points.
"""

from collections.abc import Sequence

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.layout import Layout, Run
from truemap.contract.progress import Progress, spans
from truemap.methods.starts import start
from truemap.methods.tsne import TsneOptions
from truemap.methods.tsne.affinity import affinities
from truemap.space.compiled import clip, parallel_kernel, single
from truemap.space.device import Device, DeviceArray, TsneLoss
from truemap.space.points import Points
from truemap.space.space import Space

START_SCALE = 1e-4
EARLY_ITERATIONS = 30
EASING_SHARE = 0.5
"""Easing the exaggeration off, over this share of the run, keeps more neighbours than dropping it at once."""
EARLY_MOMENTUM = 0.8
MOMENTUM = 0.9
MAX_STEP = 5.0
MIN_GAIN = 0.01


def tsne(space: Space, options: TsneOptions, runs: Sequence[Run], progress: Progress) -> list[Layout]:
    assert options.perplexity is not None
    if options.reference:
        return [_scikit_learn(space.points, options, run, watch) for run, watch in spans(runs, progress)]
    device = space.device
    graph = space.full_graph(options.n_graph_neighbors(len(space)))
    loss = device.tsne_loss(affinities(graph, options.perplexity), len(runs))
    guesses = [START_SCALE * start(space.points, run, options.n_components).T for run in runs]
    axes = device.put(np.array(guesses, np.float32, order="C"))
    axes = _descend(device, loss, axes, options, progress)
    shown, *others = (each.T - each.mean(axis=1) for each in device.get(axes).astype(np.float64))
    return [Layout(shown, {"kl_divergence": loss.divergence(axes[0])}), *map(Layout, others)]


def _descend(
    device: Device, loss: TsneLoss, axes: DeviceArray, options: TsneOptions, progress: Progress
) -> DeviceArray:
    assert options.max_iter is not None
    shape = axes.shape
    places = axes.reshape(-1)
    velocity = 0 * places
    gains = 1 + velocity
    step = device.elementwise(_step)
    for iteration in range(options.max_iter):
        progress("tsne", iteration / options.max_iter)
        eased = min(1, max(0, iteration - EARLY_ITERATIONS) / (EASING_SHARE * options.max_iter))
        exaggeration = options.early_exaggeration ** (1 - eased)
        rate = shape[-1] / exaggeration / 4 if options.learning_rate == "auto" else options.learning_rate
        momentum = MOMENTUM if eased else EARLY_MOMENTUM
        slope = loss.gradient(places.reshape(shape), exaggeration).reshape(-1)
        places, velocity, gains = step(places, slope, velocity, gains, rate, momentum)
    return places.reshape(shape)


@parallel_kernel
def _step(
    places: Floats, slope: Floats, velocity: Floats, gains: Floats, rate: float, momentum: float
) -> tuple[Floats, Floats, Floats]:
    """Momentum, with a gain for each coordinate that grows while its slope keeps its sign (Jacobs 1988)."""
    shrunk = 0.8 * gains
    grown = gains + 0.2
    keeps_sign = velocity * slope < 0
    new_gains = clip(shrunk + keeps_sign * (grown - shrunk), MIN_GAIN, np.inf)
    new_velocity = clip(momentum * velocity - rate * new_gains * slope, -MAX_STEP, MAX_STEP)
    return single(places + new_velocity), single(new_velocity), single(new_gains)


def _scikit_learn(points: Points, options: TsneOptions, run: Run, progress: Progress) -> Layout:
    from sklearn.manifold import TSNE

    progress("tsne", 0.0)
    passed = {"n_components", "perplexity", "max_iter", "early_exaggeration", "learning_rate"}
    model = TSNE(init=run.init, random_state=run.seed, **options.model_dump(include=passed))
    missing_columns = max(0, options.n_components - points.array.shape[1])
    coordinates = model.fit_transform(np.pad(points.array, ((0, 0), (0, missing_columns))))
    return Layout(coordinates.astype(np.float64), details={"kl_divergence": float(model.kl_divergence_)})
