import shutil
from pathlib import Path

import pytest

from tests.drills import cluster, kills
from truemap_client.study.shapes import write_seats


@pytest.mark.slow
def test_kills_under_sixteen_clients_lose_nothing(service, tmp_path):
    """It asks for the shared service only so that the kernels are compiled by then."""
    outcome = kills.drill(tmp_path, kills=3, longest_life=1.2)
    assert outcome["acknowledged rows"] and outcome["jobs"]["succeeded"]


@pytest.mark.slow
def test_a_cluster_outlives_a_worker_and_its_backup_restores(servers, service, tmp_path):
    write_seats(tmp_path / "seats", per_class=7)
    archive = Path(shutil.make_archive(tmp_path / "seats", "zip", tmp_path / "seats"))
    assert cluster.drill(tmp_path, servers, archive, service, worker_timeout=2)["meshes"] == 28
