"""Pairs of rows, stored as pairs of points so that 50,000 copies of a row take one entry, not a billion."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, product
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from truemap.tables.bundle import pack, unpack

PAIR = np.dtype([("a", np.int32), ("b", np.int32), ("similarity", np.float64), ("distance", np.float64)])
IdPair = tuple[str, str, float | None, float | None]
"""Two ids, their similarity and their distance."""


def known(value: float) -> float | None:
    return None if isnan(value) else value


@dataclass(frozen=True)
class PairTable:
    pairs: NDArray[Any]
    """Records of `a`, `b`, `similarity` and `distance`."""
    left: dict[int, list[str]]
    """The ids at each point `a`, and at each `b` too if there is no `right`."""
    right: dict[int, list[str]] | None = None

    def __iter__(self) -> Iterator[IdPair]:
        return chain.from_iterable(map(self.rows_at, self.pairs))

    def rows_at(self, record: Any) -> Iterator[IdPair]:
        """The pairs of rows that one pair of points stands for."""
        a, b, similarity, distance = record.item()
        inner = self.right is None and a == b
        right = self.right or self.left
        for first, second in combinations(self.left[a], 2) if inner else product(self.left[a], right[b]):
            yield first, second, known(similarity), known(distance)

    def to_bytes(self) -> bytes:
        sides = {"left": list(self.left.items()), "right": self.right and list(self.right.items())}
        return pack(sides, {"pairs": self.pairs})

    @classmethod
    def from_bytes(cls, data: bytes) -> "PairTable":
        sides, arrays = unpack(data)
        return cls(arrays["pairs"], dict(sides["left"]), dict(sides["right"]) if sides["right"] else None)
