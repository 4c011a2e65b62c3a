"""How kernels are compiled."""

from typing import Any

import numba
import numpy as np
from numba.extending import overload

# Sums may be reordered, which lets loops vectorise. Infinities keep their meaning.
FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}

kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")
parallel_kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy", parallel=True)


def clip(values: Any, low: float, high: float) -> Any:
    """For kernels that also run on torch's tensors. numba fuses this with its neighbours, unlike np.clip."""
    return values.clip(low, high)


@overload(clip, inline="always", strict=False)
def _clip(values: Any, low: Any, high: Any) -> Any:
    return lambda values, low, high: np.minimum(np.maximum(values, low), high)


def single(values: Any) -> Any:
    """For the same kernels. Arithmetic with Python's floats stays float32 in torch, but not in numba."""
    return values


@overload(single, inline="always", strict=False)
def _single(values: Any) -> Any:
    return lambda values: _to_float32(values)


@numba.vectorize(cache=True)
def _to_float32(value: Any) -> Any:
    return np.float32(value)
