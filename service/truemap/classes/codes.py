"""Labels as numbers. It imports no kernels, since the API process needs it for the pages."""

from collections.abc import Sequence

import numpy as np

from truemap.contract.arrays import Indices


def codes_of(labels: Sequence[str | None], names: list[str]) -> Indices:
    """Each label's place among the names, or -1."""
    if not names:
        return np.full(len(labels), -1)
    code_of: dict[str | None, int] = {name: code for code, name in enumerate(names)}
    return np.array([code_of.get(label, -1) for label in labels], int)
