from functools import partial

import pytest
import torch

from tests.cases import blobs, draw, layouts, sammon_stress
from tests.space.clouds import KINDS
from truemap.checks.check import check
from truemap.contract.check_requests import CheckOptions
from truemap.contract.errors import InvalidInput
from truemap.contract.methods import methods
from truemap.contract.progress import silent
from truemap.contract.report_requests import ReportOptions
from truemap.devices import fallback, offering
from truemap.meshes.inference import best_device
from truemap.reports.report import report
from truemap.space.points import Points


def reported(vectors, *entries, progress=silent, **given):
    options = {"projections": entries, "k": 5, "seeds": 1, "baseline": False}
    return report(vectors, ReportOptions.model_validate(options), progress=progress, **given).result


def pca_of(vectors, progress):
    return reported(vectors, {"method": "pca"}, progress=progress)


@pytest.mark.parametrize("kind", ["many ties", "far clusters"])
def test_a_supplied_layout_gets_the_same_scores(gpu, rng, kind):
    vectors = KINDS[kind](rng, 40, 8)
    supplied = {"mine": rng.integers(0, 6, (40, 2)).astype(float)}
    work = partial(reported, vectors, {"name": "mine", "coordinates": []}, supplied=supplied)
    with offering(gpu):
        ours = work()
    assert (ours.provenance.device, work().provenance.device) == (gpu.name, "cpu")
    assert ours.projections[0].scores == work().projections[0].scores


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize("kind", KINDS)
def test_a_check_finds_the_same_pairs(gpu, rng, kind, scale):
    vectors = scale * KINDS[kind](rng, 300, 6)
    options = CheckOptions(max_distance=scale)  # whole numbers tie with it
    work = partial(check, vectors[:200], options, against=vectors[200:])
    with offering(gpu):
        ours = work()
    assert ours.duplicates.n_pairs and ours.leaks.n_pairs
    assert ours == work()


@pytest.mark.parametrize("n_components", [2, 3])
@pytest.mark.parametrize(
    "entry",
    [{"method": "tsne", "max_iter": 250}, {"method": "umap", "n_epochs": 60}, {"method": "sammon"}],
    ids=str,
)
def test_layouts_are_as_good_as_the_cpus(gpu, wide_tiles, entry, n_components):
    points = Points.normalized(blobs(120, dim=6)[0])
    options = methods()[entry["method"]](**entry, n_components=n_components)
    ours, theirs = draw(points, options, device=gpu).coordinates, draw(points, options).coordinates
    scored = layouts(points.array, ours, theirs, k=10)
    assert scored[0].scores.trustworthiness[10] >= scored[1].scores.trustworthiness[10] - 0.01
    if options.keeps_units:
        assert sammon_stress(points.array, ours) <= 1.01 * sammon_stress(points.array, theirs)


def test_a_small_set_stays_on_the_cpu(gpu):
    gpu.min_rows = 151
    with offering(gpu):
        assert pca_of(blobs(150)[0], silent).provenance.device == "cpu"


def raising(error):
    def fail(*args, **kwargs):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "is_sticky", "cause"),
    [
        (torch.OutOfMemoryError(), False, "did not fit"),
        (RuntimeError("CUDA error: an illegal memory access"), True, "illegal memory access"),
    ],
)
def test_a_job_that_fails_on_the_gpu_runs_on_the_cpu(gpu, monkeypatch, error, is_sticky, cause):
    monkeypatch.setattr(fallback, "_gpu", lambda: gpu)
    monkeypatch.setattr(gpu, "distances", raising(error))
    monkeypatch.setattr(gpu, "products_at_least", raising(error))
    if is_sticky:
        monkeypatch.setattr(torch, "ones", raising(error))
    vectors = blobs()[0]
    broken = []
    result = fallback.on_gpu(partial(pca_of, vectors), lambda: broken.append(True), silent)
    assert result.provenance.device == "cpu"
    assert cause in result.notes[0]
    assert result.projections[0].scores == pca_of(vectors, silent).projections[0].scores
    assert bool(broken) == is_sticky
    checked = fallback.on_gpu(lambda _: check(vectors, CheckOptions(max_distance=1)), lambda: None, silent)
    assert cause in checked.notes[0]


def test_bad_input_is_not_tried_again(gpu, monkeypatch):
    monkeypatch.setattr(fallback, "_gpu", lambda: gpu)
    tries = []

    def refuse(progress):
        tries.append(True)
        raise InvalidInput("No.")

    with pytest.raises(InvalidInput):
        fallback.on_gpu(refuse, pytest.fail, silent)
    assert len(tries) == 1


def test_a_card_that_torch_has_no_kernels_for_is_not_used(gpu, monkeypatch, caplog):
    error = RuntimeError("CUDA error: no kernel image is available")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(fallback, "_gpu", lambda: gpu)
    monkeypatch.setattr(torch, "ones", raising(error))
    monkeypatch.setattr(torch, "as_tensor", raising(error))
    assert (best_device(), fallback.tested_gpu()) == ("cpu", None)
    assert caplog.text.count("no kernel image") == 2
