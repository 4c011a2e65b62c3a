import numpy as np
import pytest

from tests.cases import METHODS, blobs, draw, layouts
from truemap.contract.methods import MethodOptions, methods
from truemap.contract.progress import Cancelled
from truemap.methods import pca
from truemap.methods.sammon import SammonOptions
from truemap.methods.tsne import TsneOptions
from truemap.methods.umap import UmapOptions
from truemap.space.points import Points

VARIANTS = [
    *({"method": method, "n_components": n} for method in METHODS for n in (2, 3)),
    *({"method": "umap", "init": init} for init in ("spectral", "pca", "random")),
    {"method": "tsne", "init": "random", "learning_rate": 50},
    {"method": "tsne", "reference": True},
]


@pytest.mark.parametrize("entry", VARIANTS, ids=str)
def test_separate_classes_stay_separate(entry):
    vectors, labels = blobs()
    [layout] = layouts(vectors, entry, labels=labels)
    assert np.shape(layout.coordinates) == (150, entry.get("n_components", 2))
    assert layout.classes.neighbor_share > 0.99
    assert all(layout.params[option] == value for option, value in entry.items() if option != "method")


@pytest.mark.parametrize("method", ["tsne", "umap", "sammon"])
def test_the_seed_decides_a_random_start(method):
    first, again, other = layouts(
        blobs()[0], *({"method": method, "init": "random", "seed": seed} for seed in (1, 1, 2))
    )
    assert first.coordinates == again.coordinates != other.coordinates


@pytest.mark.parametrize(
    "options", [TsneOptions(), UmapOptions(n_epochs=5000), SammonOptions()], ids=lambda each: each.method
)
def test_the_progress_callback_can_stop_a_method_midway(options):
    def stop_once_under_way(stage, fraction):
        if stage == options.method and 0.35 < fraction < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        draw(Points.normalized(blobs()[0]), options, stop_once_under_way)


def test_a_method_that_leaves_a_fact_out_is_refused(monkeypatch):
    class Careless(MethodOptions):
        title = "Careless"
        keeps_units = False

    monkeypatch.setattr(pca, "METHOD", Careless)
    with pytest.raises(TypeError, match="pca does not declare draw, is_seeded, memory_bytes, seconds"):
        methods.__wrapped__()
