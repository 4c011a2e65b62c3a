"""Meshes a second with ViT-B/14, beside stock float32 transformers on views that are already rendered."""

import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from transformers import Dinov2Model

from tests.benchmarks import data
from tests.benchmarks.timing import best, ratio, warm_service

MODEL = "facebook/dinov2-base"
MESHES = 20


def run():
    views = list(data.renders(MESHES))
    model = Dinov2Model.from_pretrained(MODEL)

    @torch.inference_mode()
    def stock(some):
        means = [model(data.stock_pixels(each)).last_hidden_state[:, 0].mean(dim=0) for each in some]
        return torch.nn.functional.normalize(torch.stack(means)).numpy()

    stock(views[:1])
    theirs, expected = best(lambda: stock(views))
    with tempfile.TemporaryDirectory() as folder, warm_service() as (_, client):
        with tarfile.open(data.SHARED / "study-meshes.tar.xz") as archive:
            members = [member for member in archive if member.isfile()]
            archive.extractall(folder, [members[1], *members[:: 500 // MESHES]], filter="data")
        client.embed("warm", Path(folder, members[1].name), model=MODEL)
        files = {member.name: Path(folder, member.name) for member in members[:: 500 // MESHES]}
        started = time.perf_counter()
        client.embed("timed", files, model=MODEL, pose="upright")
        ours = time.perf_counter() - started
        cosines = np.sum(client.rows("timed").vectors * expected, axis=1)
    yield {
        "Stock, encoding alone": f"{MESHES / theirs:.2f}",
        "Ours, from files through the client": f"{MESHES / ours:.2f}",
        "Ratio": ratio(theirs, ours),
        "Least cosine": f"{cosines.min():.4f}",
    }
