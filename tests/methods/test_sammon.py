import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from tests.cases import blobs, layouts, numeric_gradient, sammon_stress
from truemap.devices.cpu.sammon_stress import Stress
from truemap.methods.sammon import descent


def test_stress_worked_by_hand():
    # A 3-4-5 triangle drawn on a line at 0, 3 and -4: only the 5 is wrong, drawn as 7.
    distances = np.array([[0.0, 3, 4], [3, 0, 5], [4, 5, 0]])
    stress, _ = Stress(distances)(np.array([[0.0, 3, -4], [0, 0, 0]]))
    assert stress == pytest.approx((7 - 5) ** 2 / 5 / (3 + 4 + 5))


@pytest.mark.parametrize("anchored", [False, True])
@pytest.mark.parametrize("dim", [2, 3])
def test_the_gradient_is_the_numeric_one(rng, dim, anchored):
    original, axes = rng.standard_normal((12, 6)), rng.standard_normal((dim, 12))
    distances = cdist(original, rng.standard_normal((7, 6)) if anchored else original)
    stress = Stress(distances, rng.standard_normal((dim, 7)) if anchored else None)
    expected = numeric_gradient(lambda at: stress(at)[0], axes)
    assert stress(axes)[1] == pytest.approx(expected, rel=1e-5, abs=1e-8)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_studys_stress_falls_to_its_target(study_vectors, metric):
    [layout] = layouts(study_vectors["vectors"], "sammon", metric=metric)
    assert (np.diff(layout.stress_by_iteration) <= 0).all()
    assert sammon_stress(study_vectors["vectors"], layout.coordinates) <= 0.1245
    assert layout.stopped == "converged"


@pytest.mark.parametrize(
    "options", [{}, {"init": "random"}, {"n_components": 3}, {"max_iter": 1}, {"max_iter": 22}]
)
def test_the_reported_stress_is_the_layouts_and_never_rises(options):
    vectors = blobs()[0] * 1000
    [layout] = layouts(vectors, {"method": "sammon", **options})
    assert layout.stress == pytest.approx(sammon_stress(vectors, layout.coordinates), rel=1e-4)
    assert (np.diff(layout.stress_by_iteration) <= 0).all()
    if "max_iter" in options:
        assert (layout.stopped, len(layout.stress_by_iteration)) == ("max_iter", options["max_iter"] + 1)


def test_a_plane_is_drawn_as_it_is(rng):
    plane = rng.standard_normal((80, 2)) @ np.linalg.qr(rng.standard_normal((9, 2)))[0].T
    assert layouts(plane, "sammon")[0].stress < 1e-8


@pytest.mark.parametrize("source", ["digits", "fashion"])
def test_landmarks_end_within_two_percent_of_the_dense_stress(source, request, monkeypatch):
    vectors = load_digits().data
    if source == "fashion":
        vectors = np.load(request.getfixturevalue("shared") / "fashion-3000.npz")["vectors"].astype(float)
    [dense] = layouts(vectors, "sammon", k=5)
    monkeypatch.setattr(descent, "MAX_DENSE_POINTS", 0)
    [sparse] = layouts(vectors, "sammon", k=5)
    assert "landmarks" in sparse.notes[0]
    assert sammon_stress(vectors, sparse.coordinates) <= 1.02 * dense.stress
