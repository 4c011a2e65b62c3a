import numpy as np
import pytest

from tests.cases import analyse, blobs, brute_force_order


def brute_force_share(vectors, labels):
    return (labels[brute_force_order(vectors)[:, :5]] == labels[:, None]).mean()


def test_the_share_counts_copies_and_passes_over_unlabelled_rows(rng):
    vectors, labels = rng.standard_normal((80, 4)), rng.choice(["a", "b", "c"], 80)
    again = rng.integers(0, 10, 30)
    vectors, labels = np.vstack([vectors, vectors[again]]), np.append(labels, labels[again])
    everything = np.vstack([vectors, rng.standard_normal((20, 4))])
    report, _ = analyse(everything, "pca", labels=[*labels.tolist(), *[None] * 20], focus=["a", "b"])
    assert report.classes.neighbor_share == pytest.approx(brute_force_share(vectors, labels))
    focus = labels != "c"
    assert report.classes.focus.neighbor_share == pytest.approx(
        brute_force_share(vectors[focus], labels[focus])
    )


def test_a_layout_that_merges_two_classes_shows_it(rng):
    vectors, labels = blobs(300)
    merged = rng.standard_normal((300, 2)) + 20 * (np.arange(300) % 3 == 2)[:, None]
    report, _ = analyse(vectors, merged, labels=labels, focus=["class 0", "class 1"])
    assert report.classes.focus.auc == {"class 0": 1.0, "class 1": 1.0}
    drawn = report.projections[0].classes.focus
    assert (drawn.auc["class 0"], drawn.neighbor_share) == pytest.approx((0.5, 0.5), abs=0.1)


def test_the_studys_shares(study_vectors):
    seats = ["chair", "sofa", "multiseat", "bed"]
    report, _ = analyse(study_vectors["vectors"], "pca", labels=study_vectors["labels"], focus=seats)
    assert (report.classes.neighbor_share, report.classes.focus.neighbor_share) == pytest.approx(
        (0.88, 0.91), abs=0.005
    )
