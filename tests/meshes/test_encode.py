from typing import get_args

import numpy as np
import pytest
import torch
from transformers import AutoModel

from tests.meshes.shapes import bottle, chair, table
from truemap.contract.errors import TruemapError, Unavailable
from truemap.contract.meshes import MODELS, Pose, Recipe
from truemap.meshes import encode
from truemap.meshes.encode import Encoder
from truemap.meshes.pose import posed
from truemap.meshes.read import read_mesh
from truemap.meshes.render import render_views

MODEL = "facebook/dinov2-small"


@pytest.fixture(scope="module")
def encoder():
    return Encoder(MODEL)


@pytest.fixture(scope="module")
def views():
    return np.stack([render_views(mesh.fitted()) for mesh in (chair(), table(), bottle())])


@pytest.fixture(scope="module")
def stock(views):
    network = AutoModel.from_pretrained(MODEL, revision=MODELS[MODEL].revision)
    pixels = (views.reshape(-1, 224, 224, 3) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.inference_mode():
        states = network(torch.tensor(pixels).float().permute(0, 3, 1, 2)).last_hidden_state
    means = states[:, 0].numpy().reshape(len(views), 8, -1).mean(axis=1)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def test_vectors_agree_with_stock_transformers(encoder, views, stock):
    vectors = encoder.encode(views)
    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert (vectors * stock).sum(axis=1).min() >= 0.999


def test_a_cpu_without_bfloat16_is_exact(monkeypatch, views, stock):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    np.testing.assert_allclose(Encoder(MODEL).encode(views[:1]), stock[:1], atol=1e-5)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_cuda_agrees_with_stock_transformers(monkeypatch, views, stock, dtype):
    monkeypatch.setattr(encode, "_fastest_dtype", lambda _: dtype)
    encoder = Encoder(MODEL)
    assert encoder.device == "cuda"
    assert (encoder.encode(views) * stock).sum(axis=1).min() >= 0.999


def test_a_vector_does_not_depend_on_its_batch(encoder, views):
    if encoder.device != "cpu":
        pytest.skip("promised only on the CPU")
    np.testing.assert_array_equal(encoder.encode(views[::-1])[1:2], encoder.encode(views[1:2]))
    assert encoder.encode(views[:0]).shape == (0, 384)


def test_overflow_is_an_error(monkeypatch, encoder, views):
    monkeypatch.setattr(encoder, "_positions", encoder._positions * torch.inf)
    with pytest.raises(TruemapError, match="not finite"):
        encoder.encode(views[:1])


@pytest.mark.usefixtures("encoder")
def test_cached_weights_load_without_a_network(monkeypatch):
    for name in ("socket.connect", "getaddrinfo"):
        monkeypatch.setattr(f"socket.{name}", lambda *_, **__: pytest.fail("the network was used"))
    Encoder(MODEL)


def test_missing_weights_name_the_cause(monkeypatch):
    def refuse(*_, **__):
        raise OSError("no route to the hub")

    monkeypatch.setattr("transformers.Dinov2Model.from_pretrained", refuse)
    with pytest.raises(Unavailable, match="no route to the hub"):
        Encoder(MODEL)


@pytest.mark.parametrize("pose", get_args(Pose))
@pytest.mark.parametrize("folder", ["same", "concave"])
def test_one_shape_saved_in_many_ways_gives_one_vector(shared, encoder, folder, pose):
    meshes = [read_mesh(path.name, path.read_bytes()) for path in (shared / "hazards" / folder).iterdir()]
    vectors = encoder.encode(np.stack([render_views(posed(mesh, Recipe.of(MODEL, pose))) for mesh in meshes]))
    assert len(vectors) > 1
    assert (vectors @ vectors.T).min() >= 0.999
