"""Principal axes, exact for PCA layouts, and rough ones for starts and filters.

scikit-learn takes a second to import, and a page seldom needs it, so it is imported where it is used.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from truemap.contract.arrays import Floats
from truemap.space.products import product

SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class PrincipalAxes:
    """`basis` is (count, dim). Its rows are orthonormal, or zero where the points span too few dimensions."""

    mean: Floats
    basis: Floats
    variance_ratio: Floats

    def project(self, points: Floats) -> Floats:
        return product(points.astype(np.float64, copy=False), self.basis) - self.mean @ self.basis.T


def principal_axes(points: Floats, count: int, scatter: Callable[[], Floats] | None = None) -> PrincipalAxes:
    """`scatter` gives `points.T @ points`, where a device can do that sooner."""
    n, dim = points.shape
    mean = points.mean(axis=0)
    basis = np.zeros((count, dim))
    variance_ratio = np.zeros(count)
    if spanned := min(count, n - 1, dim):
        if solver := _solver_without_covariance(n, dim, spanned):
            from sklearn.decomposition import PCA

            pca = PCA(spanned, svd_solver=solver, random_state=0).fit(points)
            basis[:spanned] = pca.components_
            variance_ratio[:spanned] = pca.explained_variance_ratio_
        else:
            centred = (scatter() if scatter else points.T @ points) - n * np.outer(mean, mean)
            values, vectors = np.linalg.eigh(centred)  # asked for only a few, LAPACK fails where they tie
            basis[:spanned] = _with_fixed_signs(vectors.T[::-1][:spanned])
            variance_ratio[:spanned] = np.maximum(values[::-1][:spanned], 0) / np.trace(centred)
    return PrincipalAxes(mean, basis, variance_ratio)


def _solver_without_covariance(n: int, dim: int, count: int) -> str | None:
    """One of scikit-learn's exact solvers, where that is quicker. Its own choice is often approximate."""
    if dim <= 128 or (n >= 10 * dim and dim <= 2048):
        return None
    if count <= 10 < min(n, dim) // 4:
        return "arpack"
    return None if n >= dim else "full"


def _with_fixed_signs(axes: Floats) -> Floats:
    """As scikit-learn has them: each axis's largest entry is positive."""
    return axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]


def leading_axes(rows: Floats, count: int, n_iter: int = 2) -> Floats:
    """(count, dim) nearly the principal axes of float32 rows, from a sample of them.

    They are orthonormal, or zero past the number that the sample can span.
    """
    from sklearn.utils.extmath import randomized_svd

    sample = rows[:: max(1, len(rows) // SAMPLED_ROWS)]
    _, _, axes = randomized_svd(
        sample - sample.mean(axis=0), count, n_iter=n_iter, power_iteration_normalizer="LU", random_state=0
    )
    return np.pad(_with_fixed_signs(axes), ((0, count - len(axes)), (0, 0))).astype(np.float32)
