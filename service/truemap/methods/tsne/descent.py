"""t-SNE (van der Maaten and Hinton 2008): keep each point's neighbours.

It minimises KL(P || Q), where P is a Gaussian affinity between neighbours in the original space, and Q is
proportional to w = 1 / (1 + d^2) between all drawn points.
"""

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.layout import Layout
from truemap.contract.progress import Progress
from truemap.methods.starts import start
from truemap.methods.tsne import TsneOptions
from truemap.methods.tsne.affinity import affinities
from truemap.space.compiled import kernel
from truemap.space.points import Points
from truemap.space.space import Space

START_SCALE = 1e-4
EARLY_ITERATIONS = 30
EASING_SHARE = 0.5
"""Easing the exaggeration off, over this share of the run, keeps more neighbours than dropping it at once."""
EARLY_MOMENTUM = 0.8
MOMENTUM = 0.9
MAX_STEP = 5.0


def tsne(space: Space, options: TsneOptions, progress: Progress) -> Layout:
    assert options.perplexity is not None and options.max_iter is not None
    if options.reference:
        return _scikit_learn(space.points, options)
    n = len(space)
    loss = space.device.tsne_loss(
        affinities(space.full_graph(options.n_graph_neighbors(n)), options.perplexity)
    )
    guess = START_SCALE * start(space.points, options.init, options.n_components, options.seed)
    axes = np.ascontiguousarray(guess.T, dtype=np.float32)
    velocity = np.zeros_like(axes)
    gains = np.ones_like(axes)
    for iteration in range(options.max_iter):
        progress("tsne", iteration / options.max_iter)
        eased = min(1, max(0, iteration - EARLY_ITERATIONS) / (EASING_SHARE * options.max_iter))
        exaggeration = options.early_exaggeration ** (1 - eased)
        rate = n / exaggeration / 4 if options.learning_rate == "auto" else options.learning_rate
        momentum = MOMENTUM if eased else EARLY_MOMENTUM
        _step(axes, loss.gradient(axes, exaggeration), velocity, gains, rate, momentum)
    coordinates = axes.T.astype(np.float64)
    return Layout(coordinates - coordinates.mean(axis=0), details={"kl_divergence": loss.divergence(axes)})


@kernel
def _step(axes: Floats, slope: Floats, velocity: Floats, gains: Floats, rate: float, momentum: float) -> None:
    """Momentum, with a gain for each coordinate that grows while its slope keeps its sign (Jacobs 1988)."""
    for axis in range(len(axes)):
        for i in range(axes.shape[1]):
            gain = gains[axis, i]
            speed = velocity[axis, i]
            gain = gain + 0.2 if speed * slope[axis, i] < 0 else gain * 0.8
            gain = gain if gain > 0.01 else 0.01
            speed = momentum * speed - rate * gain * slope[axis, i]
            speed = MAX_STEP if speed > MAX_STEP else -MAX_STEP if speed < -MAX_STEP else speed
            gains[axis, i] = gain
            velocity[axis, i] = speed
            axes[axis, i] += speed


def _scikit_learn(points: Points, options: TsneOptions) -> Layout:
    from sklearn.manifold import TSNE

    passed = {"n_components", "perplexity", "init", "max_iter", "early_exaggeration", "learning_rate"}
    model = TSNE(random_state=options.seed, **options.model_dump(include=passed))
    missing_columns = max(0, options.n_components - points.array.shape[1])
    coordinates = model.fit_transform(np.pad(points.array, ((0, 0), (0, missing_columns))))
    return Layout(coordinates.astype(np.float64), details={"kl_divergence": float(model.kl_divergence_)})
