import os

import numpy as np
import pytest
import torch

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # before any kernel is defined


@pytest.fixture
def rng():
    """Here too, since a machine with a card may lack what the other tests' fixtures import."""
    return np.random.default_rng(0)


@pytest.fixture
def gpu():
    """The card, or else the same code on torch's CPU device, through Triton's interpreter."""
    pytest.importorskip("triton")
    from truemap.devices.gpu import Gpu

    device = Gpu.first() if torch.cuda.is_available() else Gpu("cpu", "the interpreter", 2**28)
    device.min_rows = 0
    return device


@pytest.fixture
def wide_tiles(gpu, monkeypatch):
    """The interpreter's time goes by programs, so a whole descent needs few."""
    from truemap.devices.gpu import sammon_stress, tsne_loss, tsne_repulsion, umap_loss

    if not torch.cuda.is_available():
        for module in (sammon_stress, tsne_loss, umap_loss):
            monkeypatch.setattr(module, "ROWS_PER_PROGRAM", 128)
        monkeypatch.setattr(tsne_loss, "EDGES_PER_STEP", 128)
        monkeypatch.setattr(tsne_repulsion, "DIRECT_ROWS", 128)
        monkeypatch.setattr(tsne_repulsion, "DIRECT_COLUMNS", 128)
