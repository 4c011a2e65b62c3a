import io

import numpy as np
import pytest

from truemap_client.npy import NpyFile

MATRIX = np.arange(6000, dtype=np.float32).reshape(200, 30)


@pytest.mark.parametrize(
    "array",
    [
        MATRIX,
        np.asfortranarray(MATRIX),
        MATRIX[::-2, 1::3],
        MATRIX.astype(">f8"),
        MATRIX[:0],
        MATRIX[0, 0],
        np.array([("a", 1.5)], [("id", "U3"), ("x", "f2")]),
    ],
    ids=["plain", "by columns", "strided", "big-endian", "empty", "one number", "records"],
)
def test_numpy_reads_the_array_back_on_each_try(array):
    file = io.BufferedReader(NpyFile(np.asarray(array)))
    size = file.seek(0, io.SEEK_END)
    for _ in range(2):
        file.seek(0)
        content = b"".join(iter(lambda: file.read(1000), b""))
        assert len(content) == size
        np.testing.assert_array_equal(np.load(io.BytesIO(content)), array, strict=True)
