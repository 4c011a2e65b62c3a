"""Every pair within a cutoff: exactly those that float64 brute force finds, a block at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.progress import Progress
from truemap.devices import choose_device
from truemap.duplicates.candidates import CandidateFilter
from truemap.duplicates.vectors import Cutoff, MeasuredPairs, Vectors
from truemap.space.device import DeviceArray

MIN_ROWS = 64

Candidates = tuple[Indices, Indices]


class Search:
    """`cutoff` may be tightened while a search is under way, and holds from its next block."""

    def __init__(self, vectors: Vectors, cutoff: Cutoff) -> None:
        self.vectors = vectors
        self.cutoff = cutoff
        self._device = choose_device(len(vectors))
        with np.errstate(all="ignore"):
            self._filter = CandidateFilter.fitted(vectors, cutoff, self._device.measuring_cost)
            self._projected = self._filter.projected(vectors)

    def within(self, progress: Progress) -> Iterator[MeasuredPairs]:
        """Pairs with a < b, in rising order of b."""
        targets = self._device.put(self._projected.columns)

        def started(rows: slice) -> Iterator[Candidates]:
            progress("duplicates", (rows.start / len(self.vectors)) ** 2)
            return self._candidates(rows, targets[: rows.stop])

        for later, earlier in _overlapped(map(started, self._blocks(len(self.vectors)))):
            ordered = earlier < later
            yield self.cutoff.matching(self.vectors.measure(earlier[ordered], later[ordered]))

    def against(self, other: Vectors) -> Iterator[MeasuredPairs]:
        """Pairs of our row a and `other`'s row b. A catalogue can pass through in pieces."""
        with np.errstate(all="ignore"):
            targets = self._device.put(self._filter.projected(other).columns)
        for ours, theirs in _overlapped(self._candidates(rows, targets) for rows in self._blocks(len(other))):
            yield self.cutoff.matching(self.vectors.measure(ours, theirs, other))

    def _blocks(self, targets: int) -> Iterator[slice]:
        width = self._projected.columns.shape[1]
        step = max(MIN_ROWS, width // 2, self._device.batch_entries // max(1, targets))
        return (slice(start, start + step) for start in range(0, len(self.vectors) if targets else 0, step))

    def _candidates(self, rows: slice, targets: DeviceArray) -> Iterator[Candidates]:
        with np.errstate(all="ignore"):
            probes, least = self._filter.probes(self._projected, rows, self.cutoff)
        pieces = self._device.products_at_least(probes, targets, least)
        return ((places + rows.start, columns) for places, columns in pieces)


def _overlapped(blocks: Iterable[Iterator[Candidates]]) -> Iterator[Candidates]:
    """A block's last piece waits until the next block is started, so a GPU works while that is measured."""
    last: list[Candidates] = []
    for pieces in blocks:
        yield from last
        last = []
        for piece in pieces:
            yield from last
            last = [piece]
    yield from last
