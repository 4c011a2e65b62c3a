"""Meshes a second with ViT-B/14 beside stock float32 transformers, from views in the host's memory.

It needs no weights: PYTHONPATH=service python -m tests.gpu.encoder_benchmark
"""

import time

import numpy as np
import torch

from tests.gpu.stock import random_model, random_views, stock_vectors
from truemap.meshes.inference import Inference, best_device, fastest_dtype


def rate(encode, views):
    """The best of three runs after a warm-up. Each ends with its vectors on the host."""
    vectors, times = encode(views), []
    for _ in range(3):
        started = time.perf_counter()
        encode(views)
        times.append(time.perf_counter() - started)
    return len(views) / min(times), vectors


def main():
    device = best_device()
    model, weights = random_model()
    model, inference = model.to(device), Inference(weights, device, fastest_dtype(device))
    batches = 8 if device == "cuda" else 2
    views = random_views(batches * inference.batch_size)
    theirs, expected = rate(
        lambda views: np.concatenate([stock_vectors(model, batch) for batch in np.split(views, batches)]),
        views,
    )
    ours, vectors = rate(inference.vectors, views)
    print(f"{torch.cuda.get_device_name() if device == 'cuda' else 'CPU'}, {fastest_dtype(device)}")
    print(f"stock {theirs:.2f}, ours {ours:.2f} meshes a second: {ours / theirs:.1f}x")
    print(f"least cosine {(vectors * expected).sum(axis=1).min():.5f}")


if __name__ == "__main__":
    main()
