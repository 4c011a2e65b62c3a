import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier

from tests.cases import METHODS, analyse, arrays_with
from truemap.contract.errors import InvalidInput
from truemap.devices.cpu import distances as cpu
from truemap.reports.placement import place

DIGITS, LABELS = load_digits(return_X_y=True)
ORDER = np.random.default_rng(0).permutation(len(DIGITS))
KNOWN, NEW = ORDER[:600], ORDER[600:800]


def numbers(rows):
    return [str(row) for row in range(len(rows))]


@pytest.fixture(scope="module", params=["euclidean", "cosine"])
def drawn(request):
    """The metric, the layouts of the known digits, and a function that places vectors on one."""
    metric = request.param
    arrays = analyse(DIGITS[KNOWN], metric=metric).arrays
    return (
        metric,
        arrays.layouts,
        lambda name, new: place(DIGITS[KNOWN], metric, arrays, name, new, numbers(new)),
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_copy_of_a_known_row_lands_on_it(drawn, method):
    _, arrays, placed = drawn
    found = placed(method, DIGITS[KNOWN[:50]].astype(np.float32))
    assert found.coordinates == arrays[method]["coordinates"][:50].tolist()
    assert found.nearest == found.ids


@pytest.mark.parametrize("method", METHODS)
def test_a_place_does_not_depend_on_the_batch(drawn, method, monkeypatch):
    placed = drawn[2]
    together = placed(method, np.vstack([DIGITS[NEW], DIGITS[NEW] + 1e-3, 1e6 * DIGITS[:1]]))
    monkeypatch.setattr(cpu, "QUERY_BATCH_SIZE", 7)
    for rows in ([3], list(range(40, 10, -1))):
        alone = placed(method, DIGITS[NEW[rows]])
        assert alone.coordinates == [together.coordinates[row] for row in rows]
        assert alone.fit == [together.fit[row] for row in rows]


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_new_digits_land_among_their_kind_and_strangers_fit_badly(drawn, method, rng):
    _, arrays, placed = drawn
    digits, strangers = placed(method, DIGITS[NEW]), placed(method, 16 * rng.random((50, 64)))
    classifier = KNeighborsClassifier().fit(arrays[method]["coordinates"], LABELS[KNOWN])
    assert classifier.score(digits.coordinates, LABELS[NEW]) > 0.94
    assert np.mean(strangers.fit) < 0.5 * np.mean(digits.fit)
    assert min(strangers.novelty) > 1 > np.quantile(digits.novelty, 0.85)


def test_pca_places_as_scikit_learn_does_and_the_measures_are_brute_forces(rng):
    known, new = (rng.standard_normal((n, 8)) * np.arange(8, 0, -1) + 1000 for n in (200, 30))
    arrays = analyse(known, "pca").arrays
    layout = arrays.layout("pca")
    found = place(known, "euclidean", arrays, "pca", new, numbers(new))
    assert np.array(found.coordinates) == pytest.approx(PCA(2, svd_solver="full").fit(known).transform(new))
    true, shown = cdist(new, known), cdist(found.coordinates, layout["coordinates"])
    shared = [
        len({*a} & {*b}) / 10 for a, b in zip(true.argsort()[:, :10], shown.argsort()[:, :10], strict=True)
    ]
    usual = np.quantile(np.sort(cdist(known, known))[:, 1:11].mean(axis=1), 0.95)
    assert found.neighbor_recall == pytest.approx(shared)
    assert found.novelty == pytest.approx(np.sort(true)[:, :10].mean(axis=1) / usual, rel=1e-4)


def test_a_point_between_two_clusters_is_not_drawn_in_the_void(rng):
    known = np.vstack([rng.normal(0, 0.01, (7, 5)), rng.normal(1, 0.01, (30, 5))])
    found = place(
        known, "euclidean", arrays_with(100 * known[:, :2]), "given", np.full((1, 5), 0.48), ["new"]
    )
    assert np.abs(found.coordinates).max() < 3


def test_a_vector_of_another_scale_is_named(rng):
    known = rng.standard_normal((30, 3))
    with pytest.raises(InvalidInput, match="'huge' is too far"):
        place(known, "euclidean", arrays_with(known[:, :2]), "given", np.full((1, 3), 1e100), ["huge"])
