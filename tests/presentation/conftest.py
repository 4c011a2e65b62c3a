import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.presentation.browsing import QUIET

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """It does not outlive the module, since Playwright keeps an event loop running in this thread."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """A tab that fails its test on any error, warning or alert, but for a request that fails."""
    faults = []
    page = browser.new_page(viewport={"width": 1300, "height": 1000})

    def note(message):
        if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def answer(dialog):
        if dialog.type != "confirm":
            faults.append(dialog.message)
        dialog.accept()

    page.on("console", note)
    page.on("pageerror", faults.append)
    page.on("dialog", answer)
    yield page
    page.close()
    assert faults == []
