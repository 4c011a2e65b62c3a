"""Large distance blocks on a GPU. The CPU's kernels still settle close calls, so scores are the same."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from truemap.contract.arrays import Floats, Indices
from truemap.space.ranks import slack

WORTHWHILE_NUMBERS = 5_000_000
DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/dxg"))


class DeviceRows:
    """float32 rows in a torch device's memory."""

    def __init__(self, single: Floats, norms: Floats, device: str) -> None:
        import torch

        torch.set_float32_matmul_precision("highest")  # the slack allows for float32, not TF32
        self._rows, self._norms = (torch.as_tensor(each, device=device) for each in (single, norms))

    def products(self, rows: Indices, columns: Indices) -> Floats:
        return self._products(rows, columns).cpu().numpy()

    def shortlist(self, rows: Indices, columns: Indices, k: int) -> tuple[Indices, Floats]:
        """Those of `columns` that may be among some row's k nearest, or are a row, and their products."""
        products, norms = self._products(rows, columns), self._norms[rows][:, None]
        estimates = norms + self._norms[columns] - 2 * products
        bound = estimates.topk(k + 1, largest=False).values[:, -1:]  # one more, for the row itself
        near = (estimates <= bound + 3 * slack.py_func(bound, norms, self._rows.shape[1])).any(dim=0)
        kept = np.flatnonzero(near.cpu().numpy() | np.isin(columns, rows))
        return columns[kept], products[:, kept].contiguous().cpu().numpy()

    def _products(self, rows: Indices, columns: Indices) -> Any:
        return self._rows[rows] @ (self._rows if len(columns) == len(self._rows) else self._rows[columns]).T


def device_for(numbers: int) -> str | None:
    """The device for rows of this size, if one is worth the trip and has room."""
    if numbers < WORTHWHILE_NUMBERS or not _has_cuda():
        return None
    import torch

    torch.cuda.empty_cache()
    return "cuda" if 8 * numbers + 2**31 < torch.cuda.mem_get_info()[0] else None


@cache
def _has_cuda() -> bool:
    if not any(driver.exists() for driver in DRIVERS):  # spares a machine without a GPU from importing torch
        return False
    import torch

    return torch.cuda.is_available()
