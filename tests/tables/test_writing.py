import csv
import io
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.tables.files import read, rows
from truemap.contract.sets import Origin
from truemap.tables import exports, writing
from truemap.tables.validation import upload_of

TEXTS = st.text("'=+-@ \t\r\n,;|\"\\#07.eë[]\u2028\ufeff", min_size=1, max_size=6) | st.sampled_from(
    ["id", "NA", "Total", "1.5", "[1, 2]"]
)
WRITERS = {
    "csv": lambda table: b"".join(exports.set_as_csv(table, exports.Names())),
    "json": lambda table: b"".join(exports.set_as_json(table, Origin(metric="cosine"))),
    "npz": lambda table: exports.set_as_npz(table, Origin(metric="cosine")),
    "parquet": lambda table: exports.set_as_parquet(table, Origin(metric="cosine"), exports.Names()),
}


@st.composite
def tables(draw):
    ids = draw(st.lists(TEXTS, min_size=1, max_size=8, unique=True))
    labels = draw(st.lists(st.none() | TEXTS, min_size=len(ids), max_size=len(ids)))
    dtype = np.dtype(draw(st.sampled_from(["f2", "f4", "f8", "i1", "u4"])))
    finite = {"allow_nan": False, "allow_infinity": False}
    elements = st.floats(-1e150, 1e150) if dtype == "f8" else finite if dtype.kind == "f" else None
    vectors = draw(arrays(dtype, (len(ids), draw(st.integers(1, 4))), elements=elements))
    notes = draw(st.none() | st.lists(TEXTS, min_size=len(ids), max_size=len(ids)))
    return upload_of(vectors, ids, labels, other_columns=notes and pa.table({"my note": notes}))


@pytest.mark.parametrize("file_format", WRITERS)
@given(upload=tables())
def test_an_export_comes_back_exactly(file_format, upload):
    with patch.object(exports, "VALUES_BATCH_SIZE", 5):
        back = read(WRITERS[file_format](upload.table))
    assert rows(back) == rows(upload)
    assert (back.table.other and back.table.other.to_pydict()) == (
        upload.table.other and upload.table.other.to_pydict()
    )
    assert back.metric == (None if file_format == "csv" else "cosine")
    assert back.table.vectors.dtype == (
        "f8" if file_format in ("csv", "json") else upload.table.vectors.dtype
    )


def test_a_spreadsheet_sees_no_formula():
    ids = ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "'=1+1", "'tis", "plain"]
    shown = ["'=1+1", "'+1", "'-1", "'@A1", "'\t=1", "' =1", "''=1+1", "'tis", "plain"]
    table = upload_of(-np.ones((len(ids), 1)), ids).table
    for data in (WRITERS["csv"](table), writing.as_csv({"id": ids, "e0": table.vectors[:, 0]})):
        assert list(csv.reader(io.StringIO(data.decode())))[1:] == [[text, "-1.0"] for text in shown]
        assert read(data).table.ids == ids


def test_an_npz_holds_what_numpy_would_save():
    arrays = {
        "strided": np.arange(12.0).reshape(3, 4).T[::2],
        "empty": np.empty((0, 3), "f2"),
        "records": np.array([(1, 0.5)], [("a", "i4"), ("distance", "f8")]),
        "text": "cosine",
        "number": np.float32(1.5),
    }
    with np.load(io.BytesIO(writing.as_npz(arrays))) as loaded:
        for name, values in arrays.items():
            np.testing.assert_array_equal(loaded[name], np.asarray(values), strict=True)
