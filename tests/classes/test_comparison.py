import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from tests.cases import analyse, layouts
from truemap.classes import separability
from truemap.scores import neighborhoods

CORNERS = 12.0 * np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, 0], [2, 1]])


def around(rng, centres, sizes, dim=2):
    """A Gaussian class at each centre, and the labels a, b, c, ..."""
    codes = np.repeat(np.arange(len(sizes)), sizes)
    places = np.pad(centres, ((0, 0), (0, dim - centres.shape[1])))[codes]
    return places + rng.standard_normal(places.shape), np.array(list("abcdefgh"))[codes]


def named(pairs):
    return [pair.a + pair.b for pair in pairs]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sizes", [[25] * 6, [400, 40, 90, 30, 200, 60]])
def test_exactly_the_merged_pair_is_named(seed, sizes):
    vectors, labels = around(np.random.default_rng(seed), CORNERS, sizes, dim=20)
    layout = vectors[:, :2] + np.outer(labels == "e", CORNERS[1] - CORNERS[4])
    [drawn] = layouts(vectors, layout, labels=labels)
    assert (named(drawn.classes.merged), drawn.classes.parted) == (["be"], [])
    verdict = drawn.verdicts["class_separation"]
    assert verdict.answer != "yes" and "apart in the data ('b' and 'e')" in verdict.reason


def test_it_is_named_too_where_rows_are_sampled(rng, monkeypatch):
    for module in (neighborhoods, separability):
        monkeypatch.setattr(module, "EXACT_POINTS", 600)
    monkeypatch.setattr(neighborhoods, "SAMPLED_POINTS", 300)
    vectors, labels = around(rng, CORNERS, [200] * 6, dim=20)
    [drawn] = layouts(
        vectors, vectors[:, :2] + np.outer(labels == "e", CORNERS[1] - CORNERS[4]), labels=labels
    )
    assert (drawn.scores.exact, named(drawn.classes.merged)) == (False, ["be"])


def test_exactly_the_pair_that_is_parted_without_cause_is_named(rng):
    vectors, labels = around(rng, CORNERS[[0, 1, 2, 2]], [50] * 4, dim=10)
    [drawn] = layouts(vectors, vectors[:, :2] + np.outer(labels == "d", [12, 0]), labels=labels)
    assert (drawn.classes.merged, named(drawn.classes.parted)) == ([], ["cd"])


def test_a_gap_that_noise_hides_from_neighbours_is_not_called_causeless(rng):
    vectors, labels = around(rng, np.array([[0.0], [5.0]]), [200, 200], dim=1000)
    report, _ = analyse(vectors, vectors[:, :2], labels=labels)
    assert report.classes.accuracy < 0.8 < 0.95 < report.projections[0].classes.accuracy
    assert report.projections[0].classes.parted == []


def test_separability_and_accuracy_are_those_of_classifiers_that_leave_one_out(rng):
    vectors, labels = around(rng, CORNERS[:3] / 6, [30, 20, 41], dim=4)
    classes = analyse(vectors, "pca", labels=labels)[0].classes
    expected = cross_val_score(KNeighborsClassifier(1), vectors, labels, cv=LeaveOneOut()).mean()
    assert classes.accuracy == pytest.approx(expected)

    def to_nearest(row, others):
        return np.log(cdist(vectors[[row]], others).min())

    def to_centroid(row, others):
        return np.square(vectors[row] - others.mean(axis=0)).sum()

    for a, b in ((0, 1), (0, 2), (1, 2)):
        rows, areas = np.flatnonzero(np.isin(labels, ["abc"[a], "abc"[b]])), []
        for cost in (to_nearest, to_centroid):
            costs = [
                [cost(row, vectors[(labels == "abc"[c]) & (np.arange(91) != row)]) for c in (a, b)]
                for row in rows
            ]
            areas.append(roc_auc_score(labels[rows] == "abc"[a], np.diff(costs).ravel()))
        assert classes.pairs.separability[a][b] == pytest.approx(max(areas), abs=1e-3)


def test_rare_classes_that_are_scattered_or_swallowed_are_named(rng):
    vectors, labels = around(rng, CORNERS, [150, 150, 150, 8, 8, 8], dim=10)
    layout = vectors[:, :2] + np.outer(labels == "d", CORNERS[1] - CORNERS[3])
    layout[labels == "e"] += CORNERS[np.arange(8) % 3] - CORNERS[4]
    faithful, drawn = layouts(vectors, vectors[:, :2], layout, labels=labels)
    assert faithful.classes.rare == []
    assert [(each.label, each.rows, each.fate) for each in drawn.classes.rare] == [
        ("d", 8, "swallowed"),
        ("e", 8, "scattered"),
    ]
    assert drawn.classes.rare[0].among == "b"


@pytest.mark.parametrize(
    "labels",
    [
        ["one"] * 40,
        list(map(str, range(40))),
        ["a"] + [None] * 39,
        ["a", "b", None, None] * 10,
        ["a"] * 39 + ["b"],
    ],
)
def test_labels_that_make_poor_classes_give_no_false_alarm(rng, labels):
    vectors = rng.standard_normal((40, 2))
    [drawn] = layouts(vectors, vectors, labels=labels)
    assert (drawn.classes.merged, drawn.classes.parted, drawn.classes.rare) == ([], [], [])
    others = [verdict for use, verdict in drawn.verdicts.items() if use != "class_separation"]
    assert {verdict.answer for verdict in others} == {"yes"}
    if verdict := drawn.verdicts.get("class_separation"):
        assert verdict.answer == "yes" or "fewer than two labels have" in verdict.reason
