"""Awkward points and their true neighbours. tests/gpu uses them too, so they import little."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

KINDS = {
    "gaussian": lambda rng, n, dim: rng.standard_normal((n, dim)),
    "many ties": lambda rng, n, dim: rng.integers(0, 3, (n, dim)).astype(float),
    "far clusters": lambda rng, n, dim: rng.standard_normal((n, dim)) + 1e6 * rng.integers(0, 2, (n, 1)),
    "mixed scales": lambda rng, n, dim: rng.standard_normal((n, dim)) * 2.0 ** rng.integers(-4, 5, (n, 1)),
}


def brute_force_order(points):
    """For each point the others by distance, with ties to 30 bits going to the lower index."""
    mantissa, exponent = np.frexp(squareform(pdist(points, "sqeuclidean")))
    distances = np.ldexp(np.floor(mantissa * 2**31 + 0.5), exponent)
    np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, axis=1, kind="stable")[:, :-1]
