"""Files that could be read wrongly without any error. Each is read right, or refused by its cause."""

import csv
import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.cases import npy, npz
from tests.tables.files import parquet, read
from truemap.contract.errors import InvalidInput

ROWS = [[0.5, -1.25, 2.5, 0.75], [1.5, 0.25, -3.5, 0.125], [-2.5, 1.75, 0.375, 1.5]]
STRAYS = {"price": [1.5, 2.5, 3.5], "rating": [4.5, 3.5, 2.5]}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def body(first="a"):
    return "".join(
        f"{name},{','.join(map(str, row))}\n" for name, row in zip([first, "b", "c"], ROWS, strict=True)
    )


def from_pandas(columns, index):
    """Parquet with the metadata that pandas writes."""
    file = io.BytesIO()
    about = {"pandas": json.dumps({"index_columns": [index], "columns": []})}
    pq.write_table(pa.table(columns, metadata=about), file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "column"),
    [
        (parquet({**STRAYS, "f": [{"indices": [0, 2, 5, 7], "values": row} for row in ROWS]}), "f.indices"),
        (parquet({**STRAYS, "tokens": [[row, row] for row in ROWS]}), "tokens"),
        (parquet({**STRAYS, "blob": [np.float32(row).tobytes() for row in ROWS]}), "blob"),
        (
            parquet({"scores": [row * 2 for row in ROWS], "embedding": [[row, row] for row in ROWS]}),
            "embedding",
        ),
        (lines(*({"x": 1.5, "y": 2.5, "embedding": "AAAAPw=="} for _ in ROWS)), "embedding"),
    ],
    ids=range(5),
)
def test_stray_numbers_never_stand_in_for_a_vector_that_is_not_read(data, column):
    with pytest.raises(InvalidInput, match=f"'{column}' may hold the vectors"):
        read(data)


def test_a_true_vector_is_read_beside_a_picture_and_named_columns_always_are():
    pictures = {"image": [b"\x89PNG"] * 3}
    series = {f"e{at}": column for at, column in enumerate(np.array(ROWS).T)}
    for columns in ({"embedding": ROWS}, series):
        assert read(parquet(pictures | columns)).table.vectors.tolist() == ROWS
    assert read(parquet(pictures | STRAYS), vector_columns="price,rating").table.dim == 2


@pytest.mark.parametrize(
    "data",
    [
        parquet({**STRAYS, "features": [{"type": 1, "values": row} for row in ROWS]}),
        parquet({**STRAYS, "printed": [str(row) for row in ROWS]}),
        parquet({"x": STRAYS["price"], "y": STRAYS["rating"], "nested": [[row] for row in ROWS]}),
        parquet({"input_ids": [[101, 7, 102], [101, 102], [101, 8, 9, 102]], "pooled": ROWS}),
        lines(*({"_score": 1.5, "_source": {"embedding": row}} for row in ROWS)),
        "score,cell\n" + "".join(f'0.5,"[{row}]"\n' for row in ROWS),
    ],
    ids=range(6),
)
def test_a_nested_or_printed_vector_is_found_among_stray_numbers(data):
    assert read(data).table.vectors.tolist() == ROWS


def test_a_map_of_ids_is_never_read_as_one_row():
    with pytest.raises(InvalidInput, match="no column 'a'"):
        read(json.dumps(dict(zip("abc", ROWS, strict=True))), vector_columns="a")


def test_a_dimension_is_never_lost_to_a_second_delimiter():
    text = "".join(f"{at};{'|'.join(map(str, row))}\n" for at, row in enumerate(ROWS))
    with pytest.raises(InvalidInput, match="another delimiter"):
        read(text, delimiter="|")


@pytest.mark.parametrize(
    "header", ["name,1,2,3,4", "id,400.5,401.0,401.5,402.0", ",1,2,3,4", "doc_id,9,7,5,3"]
)
def test_a_header_of_numbers_is_no_vector(header):
    table = read(f"{header}\n{body()}").table
    assert table.ids == ["a", "b", "c"]
    assert np.sort(table.vectors).tolist() == np.sort(ROWS).tolist()


@pytest.mark.parametrize("header", ["sample,1,2,3,4", "sample,400.5,401.0,401.5,402.0"])
def test_a_first_row_that_may_be_a_header_is_asked_about(header):
    with pytest.raises(InvalidInput, match="header=true or header=false"):
        read(f"{header}\n{body()}")
    assert read(f"{header}\n{body()}", header=True).table.vectors.tolist() == ROWS
    assert len(read(f"{header}\n{body()}", header=False).table) == 4


@pytest.mark.parametrize("word", ["name", "id", "class", "[PAD]"])
def test_a_word_vector_is_no_header_whatever_the_word(word):
    assert read(body(word)).table.ids == [word, "b", "c"]


@pytest.mark.parametrize("first", ["z,,,,", "z,,0.5,,", "z,0.5,1.5,2.5,", ",,,,0.5"])
def test_a_first_row_with_empty_cells_is_never_passed_over(first):
    with pytest.raises(InvalidInput, match=r"[Ll]ine 1|row 0"):
        read(f"{first}\n{body()}")


def test_a_line_too_many_in_the_metadata_shifts_no_label():
    with pytest.raises(InvalidInput, match="metadata has more rows"):
        read(npy(ROWS), metadata="cat\ndog\nowl\nfox\n")
    assert read(npy(ROWS), metadata="label\ncat\ndog\nowl\n").table.labels == ["cat", "dog", "owl"]
    assert read(npy(ROWS), metadata="label\ncat\n\nowl\n").table.labels == ["cat", None, "owl"]
    assert read(npy(ROWS), metadata="pet\ncat\ndog\nowl\n", label_column="pet").table.labels[0] == "cat"


@pytest.mark.parametrize(
    ("data", "ids"),
    [
        (from_pandas({"v": ROWS}, {"kind": "range", "name": None, "start": 4, "stop": 7, "step": 1}), "456"),
        (from_pandas({"v": ROWS}, {"kind": "range", "name": "n", "start": 1, "stop": 7, "step": 2}), "135"),
        (from_pandas({"v": ROWS, "note": list("xyz"), "doc": [7, 8, 9]}, "doc"), "789"),
        (parquet({"text": list("xyz"), "doc_id": [1, 2, 3], "v": ROWS}), "123"),
        (parquet({"user_id": [5, 5, 6], "docId": list("pqr"), "v": ROWS}), "pqr"),
        (parquet({"sku": [7, 8, 9], "v": ROWS}), "789"),
        (lines(*({"key": key, "v": row} for key, row in zip("pqr", ROWS, strict=True))), "pqr"),
        (f"part,e0,e1,e2,e3\n{body()}", "abc"),
        (npz(vectors=ROWS, names=list("pqr"), weights=[1.5, 2, 3]), "pqr"),
    ],
    ids=range(9),
)
def test_a_key_or_an_index_gives_the_ids(data, ids):
    upload = read(data)
    assert (upload.table.ids, upload.table.vectors.tolist()) == (list(ids), ROWS)
    assert upload.columns.id not in (None, *upload.columns.ignored)


@pytest.mark.parametrize(
    "data",
    [
        parquet({"user_id": [5, 5, 6], "v": ROWS}),
        parquet({"text": list("xyz"), "v": ROWS}),
        parquet({"story": ["x" * 2000, "y", "z"], "v": ROWS}),
        from_pandas({"v": ROWS}, {"kind": "range", "name": None, "start": 0, "stop": 3, "step": 1}),
        from_pandas({"v": ROWS}, {"kind": "range", "name": None, "start": 4, "stop": 90, "step": 1}),
        npz(vectors=ROWS, names=["two", "classes"]),
    ],
    ids=range(6),
)
def test_what_names_no_row_gives_no_ids(data):
    assert not read(data).has_ids


def test_every_file_from_the_field_gives_its_expected_result(shared):
    with (shared / "field/expected.tsv").open() as listing:
        cases = [case for case in csv.DictReader(listing, delimiter="\t") if "mesh" not in case["want"]]
    refusals = {}
    for case in cases:
        try:
            table = read((shared / "field" / case["file"]).read_bytes(), case["file"]).table
        except InvalidInput as error:
            assert case["want"] != "read", error  # noqa: PT017
            refusals[case["file"]] = str(error)
            continue
        found = (*table.vectors.shape, table.ids[0], table.labels[0] or "", table.vectors.sum())
        shape = (int(case["rows"]), int(case["dim"]))
        wanted = (*shape, case["first_id"], case["first_label"], float(case["sum"]))
        assert found == pytest.approx(wanted, abs=1e-3), case["file"]
    assert "Git LFS" in refusals["lfs-pointer-a.npy"]
    assert "torch.load" in refusals["torch-a.pt"]


@pytest.mark.parametrize("delimiter", ";\t")
def test_the_commas_of_a_list_are_not_taken_for_the_delimiter(delimiter):
    text = f"doc_id{delimiter}v\n" + "".join(f"{at}{delimiter}{row}\n" for at, row in enumerate(ROWS, 1))
    assert read(text).table.vectors.tolist() == ROWS


def test_an_empty_first_cell_makes_no_header_of_two_numbers():
    with pytest.raises(InvalidInput, match="Line 1 has nothing"):
        read(",1.25,-2\n1.5,0.25,3\n2.5,-1,0.125\n")
