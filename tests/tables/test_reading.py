import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import npy, npz
from truemap.contract.errors import InvalidInput, TooLarge
from truemap.tables.reading import read_vector_file
from truemap.tables.validation import upload_of

VECTORS = np.arange(6.0).reshape(3, 2)


def read(data):
    return upload_of(**read_vector_file("file", io.BytesIO(data))).table


@pytest.mark.parametrize(
    "data",
    [
        npy(VECTORS),
        npy(np.asfortranarray(VECTORS)),
        npy(VECTORS.astype(">f4")),
        npz(arr_0=VECTORS),
        npz(vectors=VECTORS, notes=[1]),
    ],
    ids=["plain", "fortran", "big-endian", "one unnamed array", "other arrays too"],
)
def test_arrays_as_people_save_them(data):
    table = read(data)
    assert (table.vectors.tolist(), table.ids, table.labels) == (
        VECTORS.tolist(),
        ["0", "1", "2"],
        [None] * 3,
    )


def test_ids_and_labels_become_text():
    table = read(npz(vectors=VECTORS, ids=np.array([b"007", b"7", "Zoë".encode()]), labels=[1.0, 2.0, 1.0]))
    assert (table.ids, table.labels) == (["007", "7", "Zoë"], ["1", "2", "1"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(VECTORS)[:-5], "damaged or cut short"),
        (npz(vectors=VECTORS)[:-30], "damaged or cut short"),
        (b"1,2\n3,4\n", "not an .npy or .npz file"),
        (b"", "not an .npy or .npz file"),
        (npz(x=VECTORS, y=VECTORS), "no array named 'vectors'"),
        (npz(vectors=VECTORS, ids=np.array(["a", "b", None])), "pickled"),
        (npz(vectors=VECTORS, ids=["a", "b"]), "2 ids for 3 vectors"),
        (npy(VECTORS[0]), r"the shape \(2,\)"),
        (npy(VECTORS > 1), "not bool"),
        (npy(VECTORS * 1j), "not complex128"),
        (npy(np.array([[1, 2], [3, np.nan]], np.float16)), "nan in row 1, column 1"),
        (npy(np.array([[1, 2**53 + 1]])), "row 0, column 1"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InvalidInput, match=message):
        read(data)


def test_a_header_that_claims_too_much_is_refused_before_any_allocation():
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**3)}
    )
    with pytest.raises(TooLarge, match="limit"):
        read(file.getvalue())


@given(
    st.sampled_from([npy(VECTORS), npz(vectors=VECTORS, ids=list("abc"))]), st.randoms(use_true_random=False)
)
def test_damage_gives_a_sound_table_or_a_clear_error(data, random):
    damaged = bytearray(data)
    for _ in range(3):
        damaged[random.randrange(len(data))] = random.randrange(256)
    with suppress(InvalidInput, TooLarge):
        assert np.isfinite(read(bytes(damaged)).vectors).all()
