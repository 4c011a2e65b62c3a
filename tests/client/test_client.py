import shutil

import httpx
import numpy as np
import pytest
import torch

from tests.cases import blobs
from tests.service import free_port
from truemap_client import Client, ServiceError, TruemapError, Unreachable, mesh_files, uploads

VECTORS, LABELS = blobs(60)


class LosesAnswers(httpx.HTTPTransport):
    """Delivers every request, but loses every other answer."""

    sent = 0

    def handle_request(self, request):
        response = super().handle_request(request)
        self.sent += 1
        if self.sent % 2:
            response.close()
            raise httpx.ReadError("lost")
        return response


def test_a_report_is_typed(client):
    report = client.report(VECTORS, labels=LABELS, ids=range(100, 160), seeds=2)
    tsne = report["tsne"]
    assert (tsne.coordinates.shape, tsne.coordinates.dtype) == ((60, 2), np.float64)
    assert tsne.scores.trustworthiness[10] > 0.9
    assert (set(tsne.drift.by_label), report.ids[0]) == (set(LABELS), "100")
    assert f"{tsne.scores.spearman:.3f}" in str(report)


def test_arrays_lists_paths_and_set_names_are_all_sources(client, name, tmp_path):
    np.save(tmp_path / "v.npy", VECTORS)
    client.put_set(name, tmp_path / "v.npy")
    sources = [VECTORS, VECTORS.tolist(), tmp_path / "v.npy", str(tmp_path / "v.npy"), name]
    first, *others = (client.project(source, "sammon").coordinates for source in sources)
    assert all(np.array_equal(first, other) for other in others)
    supplied = client.report(name, projections=[{"name": "mine", "coordinates": first}, "sammon"], seeds=1)
    assert supplied["mine"].scores == supplied["sammon"].scores


def test_coordinates_too_many_for_json_are_fetched(client, rng):
    vectors = rng.standard_normal((50_001, 2)) * [3, 1]
    report = client.report(vectors, projections=["pca"], k=5)
    assert client.job(report.job).result["projections"][0]["coordinates"] is None
    assert abs(np.corrcoef(report["pca"].coordinates[:, 0], vectors[:, 0])[0, 1]) > 0.999
    assert (report.ids[-1], report["pca"].scores.exact) == ("50000", False)
    assert np.isnan(client.layout(report.job, "pca")["trustworthiness_5"]).sum() == 50_001 - 4000


def test_an_append_goes_in_batches_and_says_how_far_it_came(client, name, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH_BYTES", VECTORS[:25].nbytes)
    info = client.append(name, VECTORS, labels=LABELS)
    assert (info.added, info.revision) == (60, 3)
    rows = client.rows(name)
    assert (rows.vectors.tolist(), rows.labels) == (VECTORS.tolist(), LABELS)
    with pytest.raises(ServiceError, match=r"first 25 rows are stored.*row 5, column 0"):
        client.append(name, np.where(np.arange(60)[:, None] == 30, np.nan, VECTORS))
    assert client.delete_rows(name, rows.ids).n == 25


def test_retries_repeat_no_write(service, client, name):
    jobs = len(client.jobs())
    with Client(service.url, transport=LosesAnswers()) as unlucky:
        assert unlucky.append(name, VECTORS).n == 60
        assert unlucky.project(name, "pca").coordinates.shape == (60, 2)
        unlucky.delete_set(name)
    assert len(client.jobs()) == jobs + 1
    assert name not in [each.name for each in client.sets()]


def test_a_folder_is_embedded_in_batches_under_its_own_names(client, name, seats, tmp_path, monkeypatch):
    monkeypatch.setattr(mesh_files, "BATCH_FILES", 2)
    for path in ('pipes/12" Zoë.off', "pipes/.hidden.off", "notes.txt", "b/train/x.OFF", "scene.fbx"):
        (tmp_path / path).parent.mkdir(exist_ok=True, parents=True)
        shutil.copy(seats / "chair/train/chair_0001.off", tmp_path / path)
    result = client.embed(name, tmp_path)
    assert (result.embedded, [failure.id for failure in result.failed]) == (2, ["scene.fbx"])
    rows = client.rows(name)
    assert (rows.ids, rows.labels) == (["b/train/x.OFF", 'pipes/12" Zoë.off'], ["b", "pipes"])
    assert client.renders(name, rows.ids[1]).startswith(b"\x89PNG")


def test_tensors_and_odd_columns_arrive_as_they_were_meant(client, name):
    tensor = torch.tensor([[1.5], [2], [3]], dtype=torch.bfloat16, requires_grad=True)
    client.put_set(name, tensor, ids=np.array([b"1", b"2", b"12"]), labels=[np.float32("nan"), np.True_, 7])
    rows = client.rows(name)
    assert (rows.vectors.tolist(), rows.ids, rows.labels) == (
        [[1.5], [2], [3]],
        ["1", "2", "12"],
        [None, "true", "7"],
    )
    with pytest.raises(TruemapError, match="Give a list"):
        client.delete_rows(name, "12")
    assert client.delete_rows(name, {"12"}).n == 2
    with pytest.raises(TruemapError, match="copy has 60 rows and no ids, but the batch has 2"):
        client.check(name, copy=VECTORS, min_similarity=1)
    assert client.report(VECTORS, labels=np.arange(60) % 3, focus=[0, 1], projections=["pca"]).classes.focus


def test_errors_name_their_cause(client):
    with pytest.raises(ServiceError, match="no set named") as refusal:
        client.report("absent")
    assert refusal.value.status == 404
    with pytest.raises(TruemapError, match="no file absent"):
        client.report("absent.npy")
    with pytest.raises(TruemapError, match="one length"):
        client.report([[1, 2], [3]])
    with pytest.raises(TruemapError, match="cannot be a name"):
        client.delete_set("../jobs")
    with (
        Client(f"http://user:secret@127.0.0.1:{free_port()}", retries=1) as lost,
        pytest.raises(Unreachable) as failure,
    ):
        lost.sets()
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_requests_to_this_machine_pass_no_proxy(service, monkeypatch, host):
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
    for variable in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(variable, f"http://127.0.0.1:{free_port()}")
    with Client(f"http://{host}:{service.port}", retries=0) as client:
        assert client.info()["threads"] >= 1
