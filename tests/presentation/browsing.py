"""Working the pages as a user does."""

import csv
import io

import numpy as np
import pandas as pd
from PIL import Image

HOSTILE = ["</script><script>document.title=1</script>", "<img src=x onerror=alert(1)>", "=1+1", "__proto__"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
PLOTS_DRAWN = "() => !document.querySelector('#layouts[aria-busy=true], script.listing')"
PANELS = '(await import("truemap/plots/explorer.js")).panels'


def three_clumps():
    """120 rows in three far-apart Gaussians, and a layout that draws them side by side as they are."""
    rng = np.random.default_rng(0)
    clump = np.arange(120) % 3
    vectors = rng.standard_normal((120, 2)) + np.outer(clump - 1, [30, 0])
    frame = pd.DataFrame(
        {
            "id": [f"a/long/folder/{HOSTILE[row % 4]}-{row:03}.off" for row in range(120)],
            "label": [HOSTILE[each] for each in clump],
            "text": [f'@SUM(1), "question" <b>{row:03}</b>' for row in range(120)],
            "source": ["web", "mail"] * 60,
            "day": pd.date_range("2026-01-01", periods=120).strftime("%Y-%m-%d"),
            "embedding": list(vectors),
        }
    )
    return frame, vectors


def open_offline(tab, path):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(path.as_uri())
    tab.wait_for_function(PLOTS_DRAWN)
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]


def open_page(tab, client, job, folder, show=()):
    (folder / "page.html").write_bytes(client.page(job, show=show))
    open_offline(tab, folder / "page.html")


def of_panel(tab, index, expression):
    return tab.evaluate(f"async () => {{ const panel = {PANELS}[{index}]; return {expression}; }}")


def on_screen(tab, index):
    """Where each row of a panel is, as (rows, 2) in the window's pixels."""
    plot = tab.locator(".layout .plot").nth(index)
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    view = of_panel(tab, index, "panel.view")
    x, y = np.array(of_panel(tab, index, "[[...panel.layout.x], [...panel.layout.y]]"))
    across = (x - view["left"]) / view["span"]
    down = 1 - (y - view["bottom"]) / view["span"]
    return np.column_stack([box["x"] + across * box["width"], box["y"] + down * box["height"]])


def corners_round(places, margin=4):
    left, top = places.min(axis=0) - margin
    right, bottom = places.max(axis=0) + margin
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def drag(tab, corners):
    tab.mouse.move(*corners[0])
    tab.mouse.down()
    for corner in corners[1:]:
        tab.mouse.move(*corner, steps=3)
    tab.mouse.up()


def drag_round(tab, index, rows, margin=4):
    drag(tab, corners_round(on_screen(tab, index)[rows], margin))


def coloured_pixels(png):
    """Which pixels of a screenshot are neither white nor grey."""
    return np.ptp(np.array(Image.open(io.BytesIO(png)).convert("RGB")), axis=2) > 60


def downloaded(tab, within):
    with tab.expect_download() as download:
        tab.locator(within).get_by_role("button", name="Download CSV").click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def assert_fits_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.wait_for_function("() => document.documentElement.scrollWidth <= 360")
    cut = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((e) => e.innerText)"
    assert tab.locator("td, th, section").evaluate_all(cut) == []
