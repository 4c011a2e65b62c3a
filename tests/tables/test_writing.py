import csv
import io
import tracemalloc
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
COSINE = Origin(metric="cosine")
WRITERS = {
    "csv": lambda rows: exports.set_as_csv(rows, exports.Names()),
    "json": lambda rows: exports.set_as_json(rows, COSINE),
    "npz": lambda rows: exports.set_as_npz(rows, COSINE, "arrays"),
    "npz with lists": lambda rows: exports.set_as_npz(rows, COSINE, "json"),
    "parquet": lambda rows: exports.set_as_parquet(rows, COSINE, exports.Names()),
}


def exported(file_format, *pieces):
    return b"".join(WRITERS[file_format](exports.StreamedRows(lambda: pieces, pieces[0].dim)))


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
    with patch.multiple(exports, VALUES_BATCH_SIZE=5, BINARY_BATCH_SIZE=5):
        back = read(exported(file_format, upload.table.part(0, 3), upload.table.part(3, 8)))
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
    columns = {"id": ids, "e0": table.vectors[:, 0]}
    for data in (
        exported("csv", table),
        b"".join(writing.csv_chunks(list(columns), writing.rows_of(columns))),
    ):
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
    with np.load(io.BytesIO(b"".join(writing.npz_chunks(arrays)))) as loaded:
        for name, values in arrays.items():
            np.testing.assert_array_equal(loaded[name], np.asarray(values), strict=True)


@pytest.mark.parametrize("file_format", ["npz", "parquet"])
def test_pieces_of_different_types_and_columns_make_one_file(file_format):
    first = upload_of(np.array([[0.5]], "f2"), ["a"]).table
    second = upload_of(np.array([[0.1]]), ["b"], ["late"], other_columns=pa.table({"note": ["x"]})).table
    back = read(exported(file_format, first, second)).table
    assert (back.vectors.tolist(), back.ids, back.labels) == ([[0.5], [0.1]], ["a", "b"], [None, "late"])
    assert back.other.to_pydict() == {"note": [None, "x"]}


@pytest.mark.parametrize("file_format", WRITERS)
def test_an_export_has_only_a_few_pieces_in_memory(file_format):
    def read_pieces():
        return (upload_of(np.ones((8, 2**11)), [f"{at}-{row}" for row in range(8)]).table for at in range(64))

    exported(file_format, next(read_pieces()))  # for its imports
    tracemalloc.start()
    n_chunks = sum(1 for _ in WRITERS[file_format](exports.StreamedRows(read_pieces, 2**11)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert n_chunks >= 64 and peak < 16 * 2**17, "the 64 pieces have 2**17 bytes each"
