"""Small files that claim or unpack to too much, read in a process whose memory and time are capped."""

import gzip
import io
import zipfile
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.cases import npy
from tests.tables.files import parquet, read
from truemap.contract.errors import InvalidInput, TooLarge, TruemapError
from truemap.contract.limits import LIMITS, Limits
from truemap.contract.sets import FileOptions
from truemap.jobs.readers import Readers, SentFile, memory_file
from truemap.tables import other_columns, validation
from truemap.tables.reading import read_vector_file
from truemap.tables.validation import upload_of

MEMORY_BYTES = 2**29


def header(shape, descr="<f8"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


def zipped(claim=None, **members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(f"{name}.npy", data)
            archive.getinfo(f"{name}.npy").file_size = claim or len(data)
    return file.getvalue()


def repeated(columns, times):
    """A Parquet file whose footer lists one row group many times."""
    data = parquet(columns)
    metadata, one = (pq.read_metadata(io.BytesIO(data)) for _ in range(2))
    for _ in range(times - 1):
        metadata.append_row_groups(one)
    footer = io.BytesIO()
    metadata.write_metadata_file(footer)
    return data + footer.getvalue().removeprefix(b"PAR1")


def zeros(n, dim):
    return {"v": pa.FixedSizeListArray.from_arrays(np.zeros(n * dim), dim)}


def one_long_id():
    ids = pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int32), ["x" * 500_000])
    return parquet({"id": ids, **zeros(50_000, 1)}, store_schema=False)


BOMBS = {
    "npy: a petabyte": (lambda: header((10**9, 10**5)), "cut short"),
    "npy: within the limit, but absent": (lambda: header((10**6, 500)), "cut short"),
    "npy: a 4 GB header": (lambda: b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "damaged|memory"),
    "npy: rows": (lambda: npy(np.zeros((LIMITS.rows + 1, 1), "i1")), "limit is 2,000,000"),
    "npz: absent": (lambda: zipped(vectors=header((10**6, 500))), "cut short"),
    "npz: two arrays of 3 GB": (lambda: zipped(claim=3 * 10**9, vectors=b"", ids=b""), "limit is 4,294"),
    "npz: an entry that lies too": (lambda: zipped(claim=2**32, vectors=header((10**6, 500))), "cut short"),
    "npz: ids of no size": (
        lambda: zipped(vectors=npy([[1]]), ids=header((10**10,), "<U0")),
        "10,000,000,000 ids",
    ),
    "parquet: rows": (lambda: repeated(zeros(100_000, 1), 1000), "limit is 2,000,000"),
    "parquet: dimensions": (lambda: parquet(zeros(1, 100_000)), "limit is 65,536"),
    "parquet: 8 GB of zeros": (lambda: repeated(zeros(1000, 1000), 1000), "memory"),
    "parquet: 25 GB of one id": (one_long_id, "memory"),
    "csv: dimensions": (lambda: b"0.5," * 100_000, "limit is 65,536"),
    "csv: an endless line": (lambda: b"0.5," * 5_000_000, "limit is 65,536"),
    "csv: rows": (lambda: b"0.5\n" * (LIMITS.rows + 1), "limit is 2,000,000"),
    "gzip: 3 GB of zeros": (lambda: gzip.compress(bytes(10**7)) * 300, "memory"),
    "json: nesting": (lambda: b"[" * 1_000_000, "recursion limit"),
}


@pytest.fixture(scope="module")
def readers():
    with closing(Readers(threads=1, memory_bytes=MEMORY_BYTES)) as started:
        yield started


def read_apart(readers, data):
    with memory_file() as file:
        file.write(data)
        files = {"file": SentFile("file", file)}
        return upload_of(**readers.read(read_vector_file, files, FileOptions()))


@pytest.mark.parametrize("case", BOMBS)
def test_a_bomb_is_refused_and_the_next_file_is_read(readers, case):
    make, cause = BOMBS[case]
    with pytest.raises((InvalidInput, TooLarge), match=cause):
        read_apart(readers, make())
    assert read_apart(readers, npy([[1.5, 2]])).table.vectors.tolist() == [[1.5, 2]]


def test_a_file_that_takes_too_long_is_given_up(readers, monkeypatch):
    monkeypatch.setattr("truemap.jobs.readers.LIMITS", Limits(read_seconds=0))
    with pytest.raises(InvalidInput, match="not read within 0 seconds"):
        read_apart(readers, b'{"id": 1, "v": [0.5]}\n' * 60_000)


def test_other_columns_past_their_limit_are_left_out_unless_they_were_asked_for(monkeypatch):
    monkeypatch.setattr(other_columns, "LIMITS", Limits(other_bytes=1000))
    data = parquet({"vector": [[1.5], [2.5]], "picture": [bytes(600)] * 2, "year": [2023, 2024]})
    assert (read(data).columns.other, read(data).columns.ignored) == (["year"], ["picture"])
    with pytest.raises(TooLarge, match="1,000"):
        read(data, keep_columns="picture")


def test_memory_that_is_only_reserved_does_not_count(readers):
    line = ",".join(["0.12345678901234567"] * 768) + "\n"
    assert read_apart(readers, line.encode() * 2000).table.vectors.shape == (2000, 768)


@pytest.mark.parametrize("text", ["0.5,0.5\n" * 100, "[0.5, 0.5]\n" * 100], ids=["csv", "jsonl"])
def test_text_is_held_to_the_unpacked_size(monkeypatch, text):
    monkeypatch.setattr(validation, "LIMITS", Limits(body_bytes=1599))
    with pytest.raises(TruemapError, match="unpacks to 1,600 bytes"):
        read(text)
