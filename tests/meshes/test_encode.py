from typing import get_args
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from transformers import AutoModel

from tests.gpu.stock import stock_vectors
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
    return stock_vectors(AutoModel.from_pretrained(MODEL, revision=MODELS[MODEL].revision), views)


def test_vectors_agree_with_stock_transformers(encoder, views, stock):
    vectors = encoder.encode(views)
    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert (vectors * stock).sum(axis=1).min() >= 0.999


def test_a_cpu_without_bfloat16_is_exact(monkeypatch, views, stock):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    np.testing.assert_allclose(Encoder(MODEL).encode(views[:1]), stock[:1], atol=1e-5)


def test_a_vector_does_not_depend_on_its_batch(encoder, views):
    if encoder.device != "cpu":
        pytest.skip("promised only on the CPU")
    np.testing.assert_array_equal(encoder.encode(views[::-1])[1:2], encoder.encode(views[1:2]))
    assert encoder.encode(views[:0]).shape == (0, 384)


@pytest.mark.parametrize(("fault", "status"), [(FloatingPointError, 500), (MemoryError, 503)])
def test_a_fault_of_the_device_reaches_the_user(monkeypatch, encoder, views, fault, status):
    monkeypatch.setattr(encoder._inference, "vectors", Mock(side_effect=fault("the cause")))
    with pytest.raises(TruemapError, match="the cause") as raised:
        encoder.encode(views)
    assert raised.value.status == status


@pytest.mark.usefixtures("encoder")
def test_cached_weights_load_without_a_network(monkeypatch):
    for name in ("socket.connect", "getaddrinfo"):
        monkeypatch.setattr(f"socket.{name}", lambda *_, **__: pytest.fail("the network was used"))
    Encoder(MODEL)


def test_missing_weights_name_the_cause(monkeypatch):
    monkeypatch.setattr(encode, "hf_hub_download", Mock(side_effect=OSError("no route to the hub")))
    with pytest.raises(Unavailable, match=r"no route to the hub.*--model-dir"):
        Encoder(MODEL)


@pytest.mark.parametrize("within", ["", "dinov2-small"])
def test_a_folder_serves_only_the_pinned_weights(monkeypatch, tmp_path, encoder, views, within):
    weights, copy = encode._from_hub(MODEL).read_bytes(), tmp_path / within / "model.safetensors"
    monkeypatch.delattr(encode, "hf_hub_download")
    monkeypatch.setenv("TRUEMAP_MODEL_DIR", str(tmp_path))
    with pytest.raises(Unavailable, match="No such file"):
        Encoder(MODEL)
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(weights[:-1] + bytes([weights[-1] ^ 1]))
    with pytest.raises(Unavailable, match=f"not hold the weights.*{MODELS[MODEL].revision}"):
        Encoder(MODEL)
    copy.write_bytes(weights)
    np.testing.assert_array_equal(Encoder(MODEL).encode(views[:1]), encoder.encode(views[:1]))


@pytest.mark.parametrize("pose", get_args(Pose))
@pytest.mark.parametrize("folder", ["same", "concave"])
def test_one_shape_saved_in_many_ways_gives_one_vector(shared, encoder, folder, pose):
    meshes = [read_mesh(path.name, path.read_bytes()) for path in (shared / "hazards" / folder).iterdir()]
    vectors = encoder.encode(np.stack([render_views(posed(mesh, Recipe.of(MODEL, pose))) for mesh in meshes]))
    assert len(vectors) > 1
    assert (vectors @ vectors.T).min() >= 0.999


def test_the_reference_recipe_gives_the_vectors_of_transformers(views, stock):
    np.testing.assert_allclose(Encoder(MODEL, reference=True).encode(views[:1]), stock[:1], atol=1e-6)
