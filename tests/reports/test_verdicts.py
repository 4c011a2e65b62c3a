from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.cases import METHODS, analyse, blobs, grid, layouts
from truemap.contract.verdicts import BARS
from truemap.reports.verdicts import Findings, best_for_each_use, judge


def answers(layout):
    return {use: verdict.answer for use, verdict in layout.verdicts.items()}


@pytest.mark.parametrize("n", [24, 300])
@pytest.mark.parametrize("shuffled_labels", [False, True])
def test_the_vectors_get_yes_and_noise_gets_no(rng, n, shuffled_labels):
    vectors, labels = blobs(n)
    labels = rng.permutation(labels) if shuffled_labels else labels
    report, _ = analyse(vectors, rng.standard_normal((n, 2)), 5 * vectors + 1, labels=labels)
    noise, same = report.projections
    assert answers(noise) == dict.fromkeys(BARS, "no")
    assert answers(same) == dict.fromkeys(BARS, "yes")
    assert report.best == dict.fromkeys(BARS, same.name)
    assert same.worst == []


def test_no_method_is_fit_for_anything_on_vectors_of_noise(rng):
    for layout in layouts(rng.standard_normal((400, 50)), labels=rng.integers(4, size=400)):
        assert set(answers(layout).values()) == {"no"}


def test_ties_do_not_cost_a_perfect_layout_its_verdicts():
    assert set(answers(layouts(grid(), grid())[0]).values()) == {"yes"}


def test_a_layout_on_one_point_gets_no_with_the_cause():
    vectors, labels = blobs(60)
    [layout] = layouts(vectors, np.zeros((60, 2)), labels=labels)
    assert answers(layout) == dict.fromkeys(BARS, "no")
    assert all("undefined" in verdict.reason for verdict in layout.verdicts.values())


def test_neither_the_methods_name_nor_the_asked_sizes_play_a_part():
    vectors, labels = blobs()
    [drawn] = layouts(vectors, "tsne", labels=labels)
    [supplied] = layouts(vectors, np.array(drawn.coordinates), labels=labels, k=3)
    assert supplied.verdicts == drawn.verdicts
    assert list(supplied.scores.trustworthiness) == [3]


def test_clear_clusters_are_fit_for_triage_though_their_insides_are_shuffled():
    [layout] = layouts(blobs(300, dim=50, classes=2)[0], "pca")
    assert layout.scores.trustworthiness[10] < 0.9
    assert (answers(layout)["cluster_triage"], answers(layout)["reading_neighbors"]) == ("yes", "no")
    assert "class_separation" not in layout.verdicts


def test_group_trust_is_the_documented_formula(rng):
    vectors = blobs(200)[0]
    layout = vectors[:, :2] + 2 * rng.standard_normal((200, 2))
    true, drawn = (cdist(each, each, "sqeuclidean") for each in (vectors, layout))
    near, shown = (
        np.take_along_axis(true, each.argsort()[:, 1:11], 1).mean(axis=1) for each in (true, drawn)
    )
    expected = 1 - np.clip((shown - near) / (true.sum(axis=1) / 199 - near), 0, 1).mean()
    evidence = layouts(vectors, layout)[0].verdicts["cluster_triage"].evidence
    assert evidence["group_trust"] == pytest.approx(expected, abs=0.02)


def test_the_worst_measure_decides_and_the_answer_ranks_first():
    measured = {"a": (0.85, 0.85), "b": (0.99, 0.849), "c": (0.65, 0.9), "d": (0.649, 0.9), "e": (None, 0.9)}
    verdicts = {name: judge(Findings({"spearman": s, "pearson": p}, 10)) for name, (s, p) in measured.items()}
    found = [each["comparing_distances"].answer for each in verdicts.values()]
    assert found == ["yes", "caveat", "caveat", "no", "no"]
    assert best_for_each_use(verdicts) == {"comparing_distances": "a"}
    assert best_for_each_use({name: verdicts[name] for name in "ecb"}) == {"comparing_distances": "b"}
    assert best_for_each_use({name: verdicts[name] for name in "de"}) == {"comparing_distances": None}


def test_the_studys_layouts(study_vectors):
    report, _ = analyse(study_vectors["vectors"], *METHODS, labels=study_vectors["labels"])
    assert (report.best["reading_neighbors"], report.best["comparing_distances"]) == ("tsne", "sammon")
    assert [answers(each)["cluster_triage"] for each in report.projections] == [
        "no",
        "caveat",
        "caveat",
        "no",
    ]
    umap = report.projections[2].groups
    alone = {next(iter(each.labels)) for each in umap.islands if each.status == "apart"}
    assert alone >= {"airplane", "car", "monitor", "plant", "toilet"}
    assert all(
        report.baseline.trustworthiness[10] < each.scores.trustworthiness[10] - 0.1
        for each in report.projections
    )


def test_the_manual_gives_the_thresholds_that_are_used():
    manual = (Path(__file__).parents[2] / "docs" / "methods.md").read_text()
    for measure, (yes, caveat) in (each for bars in BARS.values() for each in bars.items()):
        sign = "≥" if yes > caveat else "≤"
        assert f"| `{measure}` | {sign} {yes:g} | {sign} {caveat:g} |" in manual


def test_classes_cannot_be_judged_if_no_label_occurs_twice():
    vectors, _ = blobs(60)
    [layout] = layouts(vectors, "tsne", labels=np.arange(60))
    assert answers(layout)["class_separation"] == "no"
    assert "fewer than two labels have" in layout.verdicts["class_separation"].reason


def test_nothing_is_fit_for_anything_if_all_distances_are_equal():
    report, _ = analyse(np.eye(40), labels=np.arange(40) % 4)
    assert report.best == dict.fromkeys(BARS)
    for layout in report.projections:
        assert all("equally far apart" in verdict.reason for verdict in layout.verdicts.values())


def test_one_far_row_is_named_and_does_not_squeeze_a_umap():
    vectors, _ = blobs(300)
    vectors[17] += 1e4
    pca, tsne, umap, sammon = layouts(vectors)
    for layout in (pca, sammon):
        assert layout.off_frame == ["17"]
        assert "'17'" in layout.notes[0]
    for layout in (tsne, umap):
        places = np.array(layout.coordinates)
        assert np.ptp(np.delete(places, 17, axis=0), axis=0).max() > 0.5 * np.ptp(places, axis=0).max()
