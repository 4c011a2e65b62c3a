"""Principal axes, for PCA layouts and for the other methods' starts."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from truemap.contract.arrays import Floats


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
    basis, variance_ratio = np.zeros((count, dim)), np.zeros(count)
    if spanned := min(count, n - 1, dim):
        pca = PCA(spanned, svd_solver=_exact_solver(n, dim, spanned), random_state=0).fit(points)
        basis[:spanned], variance_ratio[:spanned] = pca.components_, pca.explained_variance_ratio_
    return PrincipalAxes(points.mean(axis=0), basis, variance_ratio)


def _exact_solver(n: int, dim: int, count: int) -> str:
    """The quickest solver that is not approximate; scikit-learn's own choice often is."""
    if dim <= 128 or (n >= 10 * dim and dim <= 2048):
        return "covariance_eigh"
    if count <= 10 < min(n, dim) // 4:
        return "arpack"
    return "covariance_eigh" if n >= dim else "full"
