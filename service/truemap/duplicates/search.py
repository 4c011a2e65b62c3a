"""Every pair within a cutoff: exactly those that float64 brute force finds, a block at a time."""

from collections.abc import Iterator

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.progress import Progress
from truemap.duplicates.candidates import CandidateFilter, ProjectedRows
from truemap.duplicates.vectors import Cutoff, MeasuredPairs, Vectors

BLOCK_ENTRIES = 2**21
MIN_ROWS = 64


class Search:
    """`cutoff` may be tightened while a search is under way, and holds from its next block."""

    def __init__(self, vectors: Vectors, cutoff: Cutoff) -> None:
        self.vectors = vectors
        self.cutoff = cutoff
        with np.errstate(all="ignore"):
            self._filter = CandidateFilter.fitted(vectors, cutoff)
            self._projected = self._filter.projected(vectors)

    def within(self, progress: Progress) -> Iterator[MeasuredPairs]:
        """Pairs with a < b, in rising order of b."""
        for rows in self._blocks(len(self.vectors)):
            progress("duplicates", (rows.start / len(self.vectors)) ** 2)
            later, earlier = self._candidates(rows, self._projected, rows.stop)
            ordered = earlier < later
            yield self.cutoff.matching(self.vectors.measure(earlier[ordered], later[ordered]))

    def against(self, other: Vectors) -> Iterator[MeasuredPairs]:
        """Pairs of our row a and `other`'s row b. A catalogue can pass through in pieces."""
        with np.errstate(all="ignore"):
            projected = self._filter.projected(other)
        for rows in self._blocks(len(other)):
            yield self.cutoff.matching(
                self.vectors.measure(*self._candidates(rows, projected, len(other)), other)
            )

    def _blocks(self, targets: int) -> Iterator[slice]:
        step = max(MIN_ROWS, self._projected.columns.shape[1] // 2, BLOCK_ENTRIES // max(1, targets))
        return (slice(start, start + step) for start in range(0, len(self.vectors) if targets else 0, step))

    def _candidates(self, rows: slice, targets: ProjectedRows, end: int) -> tuple[Indices, Indices]:
        with np.errstate(all="ignore"):
            places, columns = self._filter.candidates(
                self._projected, rows, targets.columns[:end], self.cutoff
            )
        return places + rows.start, columns
