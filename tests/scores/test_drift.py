import numpy as np
import pytest
from scipy.spatial import procrustes

from tests.cases import blobs, layouts
from truemap.scores.drift import aligned


def scipy_aligned(layout, target):
    centre = target.mean(axis=0)
    return procrustes(target, layout)[1] * np.linalg.norm(target - centre) + centre


@pytest.mark.parametrize("dim", [2, 3])
def test_alignment_is_scipys_procrustes(rng, dim):
    target = 5 * rng.standard_normal((40, dim)) + 2
    layout = (
        0.1 * (target + rng.standard_normal((40, dim))) @ np.linalg.qr(rng.standard_normal((dim, dim)))[0]
    )
    assert aligned(layout, target) == pytest.approx(scipy_aligned(layout, target))
    assert aligned(3 - 2 * target[:, ::-1], target) == pytest.approx(target)


@pytest.mark.parametrize("start", ["random", "jitter"])
@pytest.mark.parametrize("method", ["tsne", "umap", "sammon"])
def test_drift_is_what_separate_runs_show(method, start):
    vectors, labels = blobs(90)
    [layout] = layouts(vectors, {"method": method, "seed": 7, "drift_start": start}, labels=labels, seeds=3)
    init = {"init": "random"} if start == "random" else {}
    others = [
        np.array(layouts(vectors, {"method": method, "seed": seed, **init})[0].coordinates) for seed in (8, 9)
    ]
    drawn, drift = np.array(layout.coordinates), layout.drift
    assert (drift.seeds, drift.start) == ([7, 8, 9], start)
    views = [
        (others, drift.raw_mean, drift.raw_by_label),
        ([scipy_aligned(each, drawn) for each in others], drift.mean, drift.by_label),
    ]
    for runs, mean, by_label in views:
        moves = np.array(runs) - drawn
        assert mean == pytest.approx(np.linalg.norm(moves, axis=2).mean(), rel=1e-4)
        assert by_label["class 1"] == pytest.approx(
            np.linalg.norm(moves[:, 1::3].mean(axis=1), axis=1).mean(), rel=1e-4
        )
    radius = np.sqrt(np.square(drawn - drawn.mean(axis=0)).sum(axis=1).mean())
    assert drift.relative == pytest.approx(drift.mean / radius)


def test_pca_and_single_seeds_have_no_drift():
    pca, idempotency, thrice = layouts(blobs()[0], "pca", {"method": "sammon", "seeds": 1}, "sammon", seeds=3)
    assert (pca.drift, idempotency.drift, thrice.drift.by_label) == (None, None, {})
    assert [idempotency.name, thrice.name] == ["sammon", "sammon-2"]
