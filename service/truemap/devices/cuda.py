"""Large products on a GPU. The CPU's kernels still settle close calls, so scores are the same."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.devices import ranks
from truemap.devices.cpu import MAX_DIRECT_DIMENSIONS, Cpu, CpuDistances
from truemap.space.device import Distances
from truemap.space.points import Points

MIN_NUMBERS = 5_000_000
"""Fewer are not worth the trip."""
WORKING_BYTES = 2**31
DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/dxg"))


class Cuda(Cpu):
    def __init__(self, torch_device: str = "cuda") -> None:
        self._torch_device = torch_device

    def distances(self, points: Points, all_pairs: bool) -> Distances:
        if points.dim <= MAX_DIRECT_DIMENSIONS:
            return super().distances(points, all_pairs)
        return TorchDistances(points, self._torch_device)


class TorchDistances(CpuDistances):
    def __init__(self, points: Points, torch_device: str) -> None:
        import torch

        super().__init__(points)
        torch.set_float32_matmul_precision("highest")  # the error bound allows for float32, not TF32
        self._rows = torch.as_tensor(points.float32, device=torch_device)
        self._squared_norms = torch.as_tensor(points.squared_norms, device=torch_device)

    def _nearest(self, rows: Indices, columns: Indices, k: int) -> tuple[Indices, Floats]:
        """Only the columns that may be among some row's k nearest come back from the device."""
        products = self._products_there(rows, columns)
        norms = self._squared_norms[rows][:, None]
        estimates = norms + self._squared_norms[columns] - 2 * products
        kth = estimates.topk(k + 1, largest=False).values[:, -1:]  # one more, for the row itself
        is_near = (estimates <= kth + 3 * ranks.error_bound.py_func(kth, norms, self._points.dim)).any(dim=0)
        kept = np.flatnonzero(is_near.cpu().numpy() | np.isin(columns, rows))
        block = self._block(rows, columns[kept], products[:, kept].contiguous().cpu().numpy())
        return ranks.nearest(block, np.searchsorted(columns[kept], rows), k)

    def _products(self, rows: Indices, columns: Indices) -> Floats:
        return self._products_there(rows, columns).cpu().numpy()

    def _products_there(self, rows: Indices, columns: Indices) -> Any:
        return self._rows[rows] @ (self._rows if columns is self._all else self._rows[columns]).T


def is_worthwhile(n_numbers: int) -> bool:
    """Whether there is a GPU with room for vectors of this size, and they are large enough to gain by it."""
    if n_numbers < MIN_NUMBERS or not _has_cuda():
        return False
    import torch

    torch.cuda.empty_cache()
    free_bytes, _ = torch.cuda.mem_get_info()
    return 8 * n_numbers + WORKING_BYTES < free_bytes


@cache
def _has_cuda() -> bool:
    if not any(driver.exists() for driver in DRIVERS):  # spares a machine without a GPU from importing torch
        return False
    import torch

    return torch.cuda.is_available()
