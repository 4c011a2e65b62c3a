"""Rows keep their other columns, which choose survivors and leave only when they are asked for."""

import io
from datetime import date

import pyarrow.parquet as pq
import pytest

from tests.tables.files import parquet

SECRET = "call me on <b>555-0100</b>"
# Rows a, b and d are duplicates. The dates would be in another order as day/month/year.
COLUMNS = {
    "doc_id": ["a", "b", "c", "d"],
    "text": [SECRET, "please call me", "something else", None],
    "day": [date(2024, 1, 30), date(2024, 11, 2), date(2023, 5, 5), None],
    "price": [10, 9, 1, 100],
    "embedding": [[1.0, 0.0], [1.0, 0.001], [0.0, 1.0], [1.0, 0.0]],
}
FILE = {"file": parquet(COLUMNS)}


def check(service, files=FILE, **fields):
    job = service.http.post("/v1/checks", files=files, params={"min_similarity": 0.99, **fields}).json()
    return job["id"], job["result"]


def table_at(http, path):
    return pq.read_table(io.BytesIO(http.get(path, params={"format": "parquet"}).content))


def test_they_come_back_with_their_types_after_appends_and_deletions(http, name):
    path = f"/v1/sets/{name}/vectors"
    assert http.post(path, files=FILE).json()["other_columns"] == ["text", "day", "price"]
    http.post(path, json={"vectors": [[2, 3]], "ids": ["e"], "other_columns": {"price": [5], "new": [True]}})
    http.delete(path, params={"id": ["a", "d"]})
    assert table_at(http, path).drop("vector").to_pydict() == {
        "id": ["b", "c", "e"],
        "text": ["please call me", "something else", None],
        "day": [date(2024, 11, 2), date(2023, 5, 5), None],
        "price": [9, 1, 5],
        "new": [None, None, True],
    }
    assert http.get(path).json()["other_columns"]["day"] == ["2024-11-02", "2023-05-05", None]


def test_a_known_row_takes_new_ones_only_when_it_is_replaced(http, name):
    path = f"/v1/sets/{name}/vectors"
    for text, on_conflict, stored in (
        ("old", "error", "old"),
        ("new", "error", "old"),
        ("new", "replace", "new"),
    ):
        rows = {"vectors": [[1, 2]], "ids": ["a"], "other_columns": {"text": [text]}}
        http.post(path, json=rows, params={"on_conflict": on_conflict}).raise_for_status()
        assert http.get(path).json()["other_columns"] == {"text": [stored]}


def test_a_column_of_the_wrong_length_is_refused(http, name):
    answer = http.put(f"/v1/sets/{name}", json={"vectors": [[1], [2]], "other_columns": {"text": ["a"]}})
    assert (answer.status_code, "1 entries for 2 vectors" in answer.text) == (422, True)


@pytest.mark.parametrize(
    ("prefer", "kept"), [("first", "ac"), ("day:max", "bc"), ("day:min", "ac"), ("price:max", "cd")]
)
def test_a_column_chooses_the_survivor(service, http, prefer, kept):
    job, result = check(service, prefer=prefer)
    assert result["keep"] == list(kept)
    rows = ["abcd".index(row_id) for row_id in kept]
    wanted = {name: [cells[row] for row in rows] for name, cells in COLUMNS.items()}
    assert table_at(http, f"/v1/jobs/{job}/kept").to_pydict() == wanted


def test_dates_that_could_be_read_two_ways_choose_nothing(http):
    file = b"id,day,e0,e1\na,01/02/2024,1.5,0.5\nb,02/01/2024,1.5,0.5\n"
    answer = http.post("/v1/checks?min_similarity=1&prefer=day:max", files={"file": file})
    assert "row 0 has '01/02/2024'" in answer.json()["error"]["detail"]


def test_a_result_and_a_page_hold_only_the_columns_that_are_asked_for(service, http):
    checked, _ = check(service)
    reported = http.post("/v1/projections?method=pca", files=FILE).json()["id"]
    for path in (f"/v1/jobs/{checked}", f"/v1/jobs/{reported}"):
        for answer in (http.get(path), *(http.get(f"{path}/report.html{q}") for q in ("", "?show=price"))):
            assert answer.is_success and "555-0100" not in answer.text
        page = http.get(f"{path}/report.html?show=text").text
        assert "555-0100" in page and SECRET not in page and "2024-11-02" not in page
        assert http.get(f"{path}/report.html?show=txet").status_code == 422
    layout = f"/v1/jobs/{reported}/projections/pca?format=csv"
    assert SECRET not in http.get(layout).text and SECRET in http.get(f"{layout}&show=text").text


def test_a_known_id_with_a_changed_vector_is_an_update(service, http, name):
    http.put(f"/v1/sets/{name}", json={"ids": list("pqr"), "vectors": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]})
    # p has moved a little and q far. s is new, and t copies r.
    batch = {
        "id": list("pqst"),
        "v": [[1, 0.01, 0], [1, 1, 1], [-1, 0, 0], [0, 0, 2.0]],
        "text": list("PQST"),
    }
    files = {"file": parquet(batch)}
    job, result = check(service, files, against=name)
    assert (result["updates"], result["undecided"]) == (["p", "q"], ["p"])
    assert http.post(f"/v1/sets/{name}/vectors", json={"from_check": job}).status_code == 409

    job, result = check(service, files, against=name, same_id="update")
    assert (result["keep"], [each["id"] for each in result["drop"]]) == (["p", "q", "s"], ["t"])
    change = http.post(f"/v1/sets/{name}/vectors", json={"from_check": job}).json()
    assert (change["added"], change["replaced"]) == (1, 2)
    rows = http.get(f"/v1/sets/{name}/vectors").json()
    assert rows["vectors"] == [[1, 0.01, 0], [1, 1, 1], [0, 0, 1], [-1, 0, 0]]
    assert rows["other_columns"] == {"text": ["P", "Q", None, "S"]}
