"""A page of 100,000 rows in four panels, in Chromium: from the end of a drag to the painted answer."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.presentation.browsing import QUIET, drag, open_offline
from truemap.contract.check_results import Excerpts
from truemap.contract.jobs import Job
from truemap.contract.report_requests import ReportOptions
from truemap.presentation.page import page
from truemap.presentation.pictures import Pictures
from truemap.presentation.plot_data import Plots
from truemap.reports.overview import overview_of
from truemap.reports.report import report

N = 100_000
# Bokeh paints in the frame after the event, so the third frame begins once that is on the screen.
STOPWATCH = """() => {
    const frame = () => new Promise(requestAnimationFrame);
    window.elapsed = new Promise((resolve) => addEventListener("pointerup", async ({ timeStamp }) => {
        for (let count = 0; count < 3; count++) await frame();
        resolve((performance.now() - timeStamp) / 1000);
    }, { once: true, capture: true }));
}"""


def saved_page():
    rng = np.random.default_rng(0)
    vectors = 3 * rng.standard_normal((20, 8))[np.arange(N) % 20] + rng.standard_normal((N, 8))
    planes = {f"axes {at}": vectors[:, at : at + 2] for at in range(0, 8, 2)}
    entries = [{"name": name, "coordinates": []} for name in planes]
    options = ReportOptions(projections=entries, k=10, baseline=False, data=False)
    result, arrays = report(vectors, options, supplied=planes)
    plots = Plots(result, arrays, arrays.overview or overview_of(vectors, "euclidean"))
    return page(Job.model_construct(id="0", kind="report"), None, plots, Pictures(), Excerpts())


def timings(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        tab = browser.new_page(viewport={"width": 1400, "height": 1300})
        start = time.perf_counter()
        open_offline(tab, path)
        yield {"Action": "Open the page", "Median": f"{time.perf_counter() - start:.2f} s", "Slowest": ""}
        tab.wait_for_timeout(1000)
        plot = tab.locator(".layout .plot").first
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        centre = np.array([box["x"], box["y"]]) + box["width"] / 2
        angles = np.linspace(0, 2 * np.pi, 16)
        for radius in (0.08, 0.49):
            seconds = []
            for _ in range(5):
                tab.evaluate(STOPWATCH)
                drag(tab, centre + radius * box["width"] * np.column_stack([np.cos(angles), np.sin(angles)]))
                seconds.append(tab.evaluate("elapsed"))
            n_rows = tab.locator("#selection .heading").inner_text().split()[0]
            median = statistics.median(seconds)
            yield {
                "Action": f"Select {n_rows} rows",
                "Median": f"{median:.3f} s",
                "Slowest": f"{max(seconds):.3f} s",
            }


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        path.write_bytes(saved_page())
        yield from timings(path)
