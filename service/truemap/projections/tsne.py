"""t-SNE (van der Maaten and Hinton 2008): keep each point's neighbours.

It minimises KL(P || Q), where P is a Gaussian affinity between neighbours in the original space, and Q is
proportional to w = 1 / (1 + d^2) between all drawn points.
"""

import numpy as np
from numba import prange
from scipy.sparse import csr_array

from truemap.contract.arrays import Floats, Indices
from truemap.contract.methods import TsneOptions
from truemap.contract.progress import Progress, span
from truemap.projections.layout import Layout, start
from truemap.projections.tsne_affinity import affinities
from truemap.projections.tsne_repulsion import Repulsion
from truemap.space.compiled import kernel, parallel_kernel
from truemap.space.points import Points

EARLY_ITERATIONS = 30
EASING_SHARE = 0.5
"""Easing the exaggeration off, over this share of the run, keeps more neighbours than dropping it at once."""
EARLY_MOMENTUM, MOMENTUM = 0.8, 0.9
LONGEST_STEP = 5.0
ANGLE, REPORTING_ANGLE = 0.9, 0.4
"""Of `Repulsion`: coarse for the steps, and finer for the divergence that is reported."""


def tsne(points: Points, options: TsneOptions, progress: Progress) -> Layout:
    assert options.perplexity is not None and options.max_iter is not None
    if options.reference:
        return _scikit_learn(points, options)
    affinity = affinities(points, options.perplexity, span(progress, 0, 0.2))
    guess = 1e-4 * start(points, options.init, options.n_components, options.seed)
    axes = np.ascontiguousarray(guess.T, dtype=np.float32)
    velocity, gains = np.zeros_like(axes), np.ones_like(axes)
    repulsion = Repulsion(len(points), ANGLE)
    for iteration in range(options.max_iter):
        progress("tsne", 0.2 + 0.8 * iteration / options.max_iter)
        eased = min(1, max(0, iteration - EARLY_ITERATIONS) / (EASING_SHARE * options.max_iter))
        exaggeration = options.early_exaggeration ** (1 - eased)
        rate = len(points) / exaggeration / 4 if options.learning_rate == "auto" else options.learning_rate
        slope = gradient(affinity, axes, repulsion, exaggeration)
        _step(axes, slope, velocity, gains, rate, MOMENTUM if eased else EARLY_MOMENTUM)
    coordinates = axes.T.astype(np.float64)
    details = {"kl_divergence": divergence(affinity, axes, REPORTING_ANGLE)}
    return Layout(coordinates - coordinates.mean(axis=0), details=details)


def gradient(affinity: csr_array, axes: Floats, repulsion: Repulsion, exaggeration: float = 1.0) -> Floats:
    """The gradient of the divergence. Both it and `axes` are (n_components, n)."""
    push, total = repulsion(axes)
    z = axes[2] if len(axes) == 3 else None
    _add_attraction(
        push, total, affinity.indptr, affinity.indices, affinity.data, exaggeration, axes[0], axes[1], z
    )
    return push


def divergence(affinity: csr_array, axes: Floats, angle: float) -> float:
    total = Repulsion(axes.shape[1], angle)(axes)[1]
    return float(
        _row_divergences(affinity.indptr, affinity.indices, affinity.data, axes).sum() + np.log(total)
    )


@parallel_kernel
def _add_attraction(
    push: Floats,
    total: float,
    starts: Indices,
    neighbors: Indices,
    affinity: Floats,
    exaggeration: float,
    x: Floats,
    y: Floats,
    z: Floats | None,
) -> None:
    """Turn `push` into the whole gradient: 4 * (sum of p * w * difference - push / total)."""
    zero, one = x.dtype.type(0), x.dtype.type(1)
    for i in prange(len(x)):
        pull_x = pull_y = pull_z = zero
        others, strengths = neighbors[starts[i] : starts[i + 1]], affinity[starts[i] : starts[i + 1]]
        for edge in range(len(others)):
            j = np.uint32(others[edge])  # unsigned, so that numba need not allow for negative indices
            dx, dy, dz = x[i] - x[j], y[i] - y[j], zero
            if z is not None:
                dz = z[i] - z[j]
            pull = strengths[edge] / (one + dx * dx + dy * dy + dz * dz)
            pull_x += pull * dx
            pull_y += pull * dy
            pull_z += pull * dz
        pulls = (pull_x, pull_y, pull_z)
        for axis in range(len(push)):
            push[axis, i] = 4 * (exaggeration * pulls[axis] - push[axis, i] / total)


@kernel
def _step(axes: Floats, slope: Floats, velocity: Floats, gains: Floats, rate: float, momentum: float) -> None:
    """Momentum, with a gain for each coordinate that grows while its slope keeps its sign (Jacobs 1988)."""
    for axis in range(len(axes)):
        for i in range(axes.shape[1]):
            gain, speed = gains[axis, i], velocity[axis, i]
            gain = gain + 0.2 if speed * slope[axis, i] < 0 else gain * 0.8
            gain = gain if gain > 0.01 else 0.01
            speed = momentum * speed - rate * gain * slope[axis, i]
            speed = (
                LONGEST_STEP if speed > LONGEST_STEP else -LONGEST_STEP if speed < -LONGEST_STEP else speed
            )
            gains[axis, i], velocity[axis, i] = gain, speed
            axes[axis, i] += speed


@parallel_kernel
def _row_divergences(starts: Indices, neighbors: Indices, affinity: Floats, axes: Floats) -> Floats:
    """Each point's sum of p * log(p / w)."""
    totals = np.zeros(axes.shape[1])
    for i in prange(axes.shape[1]):
        for edge in range(starts[i], starts[i + 1]):
            squared = 0.0
            for axis in range(len(axes)):
                squared += (axes[axis, i] - axes[axis, neighbors[edge]]) ** 2
            if affinity[edge] > 0:
                totals[i] += affinity[edge] * np.log(affinity[edge] * (1.0 + squared))
    return totals


def _scikit_learn(points: Points, options: TsneOptions) -> Layout:
    from sklearn.manifold import TSNE

    passed = {"n_components", "perplexity", "init", "max_iter", "early_exaggeration", "learning_rate"}
    model = TSNE(random_state=options.seed, **options.model_dump(include=passed))
    missing_columns = max(0, options.n_components - points.array.shape[1])
    coordinates = model.fit_transform(np.pad(points.array, ((0, 0), (0, missing_columns))))
    return Layout(coordinates.astype(np.float64), details={"kl_divergence": float(model.kl_divergence_)})
