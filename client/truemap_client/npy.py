"""Sending an array without a second copy of it in memory."""

import io
from typing import Any

import numpy as np
from numpy.lib import format as npy


class NpyFile(io.RawIOBase):
    """Reads as the .npy file of an array."""

    def __init__(self, array: np.ndarray[Any, Any]) -> None:
        about = npy.header_data_from_array_1_0(array)
        header = io.BytesIO()
        npy.write_array_header_2_0(header, about)
        self._header = header.getvalue()
        self._values = array.ravel("F" if about["fortran_order"] else "C").view(np.uint8).data
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, len(self._header) + len(self._values))[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        rest = self._header[self._position :] or self._values[self._position - len(self._header) :]
        count = min(len(buffer), len(rest))
        buffer[:count] = rest[:count]
        self._position += count
        return count
