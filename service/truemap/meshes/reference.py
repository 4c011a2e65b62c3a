"""DINOv2 as `transformers` runs it, for the reference recipe."""

import torch
from torch import Tensor
from transformers import Dinov2Config, Dinov2Model

from truemap.meshes.dinov2 import DEVIATION, HEAD, MEAN, Weights

TRAINED_SIZE = 518


class StockDinov2:
    """It has the call of `Dinov2`, and takes the same weights, whose hash has been checked."""

    def __init__(self, weights: Weights, device: str, dtype: torch.dtype) -> None:
        dim = weights["embeddings.cls_token"].shape[-1]
        depth = sum(name.endswith(".norm1.weight") for name in weights)
        config = Dinov2Config(
            hidden_size=dim, num_attention_heads=dim // HEAD, num_hidden_layers=depth, image_size=TRAINED_SIZE
        )
        self._model = Dinov2Model.from_pretrained(None, config=config, state_dict=dict(weights)).to(
            device, dtype
        )
        self._statistics = torch.tensor([MEAN, DEVIATION], device=device)

    @torch.inference_mode()
    def __call__(self, images: Tensor) -> Tensor:
        mean, deviation = self._statistics
        return self._model(((images / 255 - mean) / deviation).permute(0, 3, 1, 2)).last_hidden_state[:, 0]
