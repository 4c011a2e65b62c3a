import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import brute_force_matches, near_copies
from truemap.contract.check_requests import Threshold
from truemap.contract.progress import silent
from truemap.devices.cpu import CPU
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, Vectors

STORAGE = {
    "float64": lambda vectors: (vectors, 1),
    "float32": lambda vectors: (vectors.astype(np.float32), 1),
    "float16": lambda vectors: (vectors.astype(np.float16), 1),
    "offset": lambda vectors: (vectors + 1e4, 1),
    "tiny": lambda vectors: ((vectors * 1e-30).astype(np.float32), 1e-30),
    "huge": lambda vectors: ((vectors * 1e25).astype(np.float32), 1e25),
    "a wild row": lambda vectors: (
        vectors * np.where(np.arange(len(vectors)) % 97 == 5, 1e30, 1)[:, None],
        1,
    ),
}
THRESHOLDS = [("min_similarity", value) for value in (1.0, 1 - 1e-12, 0.999999, 0.98, 0.5, -1.0)]
THRESHOLDS += [("max_distance", value) for value in (0.0, 1e-6, 0.02, 1.0)]


def found(blocks):
    return sorted((int(pair["a"]), int(pair["b"])) for block in blocks for pair in block)


def listed(matches):
    return [tuple(pair) for pair in np.argwhere(matches).tolist()]


@settings(max_examples=250)
@given(
    st.sampled_from(list(STORAGE)),
    st.sampled_from(THRESHOLDS),
    st.sampled_from(["euclidean", "cosine"]),
    st.sampled_from([(4, 3), (60, 20), (400, 120)]),
    st.integers(0, 999),
)
def test_the_pairs_are_those_of_brute_force(storage, threshold, metric, shape, seed):
    vectors, scale = STORAGE[storage](near_copies(np.random.default_rng(seed), *shape))
    field, value = threshold
    threshold = {field: value * scale if (field, metric) == ("max_distance", "euclidean") else value}
    batch, catalogue = vectors[::2], vectors[1::2]
    ours = Search(Vectors(batch, metric), Cutoff.of(Threshold(**threshold)))
    assert found(ours.within(silent)) == listed(
        np.triu(brute_force_matches(batch, batch, metric, **threshold), 1)
    )
    assert found(ours.against(Vectors(catalogue, metric))) == listed(
        brute_force_matches(batch, catalogue, metric, **threshold)
    )


def test_a_pair_exactly_on_the_line_matches_and_one_just_past_it_does_not(rng, monkeypatch):
    monkeypatch.setattr(CPU, "batch_entries", 1)
    vectors = Vectors(near_copies(rng, 300, 300, noises=[0.05]), "cosine")
    pairs = np.concatenate(list(Search(vectors, Cutoff(True, -0.99)).within(silent)))
    for pair in pairs[:20]:
        for limit in (Cutoff(True, -pair["similarity"]), Cutoff(False, pair["distance"])):
            assert (pair["a"], pair["b"]) in found(Search(vectors, limit).within(silent))
            tighter = limit.at(np.nextafter(limit.dissimilarity, -np.inf))
            assert (pair["a"], pair["b"]) not in found(Search(vectors, tighter).within(silent))


@pytest.mark.parametrize("min_similarity", [0.98, 0.9])
def test_real_vectors(shared, min_similarity):
    vectors = np.load(shared / "views-12000.npz")["vectors"][:1500]
    ours = Search(Vectors(vectors, "cosine"), Cutoff(True, -min_similarity))
    expected = np.triu(brute_force_matches(vectors, vectors, min_similarity=min_similarity), 1)
    assert found(ours.within(silent)) == listed(expected)
