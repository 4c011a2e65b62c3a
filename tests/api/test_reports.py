import csv
import io
from xml.etree import ElementTree

import numpy as np
import pyarrow.parquet
import pytest
from PIL import Image
from sklearn.manifold import trustworthiness

from tests.cases import METHODS, blobs, npy
from truemap.contract.jobs import Job

VECTORS, LABELS = blobs(60)
IDS = ["=1+1", "Zoë", *map(str, range(58))]


@pytest.fixture(scope="module")
def job(service):
    labels = [label.replace("class 0", "_$<b>\\x$") for label in LABELS]
    request = {"vectors": VECTORS.tolist(), "ids": IDS, "labels": labels, "seeds": 2, "focus": labels[:2]}
    return service.http.post("/v1/reports", json=request).json()


def test_first_contact_is_one_file(http):
    answer = http.post("/v1/reports", files={"file": ("vectors.npy", npy(VECTORS))})
    job = Job.model_validate(answer.json())
    assert (answer.status_code, answer.headers["location"]) == (201, f"/v1/jobs/{job.id}")
    assert [layout.name for layout in job.result.projections] == list(METHODS)
    assert [layout.drift and len(layout.drift.seeds) for layout in job.result.projections] == [None, 5, 5, 5]
    for layout in job.result.projections:
        assert list(layout.scores.trustworthiness) == [5, 10, 20]
        expected = trustworthiness(VECTORS, np.array(layout.coordinates), n_neighbors=10)
        assert layout.scores.trustworthiness[10] == pytest.approx(expected, abs=1e-9)


def test_options_mean_the_same_as_json_as_parts_and_in_the_query(service, name):
    service.http.put(f"/v1/sets/{name}", json={"vectors": VECTORS.tolist(), "metric": "cosine"})
    options, file = {"method": "tsne", "perplexity": 5, "k": 4}, {"file": npy(VECTORS)}
    results = [
        service.result("/v1/projections", json={"set": name, **options}),
        service.result("/v1/projections", files=file, data={**options, "metric": "cosine"}),
        service.result("/v1/projections", files=file, params={**options, "metric": "cosine"}),
    ]
    found = [{**result["projections"][0], "seconds": 0} for result in results]
    assert found[0] == found[1] == found[2]
    assert (found[0]["params"]["perplexity"], found[0]["drift"]) == (5, None)
    assert [results[0]["provenance"][field] for field in ("set", "revision")] == [name, 1]


def test_another_set_is_joined_by_id_under_the_first_sets_metric(service, name, rng):
    order = rng.permutation(60)
    service.http.put(f"/v1/sets/{name}", json={"vectors": VECTORS.tolist(), "metric": "cosine"})
    stretched = VECTORS[order] * rng.uniform(1, 9, (60, 1))
    service.http.put(f"/v1/sets/{name}-copy", json={"vectors": stretched.tolist(), "ids": order.tolist()})
    request = {"set": name, "projections": [{"name": "copy", "set": f"{name}-copy"}]}
    assert (
        service.result("/v1/reports", json=request)["projections"][0]["scores"]["trustworthiness"]["10"] == 1
    )
    service.http.delete(f"/v1/sets/{name}-copy/vectors", params={"id": "17"})
    refused = service.http.post("/v1/reports", json=request)
    assert (refused.status_code, "'17'" in refused.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"set": "both"}, 422, "exactly one of"),
        ({"set": "absent", "vectors": None}, 404, "no set named 'absent'"),
        ({"vectors": [[1], [2]]}, 422, "at least 3 rows"),
        ({"k": [30]}, 422, "at most 29"),
        ({"projections": [{"method": "isomap"}]}, 422, "pca, tsne, umap or sammon"),
        ({"projections": [{"method": "pca", "perplexity": 3}]}, 422, "'perplexity' is not a field"),
        ({"projections": [{"name": "mine", "coordinates": [[0, 1]]}]}, 422, "1 rows for 60"),
        ({"projections": [{"name": "mine", "coordinates": [[0, "x"]]}]}, 422, "row 0, column 1"),
        ({"projections": [{"name": "a", "method": "pca"}] * 2}, 422, "2 layouts are named 'a'"),
    ],
)
def test_a_bad_request_makes_no_job_and_leaves_nothing(service, http, fields, status, cause):
    before = service.blobs()
    answer = http.post("/v1/reports", json={"vectors": VECTORS.tolist(), **fields})
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert service.blobs() <= before


def test_every_export_has_the_coordinates_and_the_point_scores(http, job):
    tsne, path = job["result"]["projections"][1], f"/v1/jobs/{job['id']}/projections/tsne"
    arrays = np.load(io.BytesIO(http.get(path).content))
    assert (arrays["ids"].tolist(), arrays["coordinates"].tolist()) == (IDS, tsne["coordinates"])
    assert arrays["continuity_10"].mean() == pytest.approx(tsne["scores"]["continuity"]["10"])
    assert arrays["drift"].mean() == pytest.approx(tsne["drift"]["mean"])
    columns = pyarrow.parquet.read_table(io.BytesIO(http.get(f"{path}?format=parquet").content)).to_pydict()
    assert (columns["id"], columns["y"]) == (IDS, arrays["coordinates"][:, 1].tolist())
    lines = list(csv.DictReader(io.StringIO(http.get(f"{path}?format=csv").text)))
    assert [line["id"] for line in lines[:2]] == ["'=1+1", "Zoë"]
    assert [float(line["x"]) for line in lines] == columns["x"]


def test_the_sampled_pairs_have_their_true_distances(http, job):
    pairs = np.load(io.BytesIO(http.get(f"/v1/jobs/{job['id']}/pairs").content))
    first, second = ([IDS.index(row_id) for row_id in pairs[side]] for side in "ab")
    sammon = np.array(job["result"]["projections"][3]["coordinates"])
    assert pairs["original"] == pytest.approx(np.linalg.norm(VECTORS[first] - VECTORS[second], axis=1))
    assert pairs["drawn"][3] == pytest.approx(np.linalg.norm(sammon[first] - sammon[second], axis=1))


def test_every_figure_is_drawn_and_labels_stay_text(http, job):
    assert len(job["result"]["figures"]) == 6
    for figure in job["result"]["figures"]:
        image = Image.open(io.BytesIO(http.get(f"/v1/jobs/{job['id']}/figures/{figure}.png").content))
        assert image.width >= 1000
        assert len(image.getcolors(2**24)) > 100
    svg = http.get(f"/v1/jobs/{job['id']}/figures/layouts.svg")
    assert ElementTree.fromstring(svg.content).tag.endswith("svg")
    assert "_$&lt;b&gt;\\x$" in svg.text


def test_figures_of_a_report_without_labels_or_scores(http):
    job = http.post(
        "/v1/projections", json={"vectors": [[1.0]] * 9, "method": "pca", "n_components": 1}
    ).json()
    answers = {
        name: http.get(f"/v1/jobs/{job['id']}/figures/{name}.png")
        for name in ("layouts", "scores", "distances", "stress")
    }
    assert [answer.status_code for answer in answers.values()] == [200, 200, 200, 404]
    assert "needs a Sammon layout" in answers["stress"].json()["detail"]
