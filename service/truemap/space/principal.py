"""Principal axes, exact for PCA layouts, and rough ones for starts and filters."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd

from truemap.contract.arrays import Floats

SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class PrincipalAxes:
    """`basis` is (count, dim). Its rows are orthonormal, or zero where the points span too few dimensions."""

    mean: Floats
    basis: Floats
    variance_ratio: Floats

    def project(self, points: Floats) -> Floats:
        return points @ self.basis.T - self.mean @ self.basis.T


def principal_axes(points: Floats, count: int) -> PrincipalAxes:
    n, dim = points.shape
    basis = np.zeros((count, dim))
    variance_ratio = np.zeros(count)
    if spanned := min(count, n - 1, dim):
        pca = PCA(spanned, svd_solver=_exact_solver(n, dim, spanned), random_state=0).fit(points)
        basis[:spanned] = pca.components_
        variance_ratio[:spanned] = pca.explained_variance_ratio_
    return PrincipalAxes(points.mean(axis=0), basis, variance_ratio)


def _exact_solver(n: int, dim: int, count: int) -> str:
    """The quickest solver that is not approximate; scikit-learn's own choice often is."""
    if dim <= 128 or (n >= 10 * dim and dim <= 2048):
        return "covariance_eigh"
    if count <= 10 < min(n, dim) // 4:
        return "arpack"
    return "covariance_eigh" if n >= dim else "full"


def leading_axes(rows: Floats, count: int, n_iter: int = 2) -> Floats:
    """(count, dim) nearly the principal axes of float32 rows, from a sample of them.

    They are orthonormal, or zero past the number that the sample can span.
    """
    sample = rows[:: max(1, len(rows) // SAMPLED_ROWS)]
    _, _, axes = randomized_svd(
        sample - sample.mean(axis=0), count, n_iter=n_iter, power_iteration_normalizer="LU", random_state=0
    )
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]  # as PCA's
    return np.pad(axes, ((0, count - len(axes)), (0, 0))).astype(np.float32)
