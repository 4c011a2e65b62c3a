"""Finding the few large entries of a matrix."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from truemap.contract.arrays import Indices

PAIRS_PER_PIECE = 2**22


def at_least(scores: Tensor, least: Tensor) -> Iterator[tuple[Indices, Indices]]:
    """Where a score is not below its row's `least`, some whole rows at a time. NaN passes."""
    rows = (~(scores.amax(1) < least)).nonzero()[:, 0]
    passes = ~(scores[rows] < least[rows, None])
    piece_of_row = passes.count_nonzero(1).cumsum(0).cpu().numpy() // PAIRS_PER_PIECE
    starts = np.unique(piece_of_row, return_index=True)[1].tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        places, columns = passes[start:end].nonzero().T
        yield rows[start + places].int().cpu().numpy(), columns.int().cpu().numpy()
