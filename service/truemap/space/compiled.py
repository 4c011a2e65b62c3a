"""How kernels are compiled."""

import numba

# Sums may be reordered, which lets loops vectorise. Infinities keep their meaning.
FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}

kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")
parallel_kernel = numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy", parallel=True)
