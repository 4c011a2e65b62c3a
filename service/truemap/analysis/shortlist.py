"""The few meshes before each mesh that are worth aligning with it."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.contract.checks import Threshold
from truemap.contract.progress import Progress
from truemap.contract.sets import Metric
from truemap.contract.shapes import UNIT_RATIOS
from truemap.contract.signatures import Signatures
from truemap.duplicates.search import Search
from truemap.duplicates.vectors import Limit, Vectors
from truemap.space.compiled import single_threaded_blas

DESCRIPTOR_RADIUS = 0.1
"""Exact copies are within 0.01, and 98% of decimated ones within this."""
N_NEAREST = 5
N_LIKELY_COPIES = 32
"""Sampling noise hides a true copy among its mirror images and revisions, so the exact moments add these."""
COPY_GAP = 0.01
"""How far a copy's moments, and the logarithm of its size in the nearest common unit, may be off."""
COLOUR_GAP = 0.05
MAX_WAITING_PAIRS = 1_000_000

Block = tuple[Indices, Indices, Floats]
"""Pairs, as the later mesh, the earlier one and their gap."""


def by_shape(progress: Progress, signatures: Signatures, n_known: int) -> list[list[int]]:
    """For each mesh, earlier ones, the likeliest first. The first `n_known` are the catalogue's."""
    limit = Limit(by_similarity=False, gap=DESCRIPTOR_RADIUS)

    def copy_gaps(a: Indices, b: Indices) -> Floats:
        return _copy_gaps(signatures, a, b)

    by_area, by_layer = signatures["descriptors"].transpose(1, 0, 2)
    first = _shortlists(by_area, "euclidean", limit, n_known, progress, copy_gaps)
    second = _shortlists(by_layer, "euclidean", limit, n_known, progress, None)
    return [ours + theirs for ours, theirs in zip(first, second, strict=True)]


def by_vector(
    progress: Progress, vectors: Floats, metric: Metric, threshold: Threshold, n_known: int
) -> list[list[int]]:
    """The same, among the pairs whose vectors reach the threshold."""
    return _shortlists(vectors, metric, Limit.of(threshold), n_known, progress, None)


def _shortlists(
    vectors: Floats,
    metric: Metric,
    limit: Limit,
    n_known: int,
    progress: Progress,
    copy_gaps: Callable[[Indices, Indices], Floats] | None,
) -> list[list[int]]:
    lists: list[list[int]] = [[] for _ in vectors]
    if n_known == len(vectors):
        return lists
    with single_threaded_blas():
        for blocks in _pairs(vectors, metric, limit, n_known, progress):
            nearest = _Nearest(N_NEAREST)
            copies = _Nearest(N_LIKELY_COPIES)
            for later, earlier, gaps in blocks:
                nearest.add(later, earlier, gaps)
                if copy_gaps:
                    gaps = copy_gaps(later, earlier)
                    is_likely = gaps <= COPY_GAP
                    copies.add(later[is_likely], earlier[is_likely], gaps[is_likely])
            for mesh, candidate in chain(copies, nearest):
                lists[mesh].append(candidate)
    return lists


def _pairs(
    vectors: Floats, metric: Metric, limit: Limit, n_known: int, progress: Progress
) -> list[Iterator[Block]]:
    """With the catalogue, and within the batch. Each gets its own places, so neither crowds out the other."""
    search = Search(Vectors(vectors[n_known:], metric), limit)
    known = Vectors(vectors[:n_known], metric)
    return [
        ((pairs["a"] + n_known, pairs["b"], limit.gaps(pairs)) for pairs in search.against(known)),
        (
            (pairs["b"] + n_known, pairs["a"] + n_known, limit.gaps(pairs))
            for pairs in search.within(progress)
        ),
    ]


def _copy_gaps(signatures: Signatures, a: Indices, b: Indices) -> Floats:
    radii, moments, colours = (signatures[field] for field in ("radius", "moments", "colour"))
    ratios = np.abs(np.log(radii[a] / radii[b]))
    gaps = np.abs(ratios[:, None] - np.log(UNIT_RATIOS)).min(axis=1)
    gaps = np.maximum(gaps, np.abs(moments[a] - moments[b]).max(axis=1))
    return np.fmax(gaps, np.abs(colours[a] - colours[b]).max(axis=1) * COPY_GAP / COLOUR_GAP)


class _Nearest:
    """For each mesh, the `k` pairs with the least gaps, of all that were added."""

    def __init__(self, k: int) -> None:
        self._k = k
        self._blocks: list[Block] = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
        self._n_waiting = 0

    def add(self, later: Indices, earlier: Indices, gaps: Floats) -> None:
        self._blocks.append((later, earlier, gaps))
        self._n_waiting += len(later)
        if self._n_waiting > MAX_WAITING_PAIRS:
            self._blocks = [self._best()]
            self._n_waiting = 0

    def __iter__(self) -> Iterator[tuple[int, int]]:
        later, earlier, _ = self._best()
        return zip(later.tolist(), earlier.tolist(), strict=True)

    def _best(self) -> Block:
        later, earlier, gaps = map(np.concatenate, zip(*self._blocks, strict=True))
        order = np.lexsort((earlier, gaps, later))
        ranks = np.arange(len(order)) - np.searchsorted(later[order], later[order])
        best = order[ranks < self._k]
        return later[best], earlier[best], gaps[best]
