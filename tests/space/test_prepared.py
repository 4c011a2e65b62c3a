import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import pdist

from truemap.space.prepared import distinct_rows, prepare


@given(
    arrays(
        float,
        st.tuples(st.integers(1, 30), st.integers(1, 4)),
        elements=st.sampled_from([-2.5, -0.0, 0.0, 1e-300, 1, 3]),
    )
)
def test_distinct_rows_are_numpys(rows):
    first, place = distinct_rows(rows)
    expected, expected_first, expected_place = np.unique(
        rows + 0.0, axis=0, return_index=True, return_inverse=True
    )
    assert np.array_equal(rows[first], expected)
    assert np.array_equal(first, expected_first)
    assert np.array_equal(place, expected_place)


def test_the_space_depends_on_neither_order_nor_type(rng):
    vectors = rng.standard_normal((50, 6)).astype(np.float16)
    plain, other = prepare(vectors, "euclidean"), prepare(rng.permutation(vectors).astype(float), "euclidean")
    assert np.array_equal(plain.points.array, other.points.array)
    assert plain.sha256() == other.sha256() != prepare(2 * vectors, "euclidean").sha256()


@pytest.mark.parametrize("scale", [1e-140, 1.0, 1e140])
def test_cosine_is_the_distance_between_unit_rows(rng, scale):
    vectors = rng.standard_normal((20, 5))
    space = prepare(vectors * scale, "cosine")
    distances = pdist(space.points.array[space.point_of_row]) * space.normalization.unit
    assert 1 - distances**2 / 2 == pytest.approx(1 - pdist(vectors, "cosine"))


def test_only_rounding_noise_is_merged(rng):
    vectors = rng.standard_normal((60, 10))
    noisy = np.vstack([vectors, vectors[0] + 1e-6 * rng.standard_normal((40, 10))])
    assert len(prepare(noisy, "euclidean").points) == 100
    assert len(prepare(noisy, "euclidean").denoised().points) == 60
    with_outlier = np.vstack([vectors, np.full(10, 1e9)])
    assert len(prepare(with_outlier, "euclidean").denoised().points) == 61
    assert len(prepare(vectors + 1e9, "euclidean").denoised().points) == 60
