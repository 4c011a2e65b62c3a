"""The record that describes a mesh file. It is cached by the file's content."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGNATURE = np.dtype(
    [
        ("descriptors", "<f4", (2, 56)),  # from samples, so that it is a little noisy, but tolerant
        ("moments", "<f8", 5),  # exact integrals, which only a change of shape moves
        ("radius", "<f8"),  # the RMS radius, in the file's units
        ("diameter", "<f8"),
        ("faces", "<i8"),
        ("has_colors", "?"),
        ("colour", "<f4", 3),  # the mean, or NaN if it is unknown
    ]
)
SIGNATURE_VERSION = "signature 1"
"""Raise this with any change to reading or describing that moves the records."""

Signatures = NDArray[Any]
"""An array of `SIGNATURE`."""
