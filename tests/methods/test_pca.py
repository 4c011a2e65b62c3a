import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.preprocessing import StandardScaler

from tests.cases import layouts


def test_the_lectures_digits():
    rows = np.random.default_rng(3151).choice(1797, 1000, replace=False)
    [pca] = layouts(StandardScaler().fit_transform(load_digits().data[rows]), "pca")
    assert pca.explained_variance_ratio == pytest.approx([0.122386, 0.096081], abs=1e-6)


@pytest.mark.parametrize(("n", "dim", "count"), [(80, 10, 5), (100, 300, 2), (100, 300, 40), (400, 200, 64)])
def test_every_solver_gives_the_singular_vectors(rng, n, dim, count):
    vectors = 7 * rng.standard_normal((n, dim)) + 3
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    [pca] = layouts(vectors, {"method": "pca", "n_components": count})
    assert np.abs(pca.coordinates) == pytest.approx(np.abs(left * values)[:, :count], abs=1e-6)
