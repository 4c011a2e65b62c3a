"""t-SNE's loss, KL(P || Q), and its gradient. Q is proportional to w = 1 / (1 + d^2) for drawn points."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from truemap.devices.gpu.edges import Edges, edge_tile, most_edges
from truemap.devices.gpu.pairs import differences, own_rows, store_sums
from truemap.devices.gpu.tsne_repulsion import Repulsion

ROWS_PER_PROGRAM = 8
EDGES_PER_STEP = 64


class Divergence:
    def __init__(self, edges: Edges, n_runs: int) -> None:
        self._edges = edges
        self._repulsions = [Repulsion() for _ in range(n_runs)]

    def gradient(self, axes: Tensor, exaggeration: float) -> Tensor:
        gradients = []
        for run, repel in zip(axes, self._repulsions, strict=True):
            push, total = repel(run)
            gradients.append(exaggeration * self._sums(run)[: len(run)] - push / total)
        return 4 * torch.stack(gradients)

    def divergence(self, axes: Tensor) -> float:
        _, total = Repulsion()(axes)
        entropy = torch.special.entr(self._edges.weights).sum(dtype=torch.float64)
        return float(self._sums(axes)[3].sum(dtype=torch.float64) - entropy + total.log())

    def _sums(self, axes: Tensor) -> Tensor:
        n = axes.shape[1]
        sums = axes.new_empty((4, n))
        grid = (triton.cdiv(n, ROWS_PER_PROGRAM),)
        _attraction[grid](axes, *self._edges, sums, n, len(axes) == 3, ROWS_PER_PROGRAM, EDGES_PER_STEP)
        return sums


@triton.jit(do_not_specialize=["axes", "n"])
def _attraction(
    axes: tl.tensor,
    starts: tl.tensor,
    neighbors: tl.tensor,
    affinity: tl.tensor,
    sums: tl.tensor,
    n: int,
    IN_3D: tl.constexpr,
    ROWS: tl.constexpr,
    EDGES: tl.constexpr,
) -> None:
    """Each point's sums of p * w * difference, and of -p * log(w)."""
    row = own_rows(n, ROWS)
    pull_x = tl.zeros((ROWS, EDGES), tl.float32)
    pull_y = tl.zeros_like(pull_x)
    pull_z = tl.zeros_like(pull_x)
    loss = tl.zeros_like(pull_x)
    for offset in range(0, most_edges(starts, row), EDGES):
        other, p = edge_tile(starts, neighbors, affinity, row, offset, EDGES)
        dx, dy, dz = differences(axes, n, row, axes, n, other, IN_3D)
        inverse_w = 1 + dx * dx + dy * dy + dz * dz
        pull = p / inverse_w
        pull_x += pull * dx
        pull_y += pull * dy
        pull_z += pull * dz
        loss += p * tl.log(inverse_w)
    store_sums(sums, n, row, pull_x, pull_y, pull_z, loss)
