import numpy as np
import pytest
from scipy.stats import skew
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

from tests.cases import analyse, blobs, checked
from tests.diagnoses.cases import data_of, f1, flipped, suspects

DIGITS = load_digits()


def with_column(vectors, change):
    vectors = vectors.copy()
    vectors[:, 2] = change(vectors[:, 2])
    return vectors


HEALTHY = blobs(200, dim=32, classes=6)[0]
FAULTS = {
    "collapsed": HEALTHY[:, :2] @ HEALTHY[:2] + 0.01 * HEALTHY,
    "dominant_column": with_column(HEALTHY, lambda column: 300 * column),
    "offset": with_column(HEALTHY, lambda column: column + 400),
    "norms": HEALTHY * np.geomspace(1, 10, 200)[:, None],
}


@pytest.mark.parametrize("code", FAULTS)
def test_a_report_and_a_check_name_each_fault_and_no_other(code):
    data = data_of(FAULTS[code])
    assert [warning.code for warning in data.health.warnings] == [code]
    assert data.summary[0] == data.health.warnings[0].message
    assert checked(FAULTS[code][::-1], min_similarity=0.9999)[0].warnings == data.health.warnings


def test_the_cosine_is_not_told_to_use_the_cosine():
    assert not data_of(FAULTS["norms"], metric="cosine").health.warnings


def test_sound_vectors_get_no_warning(rng, banking):
    far_row = HEALTHY.copy()
    far_row[0, 3] = 1e6
    few_rows = [rng.standard_normal((n, 768)) for n in (3, 12, 40)]
    for vectors in (HEALTHY, far_row, *few_rows, DIGITS.data, banking["minilm"][:600], banking["e5"][:600]):
        assert not data_of(vectors).health.warnings


@pytest.mark.parametrize(("n", "rank"), [(400, 2), (400, 30), (60, 200)])
def test_the_effective_rank_is_the_true_one_even_with_few_rows(rng, n, rank):
    vectors = rng.standard_normal((n, rank)) @ np.linalg.qr(rng.standard_normal((300, rank)))[0].T
    assert data_of(vectors).health.effective_rank == pytest.approx(rank, rel=0.15)


def test_the_cosines_and_the_hubness_are_those_of_brute_force(rng):
    vectors = rng.standard_normal((150, 20)) + 0.5
    health = data_of(vectors).health
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = NearestNeighbors(n_neighbors=10).fit(vectors).kneighbors()[1]
    assert health.random_similarity.median == pytest.approx(
        np.median((units @ units.T)[np.triu_indices(150, 1)])
    )
    assert health.neighbor_similarity.median == pytest.approx(
        np.median((units * units[nearest[:, 0]]).sum(1))
    )
    assert health.hubness == pytest.approx(skew(np.bincount(nearest.ravel(), minlength=150)))


@pytest.mark.parametrize("spread", [1, 0.01], ids=["scattered", "in a clump"])
def test_ten_planted_rows_are_the_first_ten_outliers(rng, spread):
    planted = 8 + 8 * spread * rng.uniform(-1, 1, (10, 64))
    data = data_of(np.vstack([planted, DIGITS.data[:1000]]))
    assert {int(each.id) for each in data.outliers[:10]} == set(range(10))
    assert data.n_outliers <= 12


def test_a_row_between_two_tight_groups_is_an_outlier(rng):
    vectors = rng.standard_normal((400, 5)) + 100 * (np.arange(400) % 2)[:, None]
    vectors[7] = 50
    assert [each.id for each in data_of(vectors).outliers] == ["7"]


@pytest.mark.parametrize("dim", [2, 5, 20, 384])
def test_a_gaussian_has_almost_no_outliers(rng, dim):
    assert data_of(rng.standard_normal((1000, dim))).n_outliers <= 2


def test_flipped_labels_are_found_and_clean_ones_are_left_alone(rng):
    labels, is_flipped = flipped(DIGITS.target, rng)
    data = data_of(DIGITS.data, labels)
    assert f1(suspects(data), is_flipped) > 0.9
    assert (
        np.mean([int(each.suggested) == DIGITS.target[int(each.id)] for each in data.suspect_labels]) > 0.95
    )
    assert data_of(DIGITS.data, DIGITS.target).n_suspect_labels < 0.003 * len(labels)


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.95, 0.05], [0.1] * 10])
def test_labels_that_mean_nothing_have_no_suspects(rng, shares):
    data = data_of(rng.standard_normal((800, 4)), rng.choice(len(shares), 800, p=shares))
    assert not data.suspect_labels
    assert "say little about the labels" in data.summary[-1]


def test_accuracy_and_confusions_worked_by_hand():
    # Pairs on a line: (a, a), (a, b), (b, b), and a far row with no label.
    vectors = np.array([[0.0, 1, 10, 11, 20, 21, 11.5]]).T
    data = data_of(vectors, ["a", "a", "a", "b", "b", "b", None])
    assert data.accuracy.value == pytest.approx(4 / 6)
    assert [(each.label, each.rows, round(each.value, 2)) for each in data.by_class] == [
        ("a", 3, 0.67),
        ("b", 3, 0.67),
    ]
    assert [(each.a, each.b, each.rows) for each in data.confused] == [("a", "b", 2)]


def test_the_accuracy_is_that_of_the_classes_and_the_export_has_the_scores(rng):
    rows = rng.integers(0, 200, 300)  # with copies, some of them under two labels
    labels, _ = flipped(DIGITS.target[rows], rng)
    report, arrays = analyse(DIGITS.data[rows], "pca", labels=labels)
    assert report.data.accuracy.value == pytest.approx(report.classes.accuracy)
    scores = arrays.from_bytes(arrays.to_bytes()).point_scores("pca")
    first = report.data.suspect_labels[0]
    assert scores["label_doubt"][int(first.id)] == first.score
    assert np.median(scores["outlier_score"]) == pytest.approx(1, abs=0.05)


def test_one_vector_many_times_has_collapsed():
    data = data_of(np.ones((20, 16)), ["a", "b"] * 10)
    assert [warning.code for warning in data.health.warnings] == ["collapsed"]
