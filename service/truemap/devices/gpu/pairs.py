"""What the losses' kernels share. Each program takes some rows, and passes along their pairs in tiles."""

import triton
import triton.language as tl


@triton.jit
def own_rows(n: int, ROWS: tl.constexpr) -> tl.tensor:
    """The last program repeats the last row, and stores the same sums for it again."""
    return tl.minimum(tl.program_id(0) * ROWS + tl.arange(0, ROWS), n - 1)


@triton.jit
def differences(
    axes: tl.tensor, n: int, row: tl.tensor, fixed: tl.tensor, m: int, other: tl.tensor, IN_3D: tl.constexpr
) -> tuple[tl.tensor, tl.tensor, tl.tensor]:
    """Along x, y and z: each row of the n `axes`, less its `other` among the m `fixed` points."""
    dx = tl.load(axes + row)[:, None] - tl.load(fixed + other)
    dy = tl.load(axes + n + row)[:, None] - tl.load(fixed + m + other)
    dz = tl.zeros_like(dx)
    if IN_3D:
        dz = tl.load(axes + 2 * n + row)[:, None] - tl.load(fixed + 2 * m + other)
    return dx, dy, dz


@triton.jit
def store_sums(
    out: tl.tensor, n: int, row: tl.tensor, x: tl.tensor, y: tl.tensor, z: tl.tensor, extra: tl.tensor
) -> None:
    """Into a (4, n) array."""
    tl.store(out + row, tl.sum(x, 1))
    tl.store(out + n + row, tl.sum(y, 1))
    tl.store(out + 2 * n + row, tl.sum(z, 1))
    tl.store(out + 3 * n + row, tl.sum(extra, 1))
