"""The saved pages of checks and comparisons, in Chromium."""

import shutil

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.cases import blobs
from tests.presentation.browsing import (
    assert_fits_a_phone,
    downloaded,
    drag_round,
    on_screen,
    open_offline,
    open_page,
    three_clumps,
)
from truemap_client.cli import main


def at_angles(**degrees):
    angles = np.radians(list(degrees.values()))
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    return pd.DataFrame(
        {"id": list(degrees), "text": [f"=<b>{name}" for name in degrees], "v": list(vectors)}
    )


def test_a_check_says_which_rows_to_drop_and_which_to_review(tab, client, name, tmp_path):
    """Rows match within 8.1 degrees. So a, b and c are a chain, of which only the middle goes."""
    client.put_set(name, at_angles(known=90))
    batch = at_angles(a=0, b=6, c=12, leak=92, near=180, miss=189, far=270)
    check = client.check(batch, against=name, min_similarity=0.99)
    open_page(tab, client, check.job, tmp_path, show="text")
    expect(tab.locator(".lead")).to_have_text(
        "fail This batch fails. Drop 2 of its 7 rows: 1 leak and 1 duplicate. Review 2 pairs."
    )
    sections = tab.locator("section").evaluate_all("(found) => found.map((each) => each.id)")
    assert sections == ["rules", "to-drop", "to-review", "duplicates"]
    expect(tab.locator("#to-drop .id")).to_have_text(["leak", "known", "b", "a"])
    expect(tab.locator("#to-drop q").nth(1)).to_have_text("=<b>known")
    drop = [
        (row["id"], row["matched"], row["reason"], row["matched_text"]) for row in downloaded(tab, "#to-drop")
    ]
    assert drop == [("leak", "known", "leak", "'=<b>known"), ("b", "a", "duplicate", "'=<b>a")]
    assert [(row["id"], row["other"]) for row in downloaded(tab, "#to-review")] == [
        ("near", "miss"),
        ("a", "c"),
    ]
    assert_fits_a_phone(tab)

    passing = client.check(at_angles(car=41, bed=270), against=name, min_similarity=0.99)
    open_page(tab, client, passing.job, tmp_path)
    expect(tab.locator(".lead")).to_have_text("pass This batch passes. None of its 2 rows is to be dropped.")
    expect(tab.locator(".card")).to_have_count(0)


def test_a_check_of_meshes_shows_thumbnails_and_failed_files(tab, client, service, seats, tmp_path, name):
    meshes = sorted(seats.rglob("*.off"))
    batch = tmp_path / "batch"
    page = tmp_path / "check.html"
    client.embed(name, meshes[:1], encode=False)
    batch.mkdir()
    for file, mesh in {"leak": 0, "one": 2, "twin": 2}.items():
        shutil.copy(meshes[mesh], batch / f"{file}.off")
    (batch / "broken.off").write_text("OFF\n3 1 0\n")
    flags = ["--against", name, "--id-prefix=new/", "--html", str(page), "--url", service.url]
    assert main(["check", str(batch), *flags]) == 1
    open_offline(tab, page)
    expect(tab.locator("h1")).to_have_text(f"Check of batch against {name}")
    expect(tab.locator("#to-drop .id")).to_have_text(
        ["new/leak.off", meshes[0].name, "new/twin.off", "new/one.off"]
    )
    widths = tab.locator("#to-drop img").evaluate_all("(images) => images.map((each) => each.naturalWidth)")
    assert widths == [112] * 4
    expect(tab.locator("#failed")).to_contain_text("broken.off")

    assert main(["check", str(batch / "broken.off"), "--html", str(page), "--url", service.url]) == 3
    open_offline(tab, page)
    expect(tab.locator(".lead")).to_contain_text(
        "cannot say whether the batch passes. 1 file could not be read"
    )


def test_verdicts_on_many_dimensions_say_that_they_are_not_of_the_panel(tab, client, tmp_path):
    vectors = np.repeat(blobs(30)[0], 2, axis=0)
    check = client.check(vectors, copy=vectors[:, :8], min_similarity=0.999)
    open_page(tab, client, check.job, tmp_path)
    expect(tab.locator("#verdicts")).to_contain_text("in all 8 dimensions, not as drawn below")
    expect(tab.locator("#rules")).to_contain_text("recall of 1.000")
    tab.locator("#to-drop .card").first.click()
    expect(tab.locator("#selection .heading .id")).to_have_text("1")


def test_a_comparison_lists_the_rows_that_each_set_has_in_a_place(tab, client, tmp_path):
    frame, _ = three_clumps()
    is_new = frame.index % 3 == 2
    is_first = ~is_new & (frame.index < 60)
    comparison = client.compare(frame[is_first], frame[~is_first], kind="different_rows")
    open_page(tab, client, comparison.job, tmp_path, show="text")
    expect(tab.locator("#regions")).to_contain_text("is new (=1+1)")
    labels = np.array([label for picture in comparison.layouts for label in picture.labels])
    assert len(on_screen(tab, 0)) == len(labels)
    drag_round(tab, 0, labels == "=1+1")
    expect(tab.locator("#selection")).to_contain_text("0 drawn rows of the first set, and 40 of the other")
    rows = downloaded(tab, "#selection")
    assert {row["text"] for row in rows} == {f"'{text}" for text in frame.text[is_new]}
    assert_fits_a_phone(tab)
