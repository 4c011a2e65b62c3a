import numpy as np
import pytest
import torch

from tests.gpu.stock import random_model, random_views, stock_vectors
from truemap.meshes.inference import Inference, fastest_dtype

no_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=[pytest.mark.gpu, no_cuda])]


@pytest.fixture(scope="module")
def tiny():
    return random_model(dim=128, depth=2)


@pytest.fixture(scope="module")
def base():
    return random_model()


@pytest.mark.parametrize("device", DEVICES)
def test_batches_in_float32_give_what_stock_transformers_gives(tiny, device):
    (model, weights), views = tiny, random_views(3)
    inference = Inference(weights, device, torch.float32)
    inference.batch_size = 2
    expected = stock_vectors(model, views)
    assert (expected @ expected.T).min() < 0.9
    # cuDNN convolves in TF32.
    np.testing.assert_allclose(inference.vectors(views), expected, atol=1e-5 if device == "cpu" else 1e-3)


@pytest.mark.gpu
@no_cuda
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_keeps_the_cosine(base, dtype):
    (model, weights), views = base, random_views(20)
    if dtype == torch.bfloat16 and fastest_dtype("cuda") != dtype:
        pytest.skip("the card has no bfloat16")
    vectors = Inference(weights, "cuda", dtype).vectors(views)
    assert (vectors * stock_vectors(model.cuda(), views)).sum(axis=1).min() >= 0.999


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_card_that_only_emulates_bfloat16_gets_float16(monkeypatch, native, dtype):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation: native or including_emulation
    )
    assert fastest_dtype("cuda") == dtype


def test_a_batch_is_halved_until_it_fits_and_stays_so(monkeypatch, tiny):
    inference, views = Inference(tiny[1], "cpu", torch.float32), random_views(9)
    expected, means, tried, room = inference.vectors(views), inference._means, [], 3

    def within_memory(batch):
        tried.append(len(batch))
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return means(batch)

    monkeypatch.setattr(inference, "_means", within_memory)
    inference.batch_size = 16
    np.testing.assert_allclose(inference.vectors(views), expected, atol=1e-5)
    assert tried == [9, 4, 2, 2, 2, 2, 1]
    room = 0
    with pytest.raises(MemoryError, match="one mesh does not fit"):
        inference.vectors(views)
    assert tried[7:] == [2, 1]


@pytest.mark.gpu
@no_cuda
def test_a_full_card_gets_smaller_batches(base):
    inference, views = Inference(base[1], "cuda", fastest_dtype("cuda")), random_views(16)
    expected = inference.vectors(views)
    torch.cuda.empty_cache()
    # A batch of 16 needs over 400 MB.
    allowed = (torch.cuda.memory_reserved() + 200e6) / torch.cuda.mem_get_info()[1]
    torch.cuda.set_per_process_memory_fraction(allowed)
    try:
        vectors = inference.vectors(views)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert inference.batch_size < 16
    assert (vectors * expected).sum(axis=1).min() >= 0.999


@pytest.mark.parametrize("device", DEVICES)
def test_overflow_is_an_error(tiny, device):
    weights = tiny[1] | {"layernorm.weight": tiny[1]["layernorm.weight"] * torch.inf}
    with pytest.raises(FloatingPointError, match="not finite"):
        Inference(weights, device, fastest_dtype(device)).vectors(random_views(1))
