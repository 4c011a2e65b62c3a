"""Views into vectors, with DINOv2."""

from typing import Any

import numpy as np
import torch
from torch.nn.functional import normalize, scaled_dot_product_attention

from truemap.contract.arrays import Floats, Pixels
from truemap.contract.errors import TruemapError, Unavailable, quoted
from truemap.contract.meshes import MODELS, ModelName

# ImageNet's statistics, with which DINOv2 was trained.
MEAN = (0.485, 0.456, 0.406)
DEVIATION = (0.229, 0.224, 0.225)
VIEWS = 8
SIZE = 224
MESHES_PER_GPU_BATCH = 16


class Encoder:
    """The mean over a mesh's views of DINOv2's CLS token, at unit length."""

    def __init__(self, model: ModelName) -> None:
        self.device = best_device()
        self._dim = MODELS[model].dim
        self._dtype = _fastest_dtype(self.device)
        network = _load(model).requires_grad_(False)
        # The stock model resamples its position embeddings on every call.
        embeddings = network.embeddings
        tokens = torch.empty(1, 1 + (SIZE // network.config.patch_size) ** 2, self._dim)
        positions = embeddings.interpolate_pos_encoding(tokens, SIZE, SIZE)
        self._positions = positions.to(self.device, self._dtype)
        self._network = network.to(self.device, self._dtype)
        if self.device == "cpu" and self._dtype == torch.bfloat16:
            for module in network.modules():
                if isinstance(module, torch.nn.Linear):
                    _prepack(module, rows=VIEWS * tokens.shape[1])

    @torch.inference_mode()
    def encode(self, views: Pixels) -> Floats:
        """(m, dim) float32 unit rows for (m, 8, 224, 224, 3) views."""
        # Kernels round differently for other shapes, so the CPU takes one mesh at a time.
        step = MESHES_PER_GPU_BATCH if self.device == "cuda" else 1
        vectors = np.empty((len(views), self._dim), np.float32)
        for start in range(0, len(views), step):
            batch = torch.from_numpy(views[start : start + step].copy()).to(self.device)
            tokens = self._class_tokens(batch.flatten(0, 1)).view(len(batch), -1, self._dim)
            vectors[start : start + step] = normalize(tokens.float().mean(dim=1)).cpu().numpy()
        if not np.isfinite(vectors).all():
            raise TruemapError(
                f"The encoder gave values that are not finite, in {self._dtype} on {self.device}."
            )
        return vectors

    def _class_tokens(self, images: torch.Tensor) -> torch.Tensor:
        """(n, dim) the CLS row of `last_hidden_state` for (n, 224, 224, 3) images."""
        mean, deviation = torch.tensor([MEAN, DEVIATION], device=self.device)
        pixels = ((images / 255 - mean) / deviation).permute(0, 3, 1, 2).to(self._dtype)
        embeddings = self._network.embeddings
        first = embeddings.cls_token.expand(len(images), -1, -1)
        tokens = torch.cat([first, embeddings.patch_embeddings(pixels)], dim=1) + self._positions
        *layers, last = self._network.encoder.layer
        for layer in layers:
            tokens = _advance(layer, tokens, rows=tokens.shape[1])
        return self._network.layernorm(_advance(last, tokens, rows=1))[:, 0]


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def _advance(layer: Any, tokens: torch.Tensor, rows: int) -> torch.Tensor:
    """The first `rows` of a transformer layer's output for (n, t, dim) tokens, which it overwrites."""
    attention, mlp = layer.attention, layer.mlp
    normed = layer.norm1(tokens)
    projections = attention.q_proj(normed[:, :rows]), attention.k_proj(normed), attention.v_proj(normed)
    query, key, value = (each.unflatten(2, (-1, attention.head_dim)).transpose(1, 2) for each in projections)
    if tokens.is_cuda or tokens.dtype == torch.float32:
        attended = scaled_dot_product_attention(query, key, value)
    else:  # For 257 tokens in bfloat16, the CPU's fused kernel is the slower one.
        attended = (query * attention.scaling @ key.mT).softmax(dim=-1) @ value
    attended = attended.transpose(1, 2).flatten(2)
    tokens = tokens[:, :rows].addcmul_(attention.o_proj(attended), layer.layer_scale1.lambda1)
    return tokens.addcmul_(mlp(layer.norm2(tokens)), layer.layer_scale2.lambda1)


def _prepack(linear: Any, rows: int) -> None:
    """Lay out the weights for oneDNN once instead of on every call, as `torch.compile` does."""
    weight, bias = torch.ops.mkldnn._reorder_linear_weight(linear.weight, rows), linear.bias
    linear.forward = lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    del linear.weight


def _fastest_dtype(device: str) -> torch.dtype:
    """Emulated bfloat16 is slower than the alternative, so it is used only where the hardware has it."""
    if device == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def _load(model: ModelName) -> Any:
    from transformers import Dinov2Model, logging  # takes seconds, which `best_device` need not wait for

    logging.disable_progress_bar()
    options = {"revision": MODELS[model].revision, "dtype": torch.float32, "use_safetensors": True}
    try:
        try:
            return Dinov2Model.from_pretrained(model, local_files_only=True, **options)
        except OSError:
            return Dinov2Model.from_pretrained(model, **options)
    except Exception as error:  # The hub, its HTTP client and safetensors share no base class.
        raise Unavailable(
            f"The weights of {model} cannot be loaded: {quoted(str(error), 300)}. Let this machine reach "
            "Hugging Face once, or set HF_HOME to a cache that holds them."
        ) from error
