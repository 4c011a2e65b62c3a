"""Stock transformers with random weights of DINOv2's shape, for a machine that cannot fetch the real ones."""

import tempfile

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import Dinov2Config, Dinov2Model


def random_model(dim=768, depth=12):
    """The model, and its weights as they would be published."""
    torch.manual_seed(0)
    config = Dinov2Config(
        hidden_size=dim, num_attention_heads=dim // 64, num_hidden_layers=depth, image_size=518
    )
    model = Dinov2Model(config).eval().requires_grad_(False)
    for parameter in model.parameters():
        if parameter.ndim == 1:  # Biases and scales start as 0 and 1, which would hide a mix-up.
            parameter += 0.1 * torch.randn_like(parameter)
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        return model, load_file(f"{folder}/model.safetensors")


def random_views(meshes):
    """Noise with a tint for each mesh, so that their vectors differ."""
    random = np.random.default_rng(0)
    tints = random.integers(192, size=(meshes, 1, 1, 1, 3), dtype=np.uint8)
    return tints + random.integers(64, size=(meshes, 8, 224, 224, 3), dtype=np.uint8)


@torch.inference_mode()
def stock_vectors(model, views):
    images = torch.tensor(views, device=model.device).flatten(0, 1)
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device=model.device)
    states = model(((images / 255 - mean) / deviation).permute(0, 3, 1, 2)).last_hidden_state
    return torch.nn.functional.normalize(states[:, 0].view(len(views), 8, -1).mean(dim=1)).cpu().numpy()
