import io
import json

import numpy as np
import pytest

from tests.cases import npy, npz

AWKWARD_IDS = ["007", "7", "NA", "1e3", "Zoë", "=1+1"]


def test_json_comes_back_exactly_and_can_be_sent_back(http, name, rng):
    rows = {
        "vectors": rng.standard_normal((6, 3)).tolist(),
        "ids": AWKWARD_IDS,
        "labels": ["a", None, "b", "1", "a", "a"],
    }
    created = http.put(f"/v1/sets/{name}", json=rows).json()
    assert [created[field] for field in ("name", "n", "dim", "metric", "revision")] == [
        name,
        6,
        3,
        "euclidean",
        1,
    ]
    read = http.get(f"/v1/sets/{name}/vectors").json()
    assert {field: read[field] for field in rows} == rows
    again = http.post(f"/v1/sets/{name}/vectors", json=read).json()
    assert (again["added"], again["unchanged"], again["revision"]) == (0, 6, 1)


@pytest.mark.parametrize(
    ("dtype", "scale"), [("f2", 1), ("f4", 1e-30), ("f4", 1e25), ("f8", 1e9), ("i1", 30)]
)
def test_files_come_back_exactly_in_both_formats(http, name, rng, dtype, scale):
    vectors = (scale * (1.1 + rng.random((5, 4)))).astype(dtype)
    http.put(f"/v1/sets/{name}?metric=cosine", files={"file": npy(vectors)})
    exported = http.get(f"/v1/sets/{name}/vectors?format=npz").content
    stored = np.load(io.BytesIO(exported))["vectors"]
    assert (stored.dtype, stored.tobytes()) == (vectors.dtype, vectors.tobytes())
    assert http.get(f"/v1/sets/{name}/vectors").json()["vectors"] == vectors.tolist()
    assert http.put(f"/v1/sets/{name}-copy", files={"file": exported}).json()["metric"] == "cosine"


def test_missing_ids_carry_on_and_never_collide(http, name):
    path = f"/v1/sets/{name}/vectors"
    http.post(path, json={"vectors": [[1], [2]]})
    http.post(path, files={"file": npz(vectors=[[3], [4]], ids=["3", "x"])})
    http.delete(path, params={"id": ["3"]})
    http.post(path, json={"vectors": [[5]]})
    read = http.get(path).json()
    assert (read["ids"], read["vectors"]) == (["0", "1", "x", "4"], [[1], [2], [4], [5]])


def test_nothing_is_overwritten_unless_asked(http, name):
    path = f"/v1/sets/{name}/vectors"
    http.post(path, json={"vectors": [[1], [2]], "ids": ["a", "b"]})
    batch = {"vectors": [[9], [3]], "ids": ["a", "c"]}
    refused = http.post(path, json=batch)
    assert (refused.status_code, "'a'" in refused.json()["detail"]) == (409, True)
    assert http.post(path, json={"vectors": [[1]], "ids": ["a"], "labels": ["new"]}).status_code == 409
    assert http.get(path).json()["vectors"] == [[1], [2]]
    counts = http.post(f"{path}?on_conflict=replace", json=batch).json()
    assert (counts["added"], counts["replaced"], counts["revision"]) == (1, 1, 2)
    assert http.get(path).json()["vectors"] == [[9], [2], [3]]


def test_a_retried_append_happens_once(http, name):
    path, headers = f"/v1/sets/{name}/vectors", {"Idempotency-Key": "k"}
    answers = [
        http.post(path, files={"file": npy(np.ones((2, 2)))}, headers=headers).json() for _ in range(2)
    ]
    assert answers[0] == answers[1]
    assert http.get(f"/v1/sets/{name}").json()["n"] == 2
    assert http.post(path, json={"vectors": [[1, 2]]}, headers=headers).status_code == 422


def test_a_set_keeps_its_dimension_and_metric(http, name):
    path = f"/v1/sets/{name}/vectors"
    http.post(path, json={"vectors": [[1, 2]], "metric": "cosine"})
    for body, status, cause in [
        ({"vectors": [[1]]}, 422, "has 2 dimensions"),
        ({"vectors": [[1, 1]], "metric": "euclidean"}, 409, "metric cosine"),
        ({"vectors": [[1, 1], [0, 0]]}, 422, "row 1"),
    ]:
        answer = http.post(path, json=body)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"vectors": [[1, 2], [3, NaN]]}', "nan in row 1, column 1"),
        ('{"vectors": [[1, 2], [1e999, 4]]}', "inf in row 1, column 0"),
        ('{"vectors": [[1, true], [3, 4]]}', "True in row 0, column 1"),
        ('{"vectors": [[1, 2], ["3", 4]]}', "'3' in row 1, column 0"),
        ('{"vectors": [[1, 2], [null, 4]]}', "None in row 1, column 0"),
        ('{"vectors": [[1, 2], [3]]}', "1 columns in row 1"),
        ('{"vectors": [1, 2]}', "as row 0"),
        ('{"vectors": []}', "a list of numbers for each row"),
        ('{"vectors": [[1], [2]], "ids": ["a", "a"]}', "'a', in row 0 and row 1"),
        ('{"vectors": [[1], [2]], "ids": ["a", ""]}', "row 1 is empty"),
        ('{"vectors": [[1], [2]], "labels": ["a"]}', "1 labels for 2 vectors"),
        ('{"vectors": [[1], [0]], "metric": "cosine"}', "row 1"),
        ('{"vectors": [[1]], "metric": NaN}', "'euclidean' or 'cosine'"),
        ('{"vectors": [[1]], "lables": ["a"]}', "'lables' is not a field"),
        ('{"vectors": [[1]', "not valid JSON"),
        ("[[1, 2]]", "must be a JSON object"),
        (json.dumps({"vector": [[0.5] * 768] * 500}), "'vectors' is required"),
    ],
    ids=range(17),
)
def test_bad_input_is_named_briefly_and_nothing_is_lost(http, name, body, cause):
    http.put(f"/v1/sets/{name}", json={"vectors": [[7]]})
    answer = http.put(f"/v1/sets/{name}", content=body)
    assert (answer.status_code, answer.headers["content-type"]) == (422, "application/problem+json")
    assert cause in answer.json()["detail"]
    assert len(answer.content) < 2000
    assert http.get(f"/v1/sets/{name}/vectors").json()["vectors"] == [[7]]


def test_list_replace_and_delete(service, http, name):
    before = service.blobs()
    for suffix in "abca":
        answer = http.put(f"/v1/sets/{name}{suffix}", content='\ufeff{"vectors": [[1]]}').json()
    assert answer["revision"] == 2
    first = http.get("/v1/sets", params={"cursor": name, "limit": 2}).json()
    second = http.get("/v1/sets", params={"cursor": first["next_cursor"], "limit": 1}).json()
    assert [each["name"] for each in first["sets"] + second["sets"]] == [name + suffix for suffix in "abc"]
    assert [http.delete(f"/v1/sets/{name}{suffix}").status_code for suffix in "abca"] == [204, 204, 204, 404]
    assert service.blobs() <= before


def test_a_body_past_the_limit_is_refused_unread(service):
    import http.client

    connection = http.client.HTTPConnection("127.0.0.1", service.port)
    connection.request("PUT", "/v1/sets/huge", headers={"Content-Length": str(2**40)})
    answer = connection.getresponse()
    assert (answer.status, "limit" in json.load(answer)["detail"]) == (413, True)
    connection.close()
