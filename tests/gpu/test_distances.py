# ruff: noqa: E402
import numpy as np
import pytest
import torch

for library in ("scipy", "sklearn", "threadpoolctl"):  # The distance code imports these.
    pytest.importorskip(library)

from scipy.spatial.distance import cdist

from tests.space.clouds import KINDS, brute_force_order
from truemap.contract.progress import silent
from truemap.devices.cuda import Cuda
from truemap.space.points import Points


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_torch_device_gives_the_same_answers(kind, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    rng = np.random.default_rng(0)
    array, rows = KINDS[kind](rng, 2000, 48), np.arange(0, 2000, 50)
    targets = (rows[:, None] + rng.integers(1, 2000, (40, 10))).astype(np.int32) % 2000
    points = Points.normalized(array)
    order = brute_force_order(points.array)[rows]
    distances = Cuda(device).distances(points, all_pairs=False)
    assert np.array_equal(distances.nearest(rows, 8, silent).indices, order[:, :8])
    assert np.array_equal(
        np.take_along_axis(order, distances.ranks(rows, targets, silent) - 1, axis=1), targets
    )
    np.testing.assert_allclose(distances.block(rows), cdist(points.array[rows], points.array), rtol=1e-3)
