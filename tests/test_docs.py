"""The docs' `sh` and `python` examples run and print what the docs show, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.service import BIN

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n([^`]*)```\n(?:[^`]*?^```text\n([^`]*)```)?", re.MULTILINE)
"""With the lines of its output that the page shows in the next block, if that is a `text` one."""
EXAMPLES = [
    pytest.param(language, code, output, id=f"{page.stem}-{language}")
    for page in PAGES
    for language, code, output in EXAMPLE.findall(page.read_text())
]


@pytest.mark.parametrize(("language", "code", "output"), EXAMPLES)
def test_an_example_runs(service, tmp_path, language, code, output):
    if "curl " in code and not shutil.which("curl"):
        pytest.skip("no curl on the PATH")
    code = code.replace("localhost:8000", f"127.0.0.1:{service.port}")
    command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
    environment = os.environ | {"TRUEMAP_URL": service.url, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not set(output.splitlines()) - set(done.stdout.splitlines()), done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
