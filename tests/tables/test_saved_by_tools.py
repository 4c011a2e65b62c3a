"""One set, as pandas, polars, Arrow and a spreadsheet library really save it."""

import io
from uuid import UUID

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.tables.files import IDS, LABELS, VECTORS, parquet, read, rows
from truemap.contract.errors import InvalidInput

TEXTS = [f"The text of row {row}, with\na line break" for row in range(6)]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS, "embedding": list(np.float32(VECTORS))}, IDS)
POLARS = pl.DataFrame({"id": IDS, "text": TEXTS, "label": pl.Series(LABELS, dtype=pl.Categorical)})
POLARS = POLARS.with_columns(v=np.array(VECTORS))


def saved(write, **options):
    file = io.BytesIO()
    write(file, **options)
    return file.getvalue()


def saved_again(text, **options):
    return pd.read_csv(io.StringIO(text), **options).to_csv()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    return saved(book.save)


FILES = {
    "pandas, CSV": FRAME.to_csv(),
    "pandas, CSV saved twice": saved_again(FRAME.to_csv(), dtype=str, keep_default_na=False),
    "pandas, CSV of lists of scalars": FRAME.assign(embedding=FRAME.embedding.map(list)).to_csv(),
    "pandas, CSV of printed arrays": FRAME.assign(embedding=FRAME.embedding.map(repr)).to_csv(),
    "pandas, CSV of tuples": FRAME.assign(embedding=list(map(tuple, VECTORS))).to_csv(),
    "pandas, Parquet": saved(FRAME.to_parquet),
    "pandas, Feather": saved(FRAME.to_feather),
    "polars, Parquet": saved(POLARS.write_parquet),
    "polars, Arrow": saved(POLARS.write_ipc),
    "polars, an Arrow stream": saved(POLARS.write_ipc_stream),
    "polars, JSON Lines": saved(POLARS.write_ndjson),
}


@pytest.mark.parametrize("case", FILES)
def test_a_frame_is_the_same_set_and_keeps_its_texts(case):
    upload = read(FILES[case])
    assert rows(upload) == (VECTORS, IDS, LABELS)
    assert upload.table.other.to_pydict() == {"text": TEXTS}


@pytest.mark.parametrize("dim", [2, 3, 16])
@pytest.mark.parametrize("n_saves", [0, 1, 2])
def test_the_column_numbers_and_row_numbers_of_pandas_are_no_data(rng, dim, n_saves):
    vectors = rng.standard_normal((8, dim)).round(4)
    text = pd.DataFrame(vectors).to_csv(index=False)
    for _ in range(n_saves):
        text = saved_again(text)
    upload = read(text)
    assert (upload.table.vectors.tolist(), upload.has_ids) == (vectors.tolist(), False)


def test_binary_uuids_are_ids():
    ids = [UUID(int=2**100 + row) for row in range(6)]
    upload = read(parquet({"id": pa.array([each.bytes for each in ids], pa.binary(16)), "v": VECTORS}))
    assert upload.table.ids == list(map(str, ids))


def test_a_workbook_is_read_from_its_one_sheet_of_numbers():
    table = [["Exported vectors"], [], ["id", "e0", "e1"], [7, 0.1 + 0.2, 1], ["007", 1e-9, 2]]
    data = workbook(about=[["Notes"], ["Version", 2]], first=[[None, *line] for line in table])
    assert rows(read(data))[:2] == ([[pytest.approx(0.3), 1], [1e-9, 2]], ["7", "007"])
    data = workbook(first=table, second=[*table[:-1], ["b", 1.5, 2.5]])
    with pytest.raises(InvalidInput, match="sheet='first' or sheet='second'"):
        read(data)
    assert read(data, sheet="second").table.ids == ["7", "b"]


def test_keep_columns_chooses_the_other_columns():
    data = saved(FRAME.assign(year=2024).to_parquet)
    chosen = read(data, keep_columns="year")
    assert (chosen.table.other.to_pydict(), chosen.columns.ignored) == ({"year": [2024] * 6}, ["text"])
    assert read(data, keep_columns=False).table.other is None
