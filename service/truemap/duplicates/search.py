"""Every pair within a limit: exactly those that float64 brute force finds, a block at a time."""

from collections.abc import Iterator

import numpy as np

from truemap.contract.arrays import Indices
from truemap.contract.progress import Progress
from truemap.duplicates.sieve import Shadows, Sieve
from truemap.duplicates.vectors import Limit, Pairs, Vectors

BLOCK_ENTRIES = 2**21
FEWEST_ROWS = 64


class Search:
    """`limit` may be tightened while a search is under way, and holds from its next block."""

    def __init__(self, vectors: Vectors, limit: Limit) -> None:
        self.vectors, self.limit = vectors, limit
        with np.errstate(all="ignore"):
            self._sieve = Sieve.fitted(vectors, limit)
            self._shadows = self._sieve.shadows(vectors)

    def within(self, progress: Progress) -> Iterator[Pairs]:
        """Pairs with a < b, in rising order of b."""
        for rows in self._blocks(len(self.vectors)):
            progress("duplicates", (rows.start / len(self.vectors)) ** 2)
            later, earlier = self._candidates(rows, self._shadows, rows.stop)
            ordered = earlier < later
            yield self.limit.matching(self.vectors.measure(earlier[ordered], later[ordered]))

    def against(self, other: Vectors) -> Iterator[Pairs]:
        """Pairs of our row a and `other`'s row b. A catalogue can pass through in pieces."""
        with np.errstate(all="ignore"):
            shadows = self._sieve.shadows(other)
        for rows in self._blocks(len(other)):
            yield self.limit.matching(
                self.vectors.measure(*self._candidates(rows, shadows, len(other)), other)
            )

    def _blocks(self, targets: int) -> Iterator[slice]:
        step = max(FEWEST_ROWS, self._shadows.columns.shape[1] // 2, BLOCK_ENTRIES // max(1, targets))
        return (slice(start, start + step) for start in range(0, len(self.vectors) if targets else 0, step))

    def _candidates(self, rows: slice, targets: Shadows, end: int) -> tuple[Indices, Indices]:
        with np.errstate(all="ignore"):
            places, columns = self._sieve.candidates(self._shadows, rows, targets.columns[:end], self.limit)
        return places + rows.start, columns
