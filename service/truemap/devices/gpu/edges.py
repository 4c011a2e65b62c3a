"""An undirected graph on the GPU."""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from truemap.space.device import WeightedNeighbors


class Edges(NamedTuple):
    """A CSR matrix."""

    starts: Tensor
    neighbors: Tensor
    weights: Tensor


def undirected(neighbors: WeightedNeighbors, place: str, fuzzy: bool) -> Edges:
    """A pair's weights v and w become v + w, or v + w - v * w if `fuzzy`. By a sort, so that runs repeat."""
    indices, weights = (torch.tensor(each, device=place) for each in neighbors)
    n, k = indices.shape
    rows = torch.arange(n, device=indices.device).repeat_interleave(k)
    columns = indices.flatten().long()
    pairs, order = torch.cat([rows * n + columns, columns * n + rows]).sort()
    forward = weights.flatten().repeat(2)[order]
    backward = torch.where(pairs.roll(-1) == pairs, forward.roll(-1), 0)
    both = forward + backward - forward * backward if fuzzy else forward + backward
    is_first = pairs != pairs.roll(1)
    pairs = pairs[is_first]
    starts = torch.searchsorted(pairs, torch.arange(n + 1, device=pairs.device) * n)
    return Edges(starts, (pairs % n).int(), both[is_first])


@triton.jit
def most_edges(starts: tl.tensor, row: tl.tensor) -> tl.tensor:
    return tl.max(tl.load(starts + row + 1) - tl.load(starts + row)).to(tl.int32)


@triton.jit
def edge_tile(
    starts: tl.tensor,
    neighbors: tl.tensor,
    weights: tl.tensor,
    row: tl.tensor,
    offset: int,
    EDGES: tl.constexpr,
) -> tuple[tl.tensor, tl.tensor]:
    """The other ends and the weights of some of each row's edges. Past its last, the weight is 0."""
    edge = tl.load(starts + row)[:, None] + offset + tl.arange(0, EDGES)[None, :]
    exists = edge < tl.load(starts + row + 1)[:, None]
    return tl.load(neighbors + edge, mask=exists, other=0), tl.load(weights + edge, mask=exists, other=0)
