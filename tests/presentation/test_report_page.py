"""A report's saved page, in Chromium and with no network."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.cases import blobs, brute_force_order
from tests.presentation.browsing import (
    HOSTILE,
    assert_fits_a_phone,
    coloured_pixels,
    corners_round,
    downloaded,
    drag,
    drag_round,
    of_panel,
    on_screen,
    open_offline,
    open_page,
    three_clumps,
)
from tests.service import until
from truemap.tables.spreadsheets import guarded
from truemap_client import Client
from truemap_client.cli import main

FRAME, VECTORS = three_clumps()
SCRAMBLED = np.random.default_rng(1).uniform(size=(120, 2))
CLUMPS = [np.arange(start, 120, 3) for start in range(3)]


@pytest.fixture(scope="module")
def saved(service, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    FRAME.to_parquet(folder / "<i>clumps.parquet")
    entries = [{"name": "true", "coordinates": VECTORS}, {"name": HOSTILE[1], "coordinates": SCRAMBLED}]
    with Client(service.url) as client:
        report = client.report(folder / "<i>clumps.parquet", projections=entries)
        (folder / "page.html").write_bytes(client.page(report.job, show=["text", "source", "day"]))
    return folder / "page.html"


def selected(tab):
    return tab.locator("#selection .heading")


def test_a_drag_marks_lists_and_exports_its_rows_and_text_stays_text(tab, saved):
    open_offline(tab, saved)
    assert tab.title() == "<i>clumps.parquet · truemap report"
    expect(tab.locator("h1")).to_have_text("<i>clumps.parquet")
    drag_round(tab, 0, CLUMPS[2])
    expect(selected(tab)).to_contain_text("40 rows")
    expect(tab.locator("#realness .answer")).to_have_text("yes")

    plot = tab.locator(".layout .plot").nth(1)
    places = on_screen(tab, 1) - [plot.bounding_box()["x"], plot.bounding_box()["y"]]
    x, y = places.astype(int).T
    is_marked = coloured_pixels(plot.screenshot())[y, x]
    assert is_marked[CLUMPS[2]].all() and is_marked.sum() < 46  # a few others lie beneath a marked one

    expect(tab.locator("#selection .card")).to_have_count(12)
    tab.get_by_role("button", name="Show 28 more").click()
    expect(tab.locator("#selection .id")).to_have_text(list(FRAME.id[CLUMPS[2]]))
    rows = downloaded(tab, "#selection")
    for column in ("id", "label", "text", "source", "day"):
        assert [row[column] for row in rows] == [guarded(text) for text in FRAME[column][CLUMPS[2]]]
    assert rows[0]["label"] == "'=1+1"

    tab.context.grant_permissions(["clipboard-read"])
    tab.locator("#selection").get_by_role("button", name="Copy").click()
    lines = tab.evaluate("navigator.clipboard.readText()").splitlines()
    assert [line.split("\t")[0] for line in lines] == ["id", *FRAME.id[CLUMPS[2]]]
    assert tab.locator("main img, main i").count() == 0


def test_a_point_has_a_tooltip_and_its_true_and_false_neighbours(tab, saved):
    open_offline(tab, saved)
    row = SCRAMBLED[:, 0].argmax()  # at the very edge of its panel
    place = on_screen(tab, 1)[row]
    tab.mouse.move(*place)
    expect(tab.locator("#tooltip .id")).to_have_text(FRAME.id[row])
    expect(tab.locator("#tooltip")).to_contain_text(FRAME.text[row])
    tab.mouse.click(*place)
    truly = brute_force_order(VECTORS)[row, :10]
    falsely = [other for other in brute_force_order(SCRAMBLED)[row, :10] if other not in truly]
    expect(tab.locator("#true-neighbours .id")).to_have_text(list(FRAME.id[truly]))
    expect(tab.locator("#false-neighbours .id")).to_have_text(list(FRAME.id[falsely]))
    expect(tab.locator(".reading")).to_contain_text(["10 of its 10", f"{10 - len(falsely)} of its 10"])
    for index in range(2):
        assert of_panel(tab, index, "panel.links.data.x") == of_panel(
            tab, index, f"{truly.tolist()}.map((row) => panel.layout.x[row])"
        )
    tab.select_option("#false-neighbours select", "true")
    expect(tab.locator("#false-neighbours .id")).to_have_count(0)


def test_finding_colouring_and_picking_classes(tab, saved):
    open_offline(tab, saved)
    tab.fill("#find", "<B>11")
    expect(tab.locator("#selection .id")).to_have_text(list(FRAME.id[110:]))
    tab.fill("#find", "-007.")
    expect(selected(tab)).to_contain_text(FRAME.id[7])
    tab.fill("#find", "no such row")
    expect(tab.locator("#found")).to_have_text("Not found")
    expect(tab.locator("#selection")).to_be_hidden()

    tab.select_option("#colouring", label="day")
    expect(tab.locator("#legend")).to_have_text("2026-01-012026-04-30")
    tab.select_option("#colouring", label="source")
    tab.locator("#legend button", has_text="mail").click()
    assert {row["source"] for row in downloaded(tab, "#selection")} == {"mail"}

    tab.locator("#classes button").first.click()  # a pair that the scrambled layout merges
    expect(tab.locator("#legend [aria-pressed=true]")).to_have_count(2)
    expect(selected(tab)).to_contain_text("80 rows")
    expect(tab.locator("#realness")).to_contain_text(
        "no This is not one group. It holds most of 2 real groups"
    )
    tab.locator("#legend [aria-pressed=true]").first.click()
    expect(tab.locator("#realness .answer")).to_have_text("yes")


def test_on_a_phone_all_can_be_read_and_nothing_covers_a_plot(tab, saved):
    open_offline(tab, saved)
    assert_fits_a_phone(tab)
    tab.mouse.click(*on_screen(tab, 0)[5])
    expect(tab.locator("#true-neighbours")).to_be_visible()
    first, box, second = (tab.locator(".layout, #selection").nth(at).bounding_box() for at in range(3))
    assert first["y"] + first["height"] <= box["y"] and box["y"] + box["height"] <= second["y"]
    assert_fits_a_phone(tab)
    tab.get_by_role("button", name="Close").click()
    expect(tab.locator("#selection")).to_be_hidden()


def test_no_part_of_one_gaussian_is_called_a_real_group(tab, client, rng, tmp_path):
    vectors = rng.standard_normal((400, 2))
    is_right = vectors[:, 0] > 0
    layout = vectors + np.outer(is_right, [8, 0])
    layout[5] = 1e5
    entries = [{"name": "cut", "coordinates": layout}, {"name": "whole", "coordinates": vectors}]
    report = client.report(vectors, projections=entries)
    open_page(tab, client, report.job, tmp_path)
    expect(tab.locator("#colouring")).to_have_value("group")
    expect(tab.locator(".islands").first).to_have_text("2 islands, 1 real group")
    expect(tab.locator(".layout").first).to_contain_text("1 far row not shown")
    [[left, right]] = np.sort(of_panel(tab, 0, "panel.gaps.data_source.data.xs"))
    assert 0.4 < (right - left) / of_panel(tab, 0, "panel.view.span") < 0.7

    invented_island = (0, is_right & (np.arange(400) != 5))
    upper_half = (1, vectors[:, 1] > 0)
    for panel, rows in (invented_island, upper_half):
        drag_round(tab, panel, rows)
        expect(tab.locator("#realness")).to_contain_text("no This is not a group of its own")
        tab.keyboard.press("Escape")
    tab.locator("#groups summary").first.click()
    expect(tab.locator("#groups td:text-is('Cut off with no gap in the data')")).to_have_count(2)
    tab.locator("#groups button").first.click()
    expect(selected(tab)).to_contain_text(f"{report['cut'].groups.islands[0].size} rows")

    tab.select_option("#colouring", "error")
    assert not of_panel(tab, 0, "panel.gaps.visible")
    errors = np.array(of_panel(tab, 0, "[...panel.layout.error]"))
    assert errors == pytest.approx(client.layout(report.job, "cut")["error"], abs=1e-6)


def test_among_real_groups_half_of_one_and_a_mixture_are_not_real(tab, saved):
    open_offline(tab, saved)
    tab.select_option("#dragging", "zoom")
    drag(tab, corners_round(on_screen(tab, 0)[CLUMPS[1]], 30)[:3:2])
    until(lambda: of_panel(tab, 0, "panel.view.span") < 1)
    tab.select_option("#dragging", "select")
    drag_round(tab, 0, CLUMPS[1][VECTORS[CLUMPS[1], 0] > np.median(VECTORS[CLUMPS[1], 0])])
    expect(tab.locator("#realness")).to_contain_text(
        "no This is not a group of its own, but part of a larger one"
    )
    drag_round(tab, 1, SCRAMBLED[:, 0] < 0.3)
    expect(tab.locator("#realness")).to_contain_text(
        "no This is not one group. Its rows come from 3 real groups"
    )
    tab.click("#reset")
    assert of_panel(tab, 0, "panel.view.span") > 2
    with tab.expect_download() as download:
        tab.locator(".save").first.click()
    assert coloured_pixels(download.value.path().read_bytes()).any()


def test_points_grow_when_a_large_set_is_zoomed(tab, client, rng, tmp_path):
    report = client.project(rng.uniform(size=(6000, 2)), "pca")
    open_page(tab, client, report.job, tmp_path)
    plot = tab.locator(".layout .plot")
    centre = on_screen(tab, 0).mean(axis=0)
    tab.select_option("#dragging", "zoom")
    drag(tab, [centre - 20, centre + 20])
    tab.mouse.move(0, 0)
    until(lambda: of_panel(tab, 0, "panel.image.data.span[0]") < 1)
    box = plot.bounding_box()
    n_in_view = (np.abs(on_screen(tab, 0) - centre) < box["width"] / 2).all(axis=1).sum()
    assert n_in_view > 10 and coloured_pixels(plot.screenshot()).sum() > 35 * n_in_view


def test_a_sweep_has_whole_names_and_every_long_list_opens(tab, client, tmp_path):
    vectors, labels = blobs(90, classes=6)
    sweep = {"method": "umap", "n_neighbors": 15, "min_dist": [0.1, 0.15]}
    entries = [sweep | {"n_neighbors": [15]}, "sammon", {"name": "noise", "coordinates": SCRAMBLED[:90]}]
    report = client.report(vectors, labels=labels, projections=entries, seeds=2)
    open_page(tab, client, report.job, tmp_path)
    titles = [f"UMAP, n_neighbors 15, min_dist {each}" for each in (0.1, 0.15)]
    expect(tab.locator(".layout figcaption b")).to_have_text([*titles, "Sammon", "noise"])
    expected = [verdict.answer for layout in report.projections for verdict in layout.verdicts.values()]
    assert tab.locator("#verdicts .answer").all_inner_texts() == expected
    expect(tab.locator(".plot:has(canvas)")).to_have_count(11)

    pairs = tab.locator("#classes tr", has_text="noise").locator("button:visible")
    expect(pairs).to_have_count(4)
    tab.locator("#classes tr", has_text="noise").locator("summary").click()
    expect(pairs).to_have_count(len(report["noise"].classes.merged))
    tab.select_option("#colouring", "drift")
    expect(tab.locator("#legend .ramp")).to_be_visible()
    assert_fits_a_phone(tab)


@pytest.mark.parametrize("vectors", [np.ones((5, 3)), np.eye(3), np.arange(30.0).reshape(30, 1) // 2])
def test_the_command_saves_a_page_even_of_poor_vectors_without_labels(tab, service, tmp_path, vectors):
    np.save(tmp_path / "v.npy", vectors)
    page = tmp_path / "out" / "page.html"
    main(["report", str(tmp_path / "v.npy"), "--methods=pca", "--html", str(page), "--url", service.url])
    open_offline(tab, page)
    tab.fill("#find", "1")
    expect(tab.locator("#selection .id").first).to_have_text("1")
    assert tab.locator("#verdicts .answer").count() == 3
