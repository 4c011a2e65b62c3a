"""How kernels are compiled and how they share the cores."""

from contextlib import AbstractContextManager
from functools import cache

import numba
from threadpoolctl import ThreadpoolController

# Sums may be reordered, which lets loops vectorise. Infinities keep their meaning.
FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}

kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")
parallel_kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy", parallel=True)


def single_threaded_blas() -> AbstractContextManager[object]:
    """BLAS threads spin after each call, and would starve the kernels' threads."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401 (SciPy has a BLAS of its own, which must be loaded to be found)

    return ThreadpoolController()
