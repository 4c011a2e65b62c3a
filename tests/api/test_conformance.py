"""Requests that Schemathesis makes up from `openapi.yaml` get no 5xx, and no answer outside the schema.

`CONFORMANCE_EXAMPLES=100 ./run test tests/api/test_conformance.py` is a long run, with boundary cases.
"""

import os
import subprocess
from pathlib import Path

from tests.cases import blobs
from tests.service import BIN, Service

DOCUMENT = Path(__file__).parents[2] / "openapi.yaml"
CHECKS = [
    "not_a_server_error",
    *(f"{part}_conformance" for part in ("status_code", "content_type", "response_schema")),
]
# Mostly names that exist, so that requests get past their 404.
CONFIGURATION = """
[dictionaries]
jobs = {{ values = ["{job}"] }}
names = {{ values = ["pca", "chairs", "layouts"] }}
sets = {{ values = ["chairs"] }}
[parameters]
"path.job_id" = {{ dictionary = "jobs", probability = 0.8 }}
"path.name" = {{ dictionary = "names", probability = 0.6 }}
"body.set" = {{ dictionary = "sets", probability = 0.8 }}
"""


def test_made_up_requests_get_answers_within_the_schema(tmp_path):
    examples = os.environ.get("CONFORMANCE_EXAMPLES")
    with Service(tmp_path) as service:
        vectors, labels = blobs(40, dim=3)
        service.http.put("/v1/sets/chairs", json={"vectors": vectors.tolist(), "labels": labels})
        job = service.http.post("/v1/projections", json={"set": "chairs", "method": "pca"}).json()["id"]
        (tmp_path / "schemathesis.toml").write_text(CONFIGURATION.format(job=job))
        service.wait_for("/readyz")
        for methods in ("--exclude-method=DELETE", "--include-method=DELETE"):
            command = [
                BIN / "st",
                "run",
                DOCUMENT,
                methods,
                "--url",
                service.url,
                "--checks",
                ",".join(CHECKS),
            ]
            command += ["--seed=0", "--header=Prefer: wait=2", "--suppress-health-check=all"]
            command += (
                ["--max-examples", examples]
                if examples
                else ["--max-examples=3", "--phases=examples,fuzzing"]
            )
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
            print(done.stdout)
            assert done.returncode == 0, done.stderr
        failed = service.http.get("/v1/jobs?status=failed&limit=1000").json()["jobs"]
        assert [job["error"] for job in failed if job["error"]["status"] >= 500] == []
