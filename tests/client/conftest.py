import subprocess

import pytest

from tests.service import BIN


@pytest.fixture
def truemap(service, tmp_path, monkeypatch):
    """Runs the installed command in a scratch folder."""
    monkeypatch.setenv("TRUEMAP_URL", service.url)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(*arguments, status=0):
        command = [BIN / "truemap", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
