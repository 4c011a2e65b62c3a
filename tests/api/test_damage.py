"""Stored files that were cut or lost."""

import pytest

from tests.cases import blobs

VECTORS = blobs(20)[0].tolist()


def cut(path):
    path.write_bytes(path.read_bytes()[:-40])


@pytest.mark.parametrize(("output", "route"), [("result.json", ""), ("details.npz", "/projections/pca")])
def test_a_cut_output_is_an_error_that_names_the_remedy(service, http, output, route):
    job_id = http.post("/v1/projections", json={"vectors": VECTORS, "method": "pca"}).json()["id"]
    cut(service.data / f"blobs/results/{job_id}-{output}")
    answer = http.get(f"/v1/jobs/{job_id}{route}")
    assert (answer.status_code, "run the job again" in answer.json()["detail"]) == (500, True)
    assert http.delete(f"/v1/jobs/{job_id}").status_code == 204


@pytest.mark.parametrize("damage", [cut, lambda path: path.unlink()], ids=["cut", "lost"])
def test_a_damaged_set_is_named_with_the_remedy_and_without_a_path(service, http, name, damage):
    before = service.blobs()
    http.put(f"/v1/sets/{name}", json={"vectors": VECTORS})
    [segment] = service.blobs() - before
    damage(segment)
    for problem in (
        http.get(f"/v1/sets/{name}/vectors").json(),
        http.post(f"/v1/sets/{name}/vectors", json={"vectors": VECTORS}).json(),
        http.post("/v1/checks", json={"set": name, "min_similarity": 1}).json()["error"],
    ):
        assert f"The set '{name}'" in problem["detail"] and "replace the set" in problem["detail"]
        assert str(service.data) not in problem["detail"]
    assert http.put(f"/v1/sets/{name}", json={"vectors": VECTORS}).json()["n"] == 20
