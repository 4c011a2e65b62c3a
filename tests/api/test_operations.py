import subprocess
import sys

import pytest
import torch

from tests.service import Service


def test_probes_info_and_metrics(http):
    assert [http.get(path).status_code for path in ("/healthz", "/readyz", "/docs")] == [200] * 3
    info = http.get("/v1/info").json()
    assert info["device"] in ("cpu", "cuda")
    assert info["limits"]["rows"] >= 1_000_000
    assert 'truemap_jobs{status="queued"}' in http.get("/metrics").text


def test_the_frameworks_own_errors_are_problems_too(http):
    answers = [
        http.get("/nowhere"),
        http.patch("/v1/sets"),
        http.get("/v1/sets?limit=0"),
        http.get("/v1/sets/a;b"),
    ]
    assert [answer.json()["status"] for answer in answers] == [404, 405, 422, 422]
    assert {answer.headers["content-type"] for answer in answers} == {"application/problem+json"}


def test_the_api_process_imports_nothing_heavy():
    code = "import sys, truemap.api.app; print(*{name.partition('.')[0] for name in sys.modules})"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "fastapi" in imported
    assert not imported & {"torch", "umap", "numba", "sklearn", "matplotlib", "trimesh"}


def test_a_second_service_on_the_same_folder_is_refused(service):
    second = subprocess.run(service.command, capture_output=True, text=True, check=False)
    assert (second.returncode, "Another service is using" in second.stderr) == (1, True)


def test_another_web_site_cannot_use_the_service(service, http):
    ours = [{"Origin": service.url}, {"Host": "localhost:1"}, {"Host": "[::1]:1"}, {"Host": "Two.test"}]
    theirs = [{"Origin": "https://other.test"}, {"Origin": "null"}, {"Host": "other.test"}, {"Host": "["}]
    assert [http.get("/v1/sets", headers=each).status_code for each in ours + theirs] == [200] * 4 + [403] * 4


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_without_a_gpu_auto_names_the_cpu_and_cuda_does_not_start(http, tmp_path):
    info = http.get("/v1/info").json()
    assert (info["device"], info["report_device"]) == ("cpu", "cpu")
    refused = Service(tmp_path, "--device", "cuda")
    refused.launch()
    assert refused.process.wait(60) == 1
    assert "--device is cuda, but no GPU works here" in refused.log.read_text()
