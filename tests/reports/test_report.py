"""Ordinary inputs that break stock tools."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tests.cases import METHODS, analyse, blobs, grid, layouts
from truemap.contract.errors import InvalidInput


def trust(found, k=10):
    return [layout.scores.trustworthiness[k] for layout in found]


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_row_order_changes_nothing(rng, metric):
    vectors, labels = blobs(90)
    vectors[80:] = vectors[:10]
    order, options = rng.permutation(90), {"metric": metric, "seeds": 2, "pairs": 500, "focus": labels[:2]}
    plain, _ = analyse(vectors, labels=labels, **options)
    shuffled, _ = analyse(vectors[order], labels=[labels[row] for row in order], **options)
    assert (plain.provenance, plain.classes) == (shuffled.provenance, shuffled.classes)
    for one, other in zip(plain.projections, shuffled.projections, strict=True):
        assert np.array_equal(np.array(one.coordinates)[order], other.coordinates)
        assert (one.scores, one.drift, one.classes) == (other.scores, other.drift, other.classes)


def test_a_layout_does_not_depend_on_its_company():
    vectors = blobs()[0]
    for together in layouts(vectors, k=[70]):
        assert layouts(vectors, together.method, k=3)[0].coordinates == together.coordinates


@pytest.mark.parametrize(("noise", "distinct", "share_of_width"), [(0, 60, 0), (1e-6, 100, 0.01)])
def test_copies_share_a_place(rng, noise, distinct, share_of_width):
    vectors = rng.standard_normal((60, 20))
    report, _ = analyse(np.vstack([vectors, vectors[0] + noise * rng.standard_normal((40, 20))]))
    assert (report.n, report.n_distinct) == (100, distinct)
    for layout in report.projections:
        drawn = np.array(layout.coordinates)
        assert pdist(drawn[[0, *range(60, 100)]]).max() <= share_of_width * np.ptp(drawn, axis=0).max()
    sammon = report.projections[-1]
    assert sammon.stopped == "converged"
    assert sammon.stress < 0.8 * sammon.stress_by_iteration[0]


def test_identical_rows_have_one_place_and_no_scores():
    for layout in layouts(np.ones((50, 8)), seeds=2, labels=["a", "b"] * 25, focus=["a", "b"]):
        assert len(np.unique(layout.coordinates, axis=0)) == 1
        assert layout.scores.trustworthiness == layout.scores.continuity == {5: None, 10: None, 20: None}
        assert (layout.scores.spearman, layout.scores.pearson) == (None, None)
        assert any("undefined" in note for note in layout.notes)


@pytest.mark.parametrize("vectors", [grid(), grid() / 10 + 0.3, np.tile(grid()[[0, 1, 2, 10, 55]], (20, 1))])
def test_tied_distances_score_one_against_themselves(rng, vectors):
    vectors = rng.permutation(vectors)
    turned = 3 * vectors @ np.linalg.qr(rng.standard_normal((2, 2)))[0]
    for layout in layouts(vectors, vectors, turned, "pca", k=[1, 2, 5, 20]):
        scores = layout.scores
        defined = [
            value
            for value in (*scores.trustworthiness.values(), *scores.continuity.values())
            if value is not None
        ]
        assert len(defined) >= 4
        assert [*defined, scores.spearman, scores.pearson] == pytest.approx(
            [1] * (len(defined) + 2), abs=1e-12
        )


@pytest.mark.parametrize("vectors", [grid(), np.eye(20)])
def test_a_collapsed_layout_gets_no_score(vectors):
    [layout] = layouts(vectors, np.full((len(vectors), 2), 3.0), k=5)
    assert (layout.scores.trustworthiness[5], layout.scores.continuity[5], layout.scores.spearman) == (
        None,
    ) * 3
    assert "one point" in layout.notes[0]


def test_tearing_copies_apart_costs_a_layout(rng):
    vectors = np.tile(rng.standard_normal((40, 2)), (2, 1))
    whole, torn = layouts(vectors, vectors, vectors + 50 * (np.arange(80) >= 40)[:, None], k=5)
    assert whole.scores.continuity[5] == 1 > 0.85 > torn.scores.continuity[5]


@pytest.mark.parametrize("dim", [1, 2, 30])
@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 30])
def test_defaults_shrink_to_fit(rng, n, dim):
    entries = [*METHODS, *({"method": method, "n_components": 3} for method in METHODS[1:])]
    found = layouts(rng.standard_normal((n, dim)), *entries, seeds=2)
    for layout in found:
        assert np.isfinite(layout.coordinates).all()
        assert all(k < n / 2 and 0 <= value <= 1 for k, value in layout.scores.trustworthiness.items())
    assert found[1].params["perplexity"] < n > found[2].params["n_neighbors"]


@pytest.mark.parametrize(
    ("n", "entry", "options", "message"),
    [
        (2, "pca", {}, "at least 3 rows"),
        (20, "pca", {"k": 10}, "at most 9 for 20 rows"),
        (20, {"method": "tsne", "perplexity": 30}, {}, "perplexity is 30, but can be at most 19"),
        (20, {"method": "umap", "n_neighbors": 20}, {}, "n_neighbors is 20, but can be at most 19"),
        (20, {"method": "pca", "n_components": 6}, {}, "n_components is 6, but can be at most 5"),
        (20, "pca", {"focus": ["a", "b"]}, "the label 'a', which no row has"),
    ],
)
def test_the_impossible_is_refused_with_its_bound(rng, n, entry, options, message):
    with pytest.raises(InvalidInput, match=message):
        layouts(rng.standard_normal((n, 5)), entry, **options)


def test_an_option_that_only_copies_make_impossible_is_cut_with_a_note(rng):
    [layout] = layouts(np.tile(rng.standard_normal((12, 5)), (5, 1)), {"method": "tsne", "perplexity": 30})
    assert layout.params["perplexity"] == 11
    assert "perplexity was cut from 30 to 11" in layout.notes[0]


@pytest.mark.parametrize("noise", [1e-7, 1e-3])
def test_an_opposite_outlier_gets_a_place_of_its_own(rng, noise):
    vectors = np.vstack([1 + noise * rng.standard_normal((20, 8)), -np.ones(8)])
    for layout in layouts(vectors, metric="cosine"):
        assert np.isfinite(layout.coordinates).all()
        assert layout.coordinates[-1] not in layout.coordinates[:-1]


def test_an_offset_changes_no_axis(rng):
    vectors = (rng.standard_normal((1000, 8)) * np.arange(8, 0, -1) / 4).astype(np.float32)
    plain, moved = layouts(vectors, k=10), layouts(vectors + np.float32(10_000), k=10)
    assert np.array(moved[0].coordinates) == pytest.approx(np.array(plain[0].coordinates), abs=0.01)
    assert trust(moved) == pytest.approx(trust(plain), abs=0.01)


@pytest.mark.parametrize(
    "change",
    [
        lambda vectors: (vectors * 1e-30).astype(np.float32),
        lambda vectors: (vectors * 1e25).astype(np.float32),
        lambda vectors: vectors * 1e140,
        lambda vectors: vectors.astype(np.float16),
        lambda vectors: vectors + 1e9,
        lambda vectors: (vectors * 1000).astype(np.int32),
    ],
)
def test_scale_and_type_cost_no_quality(change):
    vectors = blobs(240, classes=8)[0]
    assert trust(layouts(change(vectors), seeds=2)) == pytest.approx(trust(layouts(vectors)), abs=0.01)


def test_one_wild_row_does_not_flatten_the_rest():
    vectors, labels = blobs()
    vectors[0] = 1e9
    for layout in layouts(vectors, "tsne", "umap", labels=labels):
        assert layout.classes.neighbor_share > 0.95


def test_the_stand_in_table(study_vectors):
    expected = [
        [0.871, 0.946, 0.905, 0.675],
        [0.990, 0.987, 0.918, 0.720],
        [0.988, 0.986, 0.886, 0.593],
        [0.917, 0.964, 0.928, 0.782],
    ]
    found = layouts(study_vectors["vectors"], "pca", "tsne", {"method": "umap", "seed": 42}, "sammon")
    for layout, (*neighbours, spearman) in zip(found, expected, strict=True):
        scores = layout.scores
        assert [scores.trustworthiness[10], scores.continuity[10], scores.continuity[100]] == pytest.approx(
            neighbours, abs=0.03
        )
        assert scores.spearman > spearman - 0.06
