"""The starts that the iterative methods share. The first axis of each has a standard deviation of about 1."""

import warnings

import numpy as np

from truemap.contract.arrays import Floats
from truemap.contract.layout import Run
from truemap.space.device import WeightedNeighbors
from truemap.space.points import Points

JITTER = 1e-3


def start(points: Points, run: Run, n_components: int) -> Floats:
    """From the run's guess, at random, or from the principal components."""
    if run.guess is not None:
        return _jittered(run.guess - run.guess.mean(axis=0), run.seed)
    if run.init == "random":
        return np.random.default_rng(run.seed).standard_normal((len(points), n_components))
    return _jittered(points.rough_components[:, :n_components], run.seed)


def spectral_start(neighbors: WeightedNeighbors, n_components: int, seed: int) -> Floats:
    """Laplacian eigenmaps of the graph."""
    from sklearn.manifold import spectral_embedding

    directed = neighbors.matrix()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a start may be rough, and its graph in several parts
        components = spectral_embedding(
            (directed + directed.T).astype(np.float64),
            n_components=n_components,
            eigen_solver="lobpcg",
            eigen_tol=1e-4,
            random_state=seed,
        )
    return _jittered(components, seed)


def _jittered(components: Floats, seed: int) -> Floats:
    """The slight seeded jitter parts points that lie on top of each other."""
    noise = np.random.default_rng(seed).standard_normal(components.shape)
    return components / (components[:, 0].std() or 1.0) + JITTER * noise
