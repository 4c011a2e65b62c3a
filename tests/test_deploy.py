"""The files in deploy/."""

import json

import pytest
import yaml
from starlette.responses import Response
from starlette.testclient import TestClient

from tests.conftest import ROOT
from truemap.api.browsers import SameSiteOnly
from truemap.settings import Settings


@pytest.mark.parametrize("manifest", ["kubernetes.yaml", "cluster.kubernetes.yaml"])
def test_the_api_answers_to_each_name_of_its_service(manifest):
    objects = yaml.safe_load_all((ROOT / "deploy" / manifest).read_text())
    api = next(each for each in objects if each["kind"] == "Deployment")
    namespace, hosts, *_ = api["spec"]["template"]["spec"]["containers"][0]["env"]
    assert namespace["valueFrom"]["fieldRef"]["fieldPath"] == "metadata.namespace"
    assert hosts["name"] == "TRUEMAP_ALLOWED_HOSTS"
    settings = Settings(allowed_hosts=hosts["value"].replace(f"$({namespace['name']})", "ml"))
    http = TestClient(SameSiteOnly(Response(), settings.hosts))
    for suffix in ("", ".ml", ".ml.svc", ".ml.svc.cluster.local", ".ml.svc.cluster.local."):
        assert http.get("/", headers={"Host": f"truemap{suffix}:8000"}).status_code == 200
    assert http.get("/", headers={"Host": "truemap.other:8000"}).status_code == 403


def test_the_buckets_rule_aborts_unfinished_uploads_and_expires_no_blob():
    [rule] = json.loads((ROOT / "deploy/s3-lifecycle.json").read_text())["Rules"]
    assert rule["Status"] == "Enabled"
    assert set(rule) == {"ID", "Status", "Filter", "AbortIncompleteMultipartUpload"}
