"""Ordinary vectors that break stock tools, as a user meets them: on the routes that compute."""

import io
import json

import numpy as np
import pytest

from tests.cases import grid, npy

ROUTES = ["/v1/projections?method=pca", "/v1/reports", "/v1/checks?max_distance=0"]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"vectors": [[1, 2], [3, NaN], [5, 6]]}', "row 1, column 1"),
        ('{"vectors": [[1, 2], [1e999, 4], [5, 6]]}', "row 1, column 0"),
        ('{"vectors": [[1, 2], [3, 4], [5, true]]}', "row 2, column 1"),
        ('{"vectors": [[1, 2], [3], [5, 6]]}', "1 columns in row 1"),
        ('{"vectors": [[1], [2], [3]], "ids": ["a", "b", "a"]}', "row 0 and row 2"),
        ('{"vectors": [[1, 2], [0, 0], [5, 6]], "metric": "cosine"}', "row 1"),
    ],
    ids=["NaN", "1e999", "true", "ragged", "duplicate ids", "a zero vector"],
)
def test_a_bad_value_is_named_and_nothing_is_stored(service, http, route, body, cause):
    before = service.blobs()
    answer = http.post(route, content=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert service.blobs() <= before


@pytest.mark.parametrize("route", ["/v1/projections", "/v1/checks"])
def test_a_large_body_that_lacks_a_field_gets_a_short_error(http, route):
    answer = http.post(route, content=json.dumps({"vectors": [[0.5] * 768] * 500}))
    assert (answer.status_code, len(answer.content) < 2000) == (422, True)
    assert any(field in answer.json()["detail"] for field in ("method", "min_similarity"))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_unit_vectors_are_at_distance_zero_from_their_copies(service, http, name, rng, metric):
    vectors = rng.standard_normal((200, 768), np.float32)
    file = {"file": npy(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))}
    http.put(f"/v1/sets/{name}?metric={metric}", files=file)
    leaks = service.result(f"/v1/checks?against={name}&max_distance=0", files=file)["leaks"]
    assert leaks["n_pairs"] == 200
    assert {(pair["distance"], pair["similarity"]) for pair in leaks["pairs"]} == {(0, 1)}


def test_a_grid_scores_one_against_itself_at_the_default_sizes_in_any_order(service, rng):
    for vectors in (grid().tolist(), rng.permutation(grid()).tolist()):
        body = {"vectors": vectors, "projections": [{"coordinates": vectors}]}
        scores = service.result("/v1/reports", json=body)["projections"][0]["scores"]
        assert scores["trustworthiness"] == scores["continuity"] == {"5": 1, "10": 1, "20": 1}


@pytest.mark.parametrize("file_format", ["npz", "csv", "parquet"])
def test_a_large_offset_is_stored_exactly(http, name, rng, file_format):
    vectors, path = rng.standard_normal((20, 4)) + 1e9, f"/v1/sets/{name}"
    http.put(path, files={"file": npy(vectors)})
    http.put(
        path, files={"file": http.get(f"{path}/vectors?format={file_format}").content}
    ).raise_for_status()
    stored = np.load(io.BytesIO(http.get(f"{path}/vectors?format=npz").content))["vectors"]
    assert stored.tobytes() == vectors.tobytes()
