from decimal import Decimal
from uuid import UUID

import numpy as np
import pyarrow as pa
import pytest

from tests.tables.files import IDS, LABELS, VECTORS, parquet, read, rows
from truemap.contract.errors import InvalidInput

MATRIX = np.array(VECTORS, np.float32)


@pytest.mark.parametrize(
    ("columns", "dtype"),
    [
        ({"embedding": VECTORS, "tags": [["a"]] * 6, "year": range(6)}, "f8"),
        ({"v": pa.array(VECTORS, pa.large_list(pa.float32()))}, "f4"),
        ({"v": pa.FixedSizeListArray.from_arrays(MATRIX.astype("f2").ravel(), 3)}, "f2"),
        ({"v": pa.FixedShapeTensorArray.from_numpy_ndarray(MATRIX)}, "f4"),
        ({"0": MATRIX[:, 0], "1": MATRIX[:, 1], "2": MATRIX[:, 2], "__index_level_0__": range(6)}, "f4"),
        ({"x": MATRIX[:, 0], "y": MATRIX[:, 1], "z": [Decimal(row[2]) for row in VECTORS]}, "f8"),
    ],
    ids=["lists", "large lists", "fixed lists", "a tensor", "columns", "columns of several types"],
)
def test_each_kind_of_column_is_the_same_set(columns, dtype):
    texts = {"id": IDS, "label": pa.array(LABELS).dictionary_encode()}
    upload = read(parquet(texts | columns, row_group_size=4))
    assert (rows(upload), upload.table.vectors.dtype) == ((VECTORS, IDS, LABELS), dtype)


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_ids_in_each_encoding(encoding):
    data = parquet({"id": IDS, "v": VECTORS}, use_dictionary=False, column_encoding={"id": encoding})
    assert read(data).table.ids == IDS


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([2**60 + 1, None], [str(2**60 + 1), None]),
        ([1.0, np.nan], ["1", None]),
        ([True, False], ["true", "false"]),
        (["Zoë".encode(), None], ["Zoë", None]),
        ([None, None], [None, None]),
        (pa.array([UUID(int=1).bytes, None], pa.uuid()), [str(UUID(int=1)), None]),
    ],
    ids=range(6),
)
def test_labels_of_any_type_become_text(values, labels):
    assert read(parquet({"label": values, "v": [[1], [2]]})).table.labels == labels


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (parquet({"v": [[1, 2], [3], [4, 5, 6]]}), "1 columns in row 1, but 2 in row 0"),
        (parquet({"v": [[1, 2], None]}), "Row 1 has no vector"),
        (parquet({"v": [[1, 2], [3, None]]}), "nan in row 1, column 1"),
        (parquet({"e0": [1, None], "e1": [1, 2]}), "nan in row 1, column 0"),
        (parquet({"e0": [1.5], "e1": [2.5], "e2": ["n/a"]}), "'n/a' in the column 'e2'"),
        (parquet({"id": [["a"]], "v": [[1]]}), "several values"),
        (parquet({"v": [[1]]})[:-9], "damaged or cut short"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(data, message):
    with pytest.raises(InvalidInput, match=message):
        read(data)
