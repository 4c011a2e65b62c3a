"""DINOv2's forward pass from its published weights, for 224 x 224 images and the CLS token alone."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isqrt

import torch
from torch import Tensor
from torch.nn import functional

# ImageNet's statistics, with which DINOv2 was trained.
MEAN = (0.485, 0.456, 0.406)
DEVIATION = (0.229, 0.224, 0.225)
PATCH = 14
GRID = 224 // PATCH
HEAD = 64
EPSILON = 1e-6
TOKENS_PER_MESH = 8 * (1 + GRID**2)

Weights = Mapping[str, Tensor]
"""By their names in `model.safetensors`."""
Step = Callable[[Tensor], Tensor]


class Dinov2:
    def __init__(self, weights: Weights, device: str, dtype: torch.dtype) -> None:
        self._positions = _resampled(weights["embeddings.position_embeddings"]).to(device, dtype)
        weights = {name: tensor.to(device, dtype) for name, tensor in weights.items()}
        self._statistics = torch.tensor([MEAN, DEVIATION], device=device)
        self._first = weights["embeddings.cls_token"]
        self._patches = _pair(weights, "embeddings.patch_embeddings.projection")
        depth = sum(name.endswith(".norm1.weight") for name in weights)
        self._layers = [_Layer(weights, f"encoder.layer.{index}") for index in range(depth)]
        self._norm = _norm(weights, "layernorm")

    @torch.inference_mode()
    def __call__(self, images: Tensor) -> Tensor:
        """(n, dim) the CLS row of transformers' `last_hidden_state`, for (n, 224, 224, 3) uint8 images."""
        mean, deviation = self._statistics
        pixels = ((images / 255 - mean) / deviation).permute(0, 3, 1, 2).to(self._first.dtype)
        patches = functional.conv2d(pixels, *self._patches, stride=PATCH).flatten(2).mT
        tokens = torch.cat([self._first.expand(len(images), -1, -1), patches], dim=1) + self._positions
        *layers, last = self._layers
        for layer in layers:
            tokens = layer(tokens, rows=tokens.shape[1])
        return self._norm(last(tokens, rows=1))[:, 0]


class _Layer:
    def __init__(self, weights: Weights, name: str) -> None:
        self._norms = [_norm(weights, f"{name}.norm{index}") for index in (1, 2)]
        self._scales = [weights[f"{name}.layer_scale{index}.lambda1"] for index in (1, 2)]
        self._query, self._key, self._value = (
            _linear(weights, f"{name}.attention.attention.{part}") for part in ("query", "key", "value")
        )
        self._output = _linear(weights, f"{name}.attention.output.dense")
        self._widen, self._narrow = (_linear(weights, f"{name}.mlp.fc{index}") for index in (1, 2))

    def __call__(self, tokens: Tensor, rows: int) -> Tensor:
        """The first `rows` of the output for (n, t, dim) tokens, which it overwrites."""
        normed = self._norms[0](tokens)
        projections = self._query(normed[:, :rows]), self._key(normed), self._value(normed)
        query, key, value = (torch.unflatten(each, 2, (-1, HEAD)).transpose(1, 2) for each in projections)
        if _is_cpu_bfloat16(tokens):  # For 257 tokens, the fused kernel is the slower one there.
            attended = (query * HEAD**-0.5 @ key.mT).softmax(dim=-1) @ value
        else:
            attended = functional.scaled_dot_product_attention(query, key, value)
        tokens = tokens[:, :rows].addcmul_(self._output(attended.transpose(1, 2).flatten(2)), self._scales[0])
        hidden = torch.ops.aten.gelu_(self._widen(self._norms[1](tokens)))
        return tokens.addcmul_(self._narrow(hidden), self._scales[1])


def _resampled(positions: Tensor) -> Tensor:
    """The position embeddings, from the grid that they were trained on to ours."""
    side = isqrt(positions.shape[1] - 1)
    grid = positions[:, 1:].view(1, side, side, -1).permute(0, 3, 1, 2)
    grid = functional.interpolate(grid, (GRID, GRID), mode="bicubic")
    return torch.cat([positions[:, :1], grid.flatten(2).mT], dim=1)


def _pair(weights: Weights, name: str) -> tuple[Tensor, Tensor]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _norm(weights: Weights, name: str) -> Step:
    weight, bias = _pair(weights, name)
    return lambda inputs: functional.layer_norm(inputs, weight.shape, weight, bias, EPSILON)


def _linear(weights: Weights, name: str) -> Step:
    weight, bias = _pair(weights, name)
    if not _is_cpu_bfloat16(weight):
        return partial(functional.linear, weight=weight, bias=bias)
    # Laid out for oneDNN once instead of on every call, as `torch.compile` does.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, TOKENS_PER_MESH)
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")


def _is_cpu_bfloat16(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype == torch.bfloat16
