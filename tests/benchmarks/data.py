"""Real vectors to time on. Those that take a model to make are made once, and kept in the cache folder."""

import ast
import re
import sysconfig
import tarfile
from functools import wraps
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.datasets import load_digits

SHARED = Path(__file__).parents[3] / "shared" / "data"
CACHE = Path(__file__).parents[2] / ".venv" / "benchmark-data"


def kept(make):
    @wraps(make)
    def load():
        path = CACHE / f"{make.__name__}.npy"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(path, make())
        return np.load(path)

    return load


def _stored(name):
    return np.load(SHARED / f"{name}.npz")["vectors"].astype(np.float32)


def study():
    return _stored("study-500")


def fashion():
    return _stored("fashion-3000")


def labelled():
    """Vectors and labels, by name."""
    digits = load_digits()
    questions = pq.read_table(SHARED / "banking-3000.parquet").to_pydict()
    return {
        "digits": (digits.data.astype(np.float32) / 16, digits.target),
        "banking, MiniLM": (np.array(questions["minilm"], np.float32), np.array(questions["label"])),
        "fashion": (fashion() / fashion().max(), np.load(SHARED / "fashion-3000.npz")["labels"]),
        "study": (study(), np.load(SHARED / "study-500.npz")["labels"]),
    }


def views():
    vectors = _stored("views-12000")
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _encoded_docstrings():
    """For 12,000 sentences from Python's and SciPy's docstrings, MiniLM's vector of each token."""
    import scipy
    import torch
    from transformers import AutoModel, AutoTokenizer

    found = set()
    for path in [
        *Path(sysconfig.get_path("stdlib")).glob("*.py"),
        *Path(scipy.__file__).parent.rglob("*.py"),
    ]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found.update(
                    re.findall(r"[A-Z][a-z ,]{30,150}\.", " ".join((ast.get_docstring(node) or "").split()))
                )
                found.update((ast.get_docstring(node) or "").splitlines()[:1])
    texts = sorted(
        np.random.default_rng(0).choice(sorted(found - {""}), 12_000, replace=False).tolist(), key=len
    )
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    for start in range(0, len(texts), 100):
        tokens = tokenizer(texts[start : start + 100], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**tokens).last_hidden_state.numpy()
        yield from (each[:length] for each, length in zip(states, tokens.attention_mask.sum(1), strict=True))


@kept
def sentences():
    sums = np.array([each.sum(axis=0) for each in _encoded_docstrings()])
    return np.random.default_rng(0).permutation(sums / np.linalg.norm(sums, axis=1, keepdims=True))


@kept
def words():
    """100,000 of those sentences' tokens, each in its context. Nothing was tuned on these."""
    return np.random.default_rng(0).permutation(np.concatenate(list(_encoded_docstrings())))[:100_000]


@kept
def tokens():
    """12,000 of DistilGPT2's token vectors. Nothing was tuned on these."""
    from transformers import AutoModel

    weights = AutoModel.from_pretrained("distilbert/distilgpt2").get_input_embeddings().weight
    return np.random.default_rng(0).permutation(weights.detach().numpy()[256:12_256])  # past the single bytes


def renders(count):
    """The eight views each of some of the study's meshes."""
    from truemap.contract.meshes import Recipe
    from truemap.meshes.pose import posed
    from truemap.meshes.read import read_mesh
    from truemap.meshes.render import render_views

    with tarfile.open(SHARED / "study-meshes.tar.xz") as archive:
        for member in [member for member in archive if member.isfile()][:: 500 // count][:count]:
            mesh = read_mesh(member.name, archive.extractfile(member).read())
            yield render_views(posed(mesh, Recipe.of("facebook/dinov2-base", "upright")))


def stock_pixels(images):
    import torch

    from truemap.meshes.dinov2 import DEVIATION, MEAN

    return ((torch.tensor(images) / 255 - torch.tensor(MEAN)) / torch.tensor(DEVIATION)).permute(0, 3, 1, 2)


@kept
def patches():
    """100,000 of DINOv2's patch vectors, from one view each of the study's meshes."""
    import torch
    from transformers import Dinov2Model

    model = Dinov2Model.from_pretrained("facebook/dinov2-base")
    with torch.inference_mode():
        tokens = [model(stock_pixels(views[1:2])).last_hidden_state[0, 1:] for views in renders(500)]
    return np.random.default_rng(0).permutation(torch.nn.functional.normalize(torch.cat(tokens)).numpy())[
        :100_000
    ]


def blends(base, n, seed=0):
    """Made-up rows for sizes that no real set here has: blends of two real rows, with a little noise."""
    rng = np.random.default_rng(seed)
    first, second = rng.integers(len(base), size=(2, n))
    share = 0.4 * rng.random((n, 1), dtype=np.float32)
    noise = 0.1 * base.std(axis=0) * rng.standard_normal((n, base.shape[1]), dtype=np.float32)
    return (1 - share) * base[first] + share * base[second] + noise


def sample(source, n):
    vectors = source()
    return vectors if n == len(vectors) else np.random.default_rng(0).permutation(vectors)[:n]


def cases(*sizes):
    """For each size, a set that the kernels were tuned on and one that they were not."""
    tuned = {500: study, 3000: fashion, 7500: views, 12_000: views}
    for n in sizes:
        for source in (tuned[n], tokens):
            vectors = sample(source, n)
            yield f"{source.__name__} {n:,} x {vectors.shape[1]}", vectors
