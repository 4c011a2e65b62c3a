"""Finding the few large entries of a matrix. One pass finds the tiles that have any."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from truemap.contract.arrays import Indices

TILE = 128
TILES_PER_PIECE = 2**18


def at_least(scores: Tensor, least: Tensor) -> Iterator[tuple[Indices, Indices]]:
    """Where a score is not below its row's `least`, some whole rows at a time. NaN passes."""
    n_whole = scores.shape[1] // TILE
    largest = scores[:, : n_whole * TILE].view(len(scores), n_whole, TILE).amax(2)
    may_pass = pad(~(largest < least[:, None]), (0, 1), value=True)  # the columns that are left over
    return _within_tiles(scores, least, may_pass)


def _within_tiles(scores: Tensor, least: Tensor, may_pass: Tensor) -> Iterator[tuple[Indices, Indices]]:
    n = scores.shape[1]
    piece_of_row = may_pass.sum(1).cumsum(0).cpu().numpy() // TILES_PER_PIECE
    starts = np.unique(piece_of_row, return_index=True)[1].tolist()
    for start, end in pairwise([*starts, len(scores)]):
        places, tiles = may_pass[start:end].nonzero().T
        rows = start + places[:, None]
        columns = tiles[:, None] * TILE + torch.arange(TILE, device=scores.device)
        passes = ~(scores[rows, columns.clamp(max=n - 1)] < least[rows]) & (columns < n)
        at, offsets = passes.nonzero().T
        if len(at):
            yield rows[at, 0].int().cpu().numpy(), columns[at, offsets].int().cpu().numpy()
