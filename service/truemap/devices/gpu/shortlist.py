"""The approximate neighbour graph, from a product of all pairs in half precision. No score uses it.

The columns are dealt into bins, each bin keeps its nearest, and the k nearest of those are the neighbours. In
a shuffled order a true neighbour is lost only if a nearer one shares its bin: k / (2 * N_BINS) of them.
"""

import math

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor
from torch.nn.functional import pad

from truemap.contract.progress import Progress
from truemap.space.graph import NeighborGraph

N_BINS = 4096
MAX_LOST_SHARE = 0.05
MIN_REACH = 0.01
"""Rounding moves a point by 0.0005 of its length, which garbles a neighbourhood much smaller than this."""
MAX_GARBLED_SHARE = 0.01
MAX_HALF = 60_000
ROWS_BATCH_SIZE = 16_896
TILE_ROWS = 128
TILE_BINS = 64
TILE_DEPTH = 64
N_WARPS = 8
N_STAGES = 3


def half_precision_graph(
    points: Tensor, k: int, batch_entries: int, progress: Progress
) -> NeighborGraph | None:
    """None where it would be poor: for a very large k, or for tight clusters far apart."""
    if k > 2 * N_BINS * MAX_LOST_SHARE:
        return None
    n = len(points)
    order = torch.tensor(np.random.default_rng(0).permutation(n), device=points.device)
    half, unit = _rounded(points.float()[order])
    half_norms = half.float().square().sum(1) / 2
    is_fused = _has_tensor_cores_for_triton(points.device)
    step = ROWS_BATCH_SIZE if is_fused else max(1, batch_entries // n)
    if not is_fused:
        half = pad(half, (0, 0, 0, -n % N_BINS))
    indices = torch.empty((n, k), dtype=torch.int32, device=points.device)
    squared = torch.empty((n, k), device=points.device)
    for first in range(0, n, step):
        progress("neighbours", first / n)
        rows = torch.arange(first, min(n, first + step), device=points.device)
        best, columns = (_fused if is_fused else _plain)(half, half_norms, rows)
        top = best.masked_fill_(columns == rows[:, None], -math.inf).topk(k)
        found = 2 * (half_norms[rows, None] - top.values).clamp_(min=0)
        if (found[:, -1] < 2 * MIN_REACH**2 * half_norms[rows]).float().mean() > MAX_GARBLED_SHARE:
            return None
        indices[order[rows]] = order[columns.gather(1, top.indices)].int()
        squared[order[rows]] = found
    distances = squared.sqrt_().mul_(unit).cpu().numpy()
    return NeighborGraph(np.arange(n), indices.cpu().numpy(), distances, is_exact=False)


def _rounded(points: Tensor) -> tuple[Tensor, float]:
    """The points about their median, at a usual length of 1 whatever the outliers, and that length's unit."""
    sample = points[:N_BINS]
    centre = sample.median(0).values
    unit = float((sample - centre).norm(dim=1).median()) or 1.0
    half = points.sub_(centre).div_(unit).clamp_(-MAX_HALF, MAX_HALF).half()
    return pad(half, (0, -half.shape[1] % TILE_DEPTH)).contiguous(), unit


def _has_tensor_cores_for_triton(place: torch.device) -> bool:
    """A T4 has them, but Triton does not use them before Ampere."""
    return place.type == "cuda" and torch.cuda.get_device_capability(place) >= (8, 0)


def _plain(half: Tensor, half_norms: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """(rows, N_BINS) each bin's largest a.b - |b|^2 / 2, and its column. `half` fills its last bins."""
    if half.is_cuda:
        scores = torch.mm(half[rows], half.T, out_dtype=torch.float32)
    else:
        scores = half[rows].float() @ half.T.float()
    scores -= pad(half_norms, (0, len(half) - len(half_norms)), value=math.inf)
    best, rounds = scores.view(len(rows), -1, N_BINS).max(1)
    return best, rounds * N_BINS + torch.arange(N_BINS, device=half.device)


def _fused(half: Tensor, half_norms: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """As `_plain`, in half the time, since no product is stored."""
    best = torch.empty((len(rows), N_BINS), device=half.device)
    columns = torch.empty_like(best, dtype=torch.int32)
    grid = (triton.cdiv(len(rows), TILE_ROWS), N_BINS // TILE_BINS)
    sizes = (int(rows[0]), len(rows), *half.shape, N_BINS, TILE_ROWS, TILE_BINS, TILE_DEPTH)
    _best_in_bins[grid](half, half_norms, best, columns, *sizes, num_warps=N_WARPS, num_stages=N_STAGES)
    return best, columns


@triton.jit(do_not_specialize=["first", "n_rows", "n"])
def _best_in_bins(
    half: tl.tensor,
    half_norms: tl.tensor,
    best_out: tl.tensor,
    columns_out: tl.tensor,
    first: int,
    n_rows: int,
    n: int,
    dim: int,
    N_BINS: tl.constexpr,
    ROWS: tl.constexpr,
    BINS: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    place = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    row = tl.minimum(first + place, n - 1).to(tl.int64)
    bins = tl.program_id(1) * BINS + tl.arange(0, BINS)
    depth = tl.arange(0, DEPTH)
    best = tl.full((ROWS, BINS), -float("inf"), tl.float32)
    best_start = tl.zeros((ROWS, BINS), tl.int32)
    for start in range(0, n, N_BINS):
        column = tl.minimum(start + bins, n - 1).to(tl.int64)
        score = tl.zeros((ROWS, BINS), tl.float32)
        for axis in range(0, dim, DEPTH):
            left = tl.load(half + row[:, None] * dim + axis + depth[None, :])
            right = tl.load(half + column[None, :] * dim + axis + depth[:, None])
            score = tl.dot(left, right, score)
        score -= tl.load(half_norms + start + bins, mask=start + bins < n, other=float("inf"))[None, :]
        best_start = tl.where(score > best, start, best_start)
        best = tl.maximum(score, best)
    entry = place[:, None] * N_BINS + bins[None, :]
    tl.store(best_out + entry, best, mask=place[:, None] < n_rows)
    tl.store(columns_out + entry, best_start + bins[None, :], mask=place[:, None] < n_rows)
