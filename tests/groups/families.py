"""Sets whose number of groups is known by construction. Each maker takes a generator and a number of rows.

The thresholds in `truemap.groups` were chosen on the families that are marked `tuned`, and on no others.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from sklearn import datasets

DEFAULT = [{"method": method, "name": method} for method in ("pca", "sammon", "tsne", "umap")]
SHATTERING = [
    {"method": "tsne", "name": "tsne, shattering", "perplexity": 4},
    {"method": "umap", "name": "umap, shattering", "n_neighbors": 5, "min_dist": 0},
]


class Family(NamedTuple):
    make: Callable
    n_groups: int
    tuned: bool = False


def _seed(rng):
    return int(rng.integers(2**31))


def gaussian(dim, rng, n):
    return rng.standard_normal((n, dim))


def box(dim, rng, n):
    return rng.random((n, dim))


def heavy_tails(dim, rng, n):
    """Student's t with three degrees of freedom."""
    return gaussian(dim, rng, n) / np.sqrt(rng.chisquare(3, (n, 1)) / 3)


def line(rng, n):
    return rng.random((n, 1)) * [3, 2, 1] + 1e-3 * gaussian(3, rng, n)


def spiral(rng, n):
    angle = np.sqrt(rng.uniform(3**2, 14**2, n))
    return angle[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + 0.3 * gaussian(2, rng, n)


def sphere(dim, rng, n):
    rows = gaussian(dim, rng, n)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@cache
def _real_spreads():
    from tests.benchmarks.data import study

    vectors = study()
    spreads = np.linalg.svd(vectors - vectors.mean(axis=0), compute_uv=False)
    return np.pad(spreads / spreads[0], (0, 768 - len(spreads)))


def like_embeddings(rng, n):
    """A Gaussian with the covariance of real DINOv2 vectors. Its widest standard deviation is 1."""
    return gaussian(768, rng, n) * _real_spreads()


def planted(shares, apart, noise, rng, n):
    """Groups of unequal sizes, whose nearest centres are `apart` of the noise's widest deviations apart."""
    rows = noise(rng, n)
    centres = rng.standard_normal((len(shares), rows.shape[1]))
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    centres *= apart / distances[distances > 0].min()
    return rows + centres[_members(shares, n)]


def _members(shares, n):
    return np.searchsorted(np.cumsum(shares) / np.sum(shares), (np.arange(n) + 0.5) / n)


def unequal_spreads(rng, n):
    members = _members([5, 3, 2], n)
    centres = np.array([[0, 0, 0, 0, 0], [6, 0, 0, 0, 0], [0, 6, 0, 0, 0]])
    return centres[members] + np.array([1, 0.2, 0.5])[members, None] * gaussian(5, rng, n)


def cigars(rng, n):
    """Long, parallel and side by side."""
    return gaussian(3, rng, n) * [8, 1, 1] + np.outer(_members([3, 2, 1], n), [0, 7, 0])


def linked_rings(rng, n):
    angle = rng.uniform(0, 2 * np.pi, n)
    first = np.column_stack([np.cos(angle), np.sin(angle), np.zeros(n)])
    second = first[:, [0, 2, 1]] + [1, 0, 0]
    return np.where(_members([3, 2], n)[:, None], second, first) + 0.08 * gaussian(3, rng, n)


def in_noise(dim, sd, make, rng, n):
    """A shape of a few dimensions among many, with noise in all."""
    rows = make(rng, n)
    return np.pad(rows, ((0, 0), (0, dim - rows.shape[1]))) + sd * gaussian(dim, rng, n)


def swiss_roll(rng, n):
    return datasets.make_swiss_roll(n, noise=0.05, random_state=_seed(rng))[0]


def moons(noise, rng, n):
    return datasets.make_moons(n, noise=noise, random_state=_seed(rng))[0]


def rings(rng, n):
    return datasets.make_circles(n, noise=0.05, factor=0.5, random_state=_seed(rng))[0]


def _blobs(shares, apart, dim):
    return partial(planted, shares, apart, partial(gaussian, dim))


FAMILIES = {
    "Gaussian, 2-D": Family(partial(gaussian, 2), 1, tuned=True),
    "Gaussian, 5-D": Family(partial(gaussian, 5), 1, tuned=True),
    "Gaussian, 50-D": Family(partial(gaussian, 50), 1, tuned=True),
    "Box, 2-D": Family(partial(box, 2), 1, tuned=True),
    "Heavy tails, 10-D": Family(partial(heavy_tails, 10), 1, tuned=True),
    "Line": Family(line, 1, tuned=True),
    "Swiss roll": Family(swiss_roll, 1, tuned=True),
    "4 blobs, 6 sd, 2-D": Family(_blobs([8, 4, 2, 1], 6, 2), 4, tuned=True),
    "4 blobs, 6 sd, 10-D": Family(_blobs([8, 4, 2, 1], 6, 10), 4, tuned=True),
    "3 blobs, 8 sd, 100-D": Family(_blobs([5, 3, 1], 8, 100), 3, tuned=True),
    "Moons": Family(partial(moons, 0.07), 2, tuned=True),
    "Gaussian, 768-D": Family(partial(gaussian, 768), 1),
    "Gaussian like embeddings, 768-D": Family(like_embeddings, 1),
    "Box, 10-D": Family(partial(box, 10), 1),
    "Heavy tails, 2-D": Family(partial(heavy_tails, 2), 1),
    "Heavy tails, 100-D": Family(partial(heavy_tails, 100), 1),
    "Log-normal, 5-D": Family(lambda rng, n: rng.lognormal(size=(n, 5)), 1),
    "Exponential, 30-D": Family(lambda rng, n: rng.exponential(size=(n, 30)), 1),
    "S-curve": Family(lambda rng, n: datasets.make_s_curve(n, noise=0.05, random_state=_seed(rng))[0], 1),
    "Spiral": Family(spiral, 1),
    "Circle": Family(partial(in_noise, 2, 0.03, partial(sphere, 2)), 1),
    "Sphere, 4-D": Family(partial(sphere, 4), 1),
    "Swiss roll in noise, 50-D": Family(partial(in_noise, 50, 0.3, swiss_roll), 1),
    "2 blobs, 6 sd, 5-D": Family(_blobs([9, 1], 6, 5), 2),
    "5 blobs, 6 sd, 30-D": Family(_blobs([6, 4, 3, 2, 1], 6, 30), 5),
    "10 blobs, 8 sd, 20-D": Family(_blobs([3, 3, 2, 2, 2, 2, 1, 1, 1, 1], 8, 20), 10),
    "4 blobs like embeddings, 6 sd, 768-D": Family(partial(planted, [8, 4, 2, 1], 6, like_embeddings), 4),
    "3 blobs, 15 sd, 768-D": Family(_blobs([5, 3, 1], 15, 768), 3),
    "3 blobs of unequal spreads, 6 sd, 5-D": Family(unequal_spreads, 3),
    "3 cigars, 7 sd, 3-D": Family(cigars, 3),
    "Rings": Family(rings, 2),
    "Linked rings": Family(linked_rings, 2),
    "Moons in noise, 20-D": Family(partial(in_noise, 20, 0.04, partial(moons, 0.03)), 2),
}
