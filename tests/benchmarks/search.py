"""All pairs at cosine 0.98, from raw vectors, beside FAISS's flat range search."""

from functools import partial

import faiss
import numpy as np

from tests.benchmarks import data
from tests.benchmarks.timing import best, ratio, seconds
from tests.cases import checked, single_threaded_blas
from truemap.contract.progress import silent
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, Vectors


def ours(vectors):
    with single_threaded_blas():
        return sum(map(len, Search(Vectors(vectors, "cosine"), Cutoff(True, -0.98)).within(silent)))


def theirs(vectors):
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)  # these are at unit length already
    return (len(index.range_search(vectors, 0.98)[2]) - len(vectors)) // 2


def run():
    noise = np.random.default_rng(0).standard_normal((12_000, 768), dtype=np.float32)
    noise /= np.linalg.norm(noise, axis=1, keepdims=True)
    sets = {
        "views": data.views(),
        "sentences": data.sentences(),
        "noise": noise,
        "patches": data.patches()[:40_000],
    }
    for name, vectors in sets.items():
        (flat, their_pairs), (search, our_pairs) = (best(partial(work, vectors)) for work in (theirs, ours))
        whole, _ = best(partial(checked, vectors, metric="cosine", min_similarity=0.98))
        yield {
            "Data": f"{name} {len(vectors):,} x {vectors.shape[1]}",
            "FAISS": seconds(flat),
            "Our search": seconds(search),
            "Ratio": ratio(flat, search),
            "Pairs, FAISS / ours": f"{their_pairs:,} / {our_pairs:,}",
            "Our whole check": seconds(whole),
        }
