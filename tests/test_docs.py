"""The docs' `sh` and `python` examples run, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.service import BIN

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem}-{language}")
    for page in PAGES
    for language, code in re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE
    )
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(service, tmp_path, language, code):
    if "curl " in code and not shutil.which("curl"):
        pytest.skip("no curl on the PATH")
    code = code.replace("localhost:8000", f"127.0.0.1:{service.port}")
    command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
    environment = os.environ | {"TRUEMAP_URL": service.url, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
