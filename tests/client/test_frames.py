import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.cases import blobs
from truemap_client import ServiceError

VECTORS, LABELS = blobs(40)
IDS = [f"row {row}" for row in range(40)]
TEXTS = [f"The text that row {row} has" for row in range(40)]
COLUMNS = {"text": TEXTS, "label": list(map(str, LABELS)), "embedding": list(VECTORS)}
FRAME = pd.DataFrame(COLUMNS, pd.Index(IDS, name="part"))
TABLES = {
    "pandas": FRAME,
    "pandas, a column for each dimension": pd.DataFrame(VECTORS, IDS).assign(text=TEXTS),
    "pandas, mixed types": FRAME.assign(note=[1, "two"] * 20),
    "polars": pl.DataFrame({"id": IDS, "text": TEXTS, "embedding": VECTORS}),
    "arrow": pa.table({"id": IDS, **COLUMNS}),
}


@pytest.mark.parametrize("case", TABLES)
def test_a_table_is_stored_with_its_index_and_its_texts(client, name, case):
    client.append(name, TABLES[case])
    back = client.rows(name).to_frame()
    assert (back["id"].tolist(), back["text"].tolist()) == (IDS, TEXTS)
    np.testing.assert_array_equal(np.stack(back["vector"]), VECTORS)


def test_pandas_needs_no_arrow(client, name, monkeypatch):
    frame = FRAME.reset_index(drop=True).astype(object)
    monkeypatch.setattr("truemap_client.frames.import_module", lambda name: __import__(f"absent_{name}"))
    assert client.put_set(name, frame).columns.id is None
    assert client.put_set(name, frame[10:]).columns.other == ["text"]
    assert client.rows(name).ids[:2] == ["10", "11"]


def test_results_become_tables_and_print_briefly(client):
    report = client.report(FRAME, projections=["pca"], seeds=1)
    layout = report["pca"]
    assert report.to_frame().set_index("name").trustworthiness_10["pca"] == layout.scores.trustworthiness[10]
    drawn = layout.to_frame()
    assert (drawn["id"].tolist(), drawn["label"].tolist()) == (IDS, COLUMNS["label"])
    np.testing.assert_array_equal(drawn[["x", "y"]], layout.coordinates)

    placed = client.place(layout, FRAME[:30])
    assert placed.to_frame("polars")["nearest"].to_list() == IDS[:30]
    point = client.point(layout, "row 3", k=5)
    assert point.to_frame("pyarrow")["id"].to_pylist()[:5] == [each.id for each in point.true]
    for result in (layout, placed, point):
        assert "array(" not in repr(result) and len(repr(result).splitlines()) < 16


def test_a_table_is_checked_against_another(client):
    batch = pd.concat([FRAME[18:22].rename(str.upper), FRAME[21:22].rename(str.title)])
    check = client.check(batch, against=FRAME[:19], max_distance=0)
    assert check.to_frame("polars").select("id", "keep", "status", "matched").rows() == [
        ("ROW 19", True, "keep", None),
        ("ROW 20", True, "keep", None),
        ("ROW 21", True, "keep", None),
        ("ROW 18", False, "leak", "row 18"),
        ("Row 21", False, "duplicate", "ROW 21"),
    ]
    assert any(line.count(TEXTS[18]) == 2 for line in repr(check).splitlines())


def test_rows_of_two_arrays_are_not_one_item_for_having_one_number(client):
    assert client.check(VECTORS[[0, 39]], against=VECTORS[:20], max_distance=0).drop_list() == ["0"]


def test_a_refusal_names_arguments(client):
    with pytest.raises(ServiceError, match="vector_columns='a' or vector_columns='b'"):
        client.report(pd.DataFrame({"a": list(VECTORS), "b": list(VECTORS)}))
    with pytest.raises(ServiceError, match="id_column=False"):
        client.report(FRAME.assign(id=1))


def test_the_client_imports_no_library_of_tables():
    code = (
        "import sys, truemap_client.cli; print({'pandas', 'polars', 'pyarrow', 'truemap'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
