import csv
import io

import numpy as np
import pytest

from tests.cases import blobs
from truemap.contract.check_results import Check

VECTORS = blobs(20)[0].tolist()


def check(http, **request):
    job = http.post("/v1/checks", json={"min_similarity": 0.999, **request}).json()
    return job["id"], Check.model_validate(job["result"])


def adopt(http, name, job_id):
    return http.post(f"/v1/sets/{name}/vectors", json={"from_check": job_id})


def test_survivors_are_added_once_and_a_second_run_drops_nothing_of_the_catalogue(http, name):
    http.put(f"/v1/sets/{name}", json={"vectors": VECTORS[:2], "ids": ["a", "b"]})
    batch = {
        "vectors": [VECTORS[row] for row in (0, 2, 2, 1)],
        "ids": ["new a", "c", "c again", "b"],
        "labels": list("wxyz"),
    }
    job_id, first = check(http, against=name, **batch)
    assert (first.keep, first.already_present) == (["c"], ["b"])
    assert [(each.id, each.reason, each.matched) for each in first.drop] == [
        ("new a", "leak", "a"),
        ("c again", "duplicate", "c"),
    ]
    assert [rule.value for rule in first.rules] == [1 / 4, 2 / 4]
    assert adopt(http, name, job_id).json() == adopt(http, name, job_id).json()
    rows = http.get(f"/v1/sets/{name}/vectors").json()
    assert (rows["ids"], rows["labels"], rows["vectors"]) == (["a", "b", "c"], [None, None, "x"], VECTORS[:3])
    job_id, second = check(http, against=name, **batch)
    assert (second.keep, second.already_present) == ([], ["c", "b"])
    assert adopt(http, name, job_id).json()["added"] == 0


def test_survivors_go_only_into_the_catalogue_as_it_was_checked(http, name):
    catalogue = {"vectors": VECTORS[:2]}
    http.put(f"/v1/sets/{name}", json=catalogue)
    first, second = (check(http, vectors=VECTORS[5:7], against=name)[0] for _ in range(2))
    unscreened, _ = check(http, vectors=VECTORS[5:7])
    assert adopt(http, f"{name}-other", first).status_code == adopt(http, name, unscreened).status_code == 409
    assert adopt(http, name, first).json()["n"] == 4
    again = check(http, vectors=VECTORS[5:7], against=name)[1]
    assert (again.already_present, again.drop) == (["0", "1"], [])
    assert "has changed" in adopt(http, name, second).json()["detail"]
    http.delete(f"/v1/sets/{name}")
    http.put(f"/v1/sets/{name}", json=catalogue)
    assert adopt(http, name, second).status_code == 409
    same_id, _ = check(http, vectors=VECTORS[9:10], ids=["0"], against=name)
    assert "id_prefix" in adopt(http, name, same_id).json()["detail"]
    assert http.get(f"/v1/sets/{name}/vectors").json()["vectors"] == VECTORS[:2]


def test_a_cut_list_links_to_the_whole(http):
    _, result = check(http, vectors=[[1, 2]] * 60, ids=["=1+1", *range(59)])
    lines = list(csv.DictReader(io.StringIO(http.get(result.duplicates.all_pairs).text)))
    assert (len(result.duplicates.pairs), result.duplicates.n_pairs) == (1000, 1770)
    assert len({(line["a"], line["b"]) for line in lines}) == 1770
    assert lines[0] == {"a": "'=1+1", "b": "0", "similarity": "1.0", "distance": "0.0"}


def test_rules_that_need_no_threshold_run_without_one(http, name):
    request = {"vectors": VECTORS, "projection": {"method": "pca"}, "require": {"spearman": {"min": 0.5}}}
    job_id, result = check(http, min_similarity=None, **request)
    assert (result.verdict, result.threshold, result.duplicates) == ("pass", None, None)
    assert "no threshold" in adopt(http, name, job_id).json()["detail"]


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"min_similarity": None}, 422, "needs a threshold"),
        ({"max_distance": 1}, 422, "not both"),
        ({"min_similarity": 98}, 422, "less than or equal to 1"),
        ({"against": "absent"}, 404, "no set named"),
        ({"vectors": [[1, 2, 3]]}, 422, "has 3 dimensions"),
        ({"vectors": np.zeros((1, 20)).tolist()}, 422, "row 0"),
        ({"metric": "cosine", "min_similarity": None, "max_distance": 1}, 422, "ambiguous"),
        ({"require": {"duplicates": {"max": 0}}}, 422, "'duplicate_rate'"),
        ({"require": {"leak_rate": {}}}, 422, "give min, max or both"),
        ({"require": {"leak_rate": {"max": 0}}, "against": None}, 422, "needs a catalogue"),
        ({"require": {"spearman": {"min": 0}}}, 422, "needs a 'projection'"),
    ],
)
def test_what_cannot_be_checked_is_refused(http, name, fields, status, cause):
    http.put(f"/v1/sets/{name}", json={"vectors": VECTORS})
    answer = http.post(
        "/v1/checks", json={"vectors": VECTORS, "against": name, "min_similarity": 0.9, **fields}
    )
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_calibration_becomes_the_default_and_recipes_must_agree(client, http, name, seats):
    client.embed(name, seats)
    rows = client.rows(name)
    vectors = {"vectors": rows.vectors.tolist(), "recipe": rows.recipe, "against": name}
    assert http.post("/v1/checks", json=vectors).status_code == 422
    calibration = client.calibrate(name, sample=3)
    recall = {step.min_similarity: step.recall for step in calibration.thresholds}[0.98]
    assert set(recall) == {"rotated", "rescaled", "rounded", "decimated", "noised"}
    assert recall["rotated"].value == recall["rescaled"].value == 1 > recall["rotated"].interval[0]
    assert f"{calibration.recommended:g}" in str(calibration).splitlines()[-1]
    client.embed(name, seats / "sofa", id_prefix="more/")
    assert check(http, min_similarity=None, **vectors)[1].threshold.min_similarity == calibration.recommended
    assert client.check(name).threshold is None, "meshes need none"
    client.embed(f"{name}-upright", seats / "sofa", pose="upright")
    refused = http.post("/v1/checks", json={"set": f"{name}-upright", "against": name})
    assert (refused.status_code, "pose upright" in refused.json()["detail"]) == (422, True)
    assert client.check(seats / "sofa", against=f"{name}-upright", min_similarity=1).keep == []
