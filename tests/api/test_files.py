"""Vector files in and out, through the service."""

import io
import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from tests.cases import npy
from tests.tables.files import CSV, IDS, LABELS, VECTORS, parquet
from truemap.contract.meshes import Recipe

DIMENSIONS = ["e0", "e1", "e2"]
RENAMED = CSV.replace("id,label", "sku,2024").encode()
NAMING = {"id_column": "sku", "label_column": "2024"}


def stored(http, name):
    rows = http.get(f"/v1/sets/{name}/vectors").json()
    return rows["vectors"], rows["ids"], rows["labels"]


def put(http, name, path):
    return http.put(f"/v1/sets/{name}", files={"file": (path.name, path.read_bytes())})


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("clean.csv", ["id", "label", DIMENSIONS, []]),
        ("excel-semicolon.csv", ["ID", "Label", DIMENSIONS, []]),
        ("title-and-blank-rows.csv", ["id", "label", DIMENSIONS, []]),
        ("pandas-index.csv", ["id", "label", DIMENSIONS, ["Unnamed: 0"]]),
        ("list-column.csv", ["id", "label", ["embedding"], []]),
    ],
)
def test_the_shared_tables_hold_one_set(http, name, shared, file, columns):
    change = put(http, name, shared / "hazards/tables" / file).json()
    assert change["columns"] == dict(zip(("id", "label", "vector", "ignored"), columns, strict=True)) | {
        "other": []
    }
    assert stored(http, name) == (VECTORS, IDS, LABELS)


def test_the_shared_table_without_a_header(http, name, shared):
    change = put(http, name, shared / "hazards/tables/no-header.tsv").json()
    assert change["columns"] == {
        "id": None,
        "label": None,
        "vector": ["0", "1", "2"],
        "other": [],
        "ignored": [],
    }
    assert stored(http, name) == (VECTORS, list("012345"), None)


def test_the_shared_table_with_a_short_row(http, name, shared):
    answer = put(http, name, shared / "hazards/tables/short-row.csv")
    assert (answer.status_code, "line 4 has 4" in answer.json()["detail"]) == (422, True)
    assert http.get(f"/v1/sets/{name}").status_code == 404


def test_every_route_takes_a_table_and_its_options(service, http, name):
    sent = {"files": {"file": RENAMED}, "data": NAMING}
    change = http.post(f"/v1/sets/{name}/vectors", files=sent["files"], params=NAMING).json()
    assert (change["columns"]["label"], stored(http, name)) == ("2024", (VECTORS, IDS, LABELS))
    assert service.result("/v1/projections?method=pca", **sent)["ids"] == IDS
    assert service.result("/v1/reports?seeds=1", **sent)["ids"] == IDS
    check = service.result(f"/v1/checks?max_distance=0&against={name}", **sent)
    assert check["already_present"] == IDS


def test_ids_and_labels_can_come_beside_the_file(http, name):
    path = f"/v1/sets/{name}"
    files = {"file": npy(np.array(VECTORS)), "metadata": "\n".join(LABELS).encode()}
    assert http.put(path, files=files).json()["columns"]["label"] == "0"
    assert stored(http, name)[2] == LABELS
    change = http.put(path, files={"file": CSV.encode()}, data={"ids": json.dumps(list("abcdef"))}).json()
    assert (change["columns"]["id"], change["columns"]["ignored"]) == (None, ["id"])
    assert stored(http, name) == (VECTORS, list("abcdef"), LABELS)


def test_a_copy_takes_ids_only_if_it_has_none(http, name):
    http.put(f"/v1/sets/{name}", files={"file": CSV.encode()})
    path = f"/v1/sets/{name}-copy?ids_from={name}"
    http.put(path, json={"vectors": VECTORS})
    assert stored(http, f"{name}-copy")[1] == IDS
    http.put(path, json={"vectors": [[1]], "ids": ["own"]})
    assert stored(http, f"{name}-copy")[1] == ["own"]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"files": {"file": parquet({"v": [[1, 2, 3], [4]]})}}, "1 columns in row 1"),
        ({"files": {"file": RENAMED}, "data": {"header": "perhaps"}}, "'header'"),
        ({"files": {"file": RENAMED}, "data": {"encoding": "zlib"}}, "no text encoding named 'zlib'"),
        ({"files": {"file": RENAMED}, "data": {"metadata": "labels.tsv"}}, "-F metadata=@"),
        ({"json": {"vectors": [[1]], "lables": ["a"]}}, "'lables' is not a field"),
        ({"json": {"vectors": [[1]]}, "params": {"id_column": "sku"}}, "multipart part 'file'"),
        ({"json": {"vectors": [[1]], "columns": {"id": "sku"}}}, "'columns'"),
    ],
    ids=range(7),
)
def test_a_bad_file_or_option_is_named(http, name, sent, cause):
    answer = http.put(f"/v1/sets/{name}", **sent)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


@pytest.mark.parametrize("file_format", ["json", "npz", "csv", "parquet"])
def test_an_export_can_be_sent_back(http, name, rng, file_format):
    about = {"metric": "cosine", "recipe": Recipe.of("facebook/dinov2-small", "upright").model_dump_json()}
    texts = {"ids": json.dumps([*IDS, "'=1+1", "'tis"]), "labels": json.dumps([*LABELS, None, "@home"])}
    vectors = rng.standard_normal((8, 3), np.float32)
    http.put(f"/v1/sets/{name}", files={"file": npy(vectors)}, data=about | texts).raise_for_status()
    exported = http.get(f"/v1/sets/{name}/vectors?format={file_format}").content
    http.put(f"/v1/sets/{name}-back", files={"file": exported}, data=about if file_format == "csv" else {})
    first, back = (http.get(f"/v1/sets/{each}/vectors").json() for each in (name, f"{name}-back"))
    assert (back, back["vectors"], back["metric"]) == (first, vectors.tolist(), "cosine")
    assert back["recipe"]["pose"] == "upright"


def test_an_empty_set_exports_its_columns(http, name):
    path = f"/v1/sets/{name}/vectors"
    http.post(path, json={"vectors": [[1, 2]]})
    http.delete(path, params={"id": "0"})
    assert http.get(path).json()["vectors"] == []
    assert http.get(f"{path}?format=csv").text == "id,e0,e1\r\n"
    assert pq.read_table(io.BytesIO(http.get(f"{path}?format=parquet").content)).shape == (0, 2)


def test_a_large_json_body_is_read_and_judged_like_a_small_one(http, name, rng):
    vectors = rng.standard_normal((3000, 16)).tolist()
    http.put(f"/v1/sets/{name}", json={"metric": "cosine", "vectors": vectors, "labels": ["]]"] * 3000})
    assert stored(http, name)[::2] == (vectors, ["]]"] * 3000)
    vectors[2900][3] = True
    assert "True in row 2900, column 3" in http.put(f"/v1/sets/{name}", json={"vectors": vectors}).text
