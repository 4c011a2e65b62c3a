"""Principal axes, exact for PCA layouts, and rough ones for starts and filters."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr
from sklearn.decomposition import PCA

from truemap.contract.arrays import Floats

SAMPLED_ROWS = 2000
SPARE_AXES = 9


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


def leading_axes(rows: Floats, count: int, rounds: int = 3) -> Floats:
    """(count, dim) nearly the principal axes of float32 rows, by subspace iteration on a sample of them.

    They are orthonormal, or zero past `dim`.
    """
    sample = rows[:: max(1, len(rows) // SAMPLED_ROWS)]
    sample = sample - sample.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((rows.shape[1], count + SPARE_AXES), dtype=np.float32)
    for _ in range(rounds):
        axes = qr(sample.T @ (sample @ axes), mode="economic", check_finite=False)[0]
    projected = (sample @ axes).astype(np.float64)
    leading = (axes @ np.linalg.eigh(projected.T @ projected)[1][:, ::-1][:, :count]).T
    leading *= np.sign(leading[np.arange(len(leading)), np.abs(leading).argmax(axis=1)])[:, None]  # as PCA's
    return np.pad(leading, ((0, count - len(leading)), (0, 0))).astype(np.float32)
