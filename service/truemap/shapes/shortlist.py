"""The few meshes before each mesh that are worth aligning with it."""

from collections.abc import Iterable, Iterator

import numpy as np

from truemap.contract.arrays import Floats, Indices, Mask
from truemap.contract.check_requests import Threshold
from truemap.contract.progress import Progress
from truemap.contract.sets import Metric
from truemap.contract.shapes import UNIT_RATIOS
from truemap.contract.signatures import Signatures
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Cutoff, Vectors

DESCRIPTOR_RADIUS = 0.16
TIERS = {0.012: 8, 0.03: 2}
"""How many of its nearest a mesh takes within each distance. Exact copies are within the first."""
STANDS_OUT = 0.7
"""Farther out it takes those that are this much nearer than its third nearest, as in Lowe's ratio test."""
N_LOOKALIKES = 8
N_LIKELY_COPIES = 32
"""Sampling noise hides a true copy among its mirror images and revisions, so the exact moments add these."""
COPY_GAP = 0.01
"""How far a copy's moments, and the logarithm of its size in the nearest common unit, may be off."""
COLOUR_GAP = 0.05
ROUNDING_GAP = 1e-5
COPY_RADIUS = 0.02
"""Of the descriptors."""
MAX_WAITING_PAIRS = 1_000_000

Block = tuple[Indices, Indices, Floats]
"""Pairs, as the later mesh, the earlier one and their gap."""


def by_shape(signatures: Signatures, n_known: int, progress: Progress) -> list[list[int]]:
    """For each mesh, earlier ones, the likeliest first. The first `n_known` are the catalogue's."""
    cutoff = Cutoff(by_similarity=False, dissimilarity=DESCRIPTOR_RADIUS)
    by_area, by_layer = signatures["descriptors"].transpose(1, 0, 2)
    lists: list[list[int]] = [[] for _ in signatures]
    for blocks in _pairs(by_area, "euclidean", cutoff.at(COPY_RADIUS), n_known, progress):
        distinct = (_likely_copies(signatures, later, earlier) for later, earlier, _ in blocks)
        _extend(lists, *_nearest(distinct, N_LIKELY_COPIES)[:2])
    for descriptors in (by_area, by_layer):
        for blocks in _pairs(descriptors, "euclidean", cutoff, n_known, progress):
            later, earlier, dissimilarities = _nearest(blocks, max(TIERS.values()))
            is_worthwhile = _worthwhile(later, dissimilarities)
            _extend(lists, later[is_worthwhile], earlier[is_worthwhile])
    return lists


def by_vector(
    vectors: Floats, metric: Metric, threshold: Threshold, n_known: int, progress: Progress
) -> list[list[int]]:
    """The same, among the pairs whose vectors reach the threshold."""
    lists: list[list[int]] = [[] for _ in vectors]
    for blocks in _pairs(vectors, metric, Cutoff.of(threshold), n_known, progress):
        _extend(lists, *_nearest(blocks, N_LOOKALIKES)[:2])
    return lists


def _extend(lists: list[list[int]], later: Indices, earlier: Indices) -> None:
    for mesh, candidate in zip(later.tolist(), earlier.tolist(), strict=True):
        lists[mesh].append(candidate)


def _worthwhile(later: Indices, dissimilarities: Floats) -> Mask:
    """Without these bounds, a crowded catalogue would cost each mesh many alignments, nearly all in vain."""
    ranks = _ranks(later)
    third_gaps = np.full(later.max(initial=0) + 1, np.inf)
    third_gaps[later[ranks == 2]] = dissimilarities[ranks == 2]
    is_worthwhile = dissimilarities < STANDS_OUT * third_gaps[later]
    for radius, count in TIERS.items():
        is_worthwhile |= (dissimilarities <= radius) & (ranks < count)
    return is_worthwhile


def _pairs(
    vectors: Floats, metric: Metric, cutoff: Cutoff, n_known: int, progress: Progress
) -> list[Iterator[Block]]:
    """With the catalogue, and within the batch. Each gets its own places, so neither crowds out the other."""
    if n_known == len(vectors):
        return []
    search = Search(Vectors(vectors[n_known:], metric), cutoff)
    known = Vectors(vectors[:n_known], metric)
    return [
        (
            (pairs["a"] + n_known, pairs["b"], cutoff.dissimilarities(pairs))
            for pairs in search.against(known)
        ),
        (
            (pairs["b"] + n_known, pairs["a"] + n_known, cutoff.dissimilarities(pairs))
            for pairs in search.within(progress)
        ),
    ]


def _likely_copies(signatures: Signatures, later: Indices, earlier: Indices) -> Block:
    radii, moments, colours = (signatures[field] for field in ("radius", "moments", "colour"))
    ratios = np.abs(np.log(radii[later] / radii[earlier]))
    dissimilarities = np.abs(ratios[:, None] - np.log(UNIT_RATIOS)).min(axis=1)
    dissimilarities = np.maximum(dissimilarities, np.abs(moments[later] - moments[earlier]).max(axis=1))
    dissimilarities = np.fmax(
        dissimilarities, np.abs(colours[later] - colours[earlier]).max(axis=1) * COPY_GAP / COLOUR_GAP
    )
    is_likely = dissimilarities <= COPY_GAP
    # Among equals the earliest comes first, since that is the one that is kept.
    return later[is_likely], earlier[is_likely], dissimilarities[is_likely].clip(ROUNDING_GAP)


def _nearest(blocks: Iterable[Block], k: int) -> Block:
    """For each mesh, the `k` pairs with the least gaps, in order."""

    def best(blocks: list[Block]) -> Block:
        later, earlier, dissimilarities = map(np.concatenate, zip(*blocks, strict=True))
        order = np.lexsort((earlier, dissimilarities, later))
        order = order[_ranks(later[order]) < k]
        return later[order], earlier[order], dissimilarities[order]

    waiting: list[Block] = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    for block in blocks:
        waiting.append(block)
        if sum(len(later) for later, _, _ in waiting[1:]) > MAX_WAITING_PAIRS:
            waiting = [best(waiting)]
    return best(waiting)


def _ranks(later: Indices) -> Indices:
    """Each pair's place among those of its mesh, where they are sorted."""
    return np.arange(len(later)) - np.searchsorted(later, later)
