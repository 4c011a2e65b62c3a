"""Small files that claim or unpack to too much, read in a process whose memory and time are capped."""

import io
import json
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.cases import npy
from tests.tables.files import parquet, read
from truemap.contract.errors import TruemapError
from truemap.contract.limits import LIMITS, Limits
from truemap.tables import validation

MEMORY_BYTES = 2 * 2**30
CPU_SECONDS = 30


def header(shape, descr="<f8"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


def zipped(method=zipfile.ZIP_DEFLATED, claim=None, **members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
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
    "npy: a petabyte": (lambda: header((10**9, 10**5)), "limit is 4,294,967,296"),
    "npy: within the limit, but absent": (lambda: header((10**6, 500)), "claims 4,000,000,000 bytes"),
    "npy: a 4 GB header": (lambda: b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "damaged"),
    "npy: rows": (lambda: npy(np.zeros((LIMITS.rows + 1, 1), "i1")), "limit is 2,000,000"),
    "npz: absent": (lambda: zipped(vectors=header((10**6, 500))), "claims 4,000,000,000 bytes"),
    "npz: two arrays of 3 GB": (lambda: zipped(claim=3 * 10**9, vectors=b"", ids=b""), "limit is 4,294"),
    "npz: an entry that lies too": (lambda: zipped(claim=2**32, vectors=header((10**6, 500))), "memory"),
    "npz: ids of no size": (
        lambda: zipped(vectors=npy([[1]]), ids=header((10**10,), "<U0")),
        "limit is 2,000,000",
    ),
    "npz: bzip2": (lambda: zipped(zipfile.ZIP_BZIP2, vectors=npy([[1]])), "savez_compressed"),
    "parquet: rows": (lambda: repeated(zeros(100_000, 1), 1000), "limit is 2,000,000"),
    "parquet: dimensions": (lambda: parquet(zeros(1, 100_000)), "limit is 65,536"),
    "parquet: 8 GB of zeros": (lambda: repeated(zeros(1000, 1000), 1000), "limit is 4,294,967,296"),
    "parquet: 25 GB of one id": (one_long_id, "limit of 1024 characters"),
    "csv: dimensions": (lambda: b"0.5," * 100_000, "limit is 65,536"),
    "csv: an endless line": (lambda: b"0.5," * 5_000_000, "65,536 dimensions"),
    "csv: rows": (lambda: b"0.5\n" * (LIMITS.rows + 1), "limit is 2,000,000"),
    "json: nesting": (lambda: b"[" * 1_000_000, "recursion limit"),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bombs")
    for at, (make, _) in enumerate(BOMBS.values()):
        (folder / str(at)).write_bytes(make())
    command = [sys.executable, "-m", "tests.tables.test_limits", folder]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(zip(BOMBS, map(json.loads, done.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("case", BOMBS)
def test_a_bomb_is_refused_within_the_caps(refusals, case):
    assert refusals[case]["status"] in (413, 422)
    assert BOMBS[case][1] in refusals[case]["detail"]


@pytest.mark.parametrize("text", ["0.5,0.5\n" * 100, "[0.5, 0.5]\n" * 100], ids=["csv", "jsonl"])
def test_text_is_held_to_the_unpacked_size(monkeypatch, text):
    monkeypatch.setattr(validation, "LIMITS", Limits(body_bytes=1599))
    with pytest.raises(TruemapError, match="unpacks to 1,600 bytes"):
        read(text)


if __name__ == "__main__":
    pa.set_memory_pool(pa.system_memory_pool())  # the default pool reserves address space by the gigabyte
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    for at in range(len(BOMBS)):
        with pytest.raises(TruemapError) as refusal:
            read((Path(sys.argv[1]) / str(at)).read_bytes())
        print(refusal.value.problem.model_dump_json())
