import numpy as np
import pytest

from tests.cases import blobs
from truemap_client import ServiceError

VECTORS, LABELS = blobs(90)


def test_a_layout_answers_for_its_points_after_its_set_has_gone(client, name):
    client.put_set(name, VECTORS, ids=[f"a/b?{row}" for row in range(90)], labels=LABELS, metric="cosine")
    layout = client.project(name, "tsne")
    client.delete_set(name)
    point = client.point(layout, "a/b?4", k=5)
    assert (point.coordinates == layout.coordinates[4]).all()
    assert [each.label for each in point.true] == [LABELS[4]] * 5
    placed = client.place(layout, 2 * VECTORS[:3], ids=["x", "y", "z"])
    assert (placed.coordinates == layout.coordinates[:3]).all()
    assert (placed.ids, placed.nearest[2]) == (["x", "y", "z"], "a/b?2")
    client.delete_job(layout.job)
    with pytest.raises(ServiceError, match="no job"):
        client.place(layout, VECTORS[:3])


def test_a_stored_set_is_placed(client, name):
    layout = client.project(VECTORS, "pca", n_components=3)
    client.put_set(name, VECTORS[:5] + 1e-9)
    assert client.place(layout, name).coordinates == pytest.approx(layout.coordinates[:5], abs=1e-6)


def test_what_does_not_fit_is_refused_with_the_cause(client, http):
    layout = client.project(VECTORS, "pca", metric="cosine")
    for vectors, cause in (
        (VECTORS[:, :5], "20 dimensions, but these have 5"),
        (np.zeros((1, 20)), "is zero"),
    ):
        with pytest.raises(ServiceError, match=cause):
            client.place(layout, vectors)
    with pytest.raises(ServiceError, match="no row with the id 'nobody'"):
        client.point(layout, "nobody")
    other = http.post(
        f"/v1/jobs/{layout.job}/projections/tsne/placements", json={"vectors": VECTORS[:1].tolist()}
    )
    assert other.status_code == 404 and "only ['pca']" in other.json()["detail"]


def test_a_projection_with_a_list_of_values_is_a_sweep(service):
    request = {"method": "tsne", "perplexity": [5, 20], "vectors": VECTORS.tolist()}
    result = service.result("/v1/projections", json=request)
    assert [each["params"]["perplexity"] for each in result["projections"]] == [5, 20]
    assert len(result["sweeps"]) == 1
