"""Both pages, in headless Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.cases import blobs, brute_force_order, npy
from tests.service import Service
from truemap_client import Client
from truemap_client.cli import main

HOSTILE = ["</script><script>document.title=1</script>", "<img src=x onerror=alert(1)>", "$$x$$", "__proto__"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """A tab that fails its test on any error or warning, but for a refusal by the API."""
    faults, page = [], browser.new_page(viewport={"width": 1300, "height": 1000})

    def note(message):
        if message.type in ("error", "warning") and "status of 4" not in message.text:
            faults.append(message.text)

    page.on("console", note)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    yield page
    page.close()
    assert faults == []


def open_offline(tab, path):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(path.as_uri())
    tab.wait_for_function("() => !window.Bokeh || Bokeh.documents.every((each) => each.is_idle)")
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]


def click_point(tab, panel, row):
    box = tab.locator(".layout .plot").nth(panel)
    box.scroll_into_view_if_needed()
    x, y = tab.evaluate(
        """([index, row]) => {
            const { plot, x, y } = panels[index], { frame } = Bokeh.index.get_one(plot);
            return [frame.x_scale.compute(x[row]), frame.y_scale.compute(y[row])];
        }""",
        [panel, row],
    )
    box.click(position={"x": x, "y": y})


def test_a_click_marks_the_true_neighbours_in_every_panel_and_text_stays_text(tab, client, tmp_path):
    vectors, _ = blobs(120, classes=4)
    ids, labels = [f"{HOSTILE[row % 4]}{row}" for row in range(120)], HOSTILE * 30
    grid = np.indices((12, 10)).reshape(2, -1).T
    entries = [{"name": HOSTILE[1], "coordinates": grid}, {"method": "tsne", "perplexity": [5, 20]}, "sammon"]
    report = client.report(vectors, ids=ids, labels=labels, projections=entries, seeds=2)
    (tmp_path / "page.html").write_bytes(client.page(report.job))
    open_offline(tab, tmp_path / "page.html")

    sections = tab.locator("section").evaluate_all("(found) => found.map((each) => each.id).filter(Boolean)")
    assert sections == ["verdicts", "layouts", "groups", "classes", "scores", "distances", "drift", "stress"]
    expected = [verdict.answer for layout in report.projections for verdict in layout.verdicts.values()]
    assert tab.locator("#verdicts .answer").all_inner_texts() == expected
    assert "perplexity 20 · init pca · seed 0" in tab.locator(".layout figcaption").nth(2).inner_text()
    assert [text[2:] for text in tab.locator("#legend button").all_text_contents()] == sorted(HOSTILE)
    assert tab.locator(".plot canvas").count() >= tab.locator(".plot").count() == 11

    click_point(tab, panel=0, row=45)
    nearest = brute_force_order(vectors)[45, :10]
    expect(tab.locator("#selection .item span")).to_have_text([ids[row] for row in [45, *nearest]])
    for index in range(4):
        assert tab.evaluate(f"panels[{index}].links.data.x") == tab.evaluate(
            f"(rows) => rows.map((row) => panels[{index}].x[row])", nearest.tolist()
        )
    kept = 10 - len(client.point(report["sammon"], ids[45]).missed)
    expect(tab.locator(".reading").nth(3)).to_contain_text(f"{kept} of its 10")

    tab.locator("#legend button").first.click()
    assert len(set(tab.evaluate("panels[1].points.data.colour"))) == 2
    for colouring in ("error", "drift"):
        tab.select_option("#colouring", colouring)
        expect(tab.locator("#legend .ramp")).to_be_visible()
    tab.fill("#find", ids[7])
    expect(tab.locator("#selection .item span").first).to_have_text(ids[7])
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.wait_for_function("() => document.documentElement.scrollWidth <= 375")
    assert (tab.title(), tab.locator("main img").count()) == ("truemap report", 0)


def test_false_gaps_are_marked_and_a_far_row_does_not_set_the_frame(tab, client, rng, tmp_path):
    vectors = rng.standard_normal((400, 2))
    layout = vectors + np.outer(vectors[:, 0] > 0, [8, 0])
    layout[5] = 1e5
    report = client.report(vectors, projections=[{"name": "cut", "coordinates": layout}])
    (tmp_path / "page.html").write_bytes(client.page(report.job))
    open_offline(tab, tmp_path / "page.html")
    expect(tab.locator("#colouring")).to_have_value("group")
    expect(tab.locator(".islands")).to_have_text("2 islands, 1 real group")
    expect(tab.locator(".layout")).to_contain_text("1 far row not shown")
    [[left, right]] = np.sort(tab.evaluate("panels[0].gaps.data_source.data.xs"))
    start, end = tab.evaluate("[panels[0].plot.x_range.start, panels[0].plot.x_range.end]")
    assert 0.4 < (right - left) / (end - start) < 0.7
    tab.click("#groups summary")
    expect(tab.locator("#groups td:text-is('Cut off with no gap in the data')")).to_have_count(2)

    tab.select_option("#colouring", "error")
    assert not tab.evaluate("panels[0].gaps.visible")
    errors = np.array(tab.evaluate("[...panels[0].error]"))
    assert errors == pytest.approx(client.layout(report.job, "cut")["error"], abs=1e-6)
    row = int(np.argsort(errors)[-2])
    tab.fill("#find", str(row))
    expect(tab.locator(".reading")).to_contain_text(f"{round(10 - 10 * errors[row])} of its 10")


@pytest.mark.parametrize("vectors", [np.ones((5, 3)), np.eye(3), np.arange(30.0).reshape(30, 1) // 2])
def test_the_command_saves_a_page_even_of_poor_vectors_without_labels(tab, service, tmp_path, vectors):
    np.save(tmp_path / "v.npy", vectors)
    page = tmp_path / "out" / "page.html"
    main(
        ["report", str(tmp_path / "v.npy"), "--methods=pca,sammon", "--html", str(page), "--url", service.url]
    )
    open_offline(tab, page)
    tab.fill("#find", "1")
    expect(tab.locator("#selection .item span").first).to_have_text("1")
    assert tab.locator("#verdicts .answer").count() == 6


def test_a_checks_page_shows_its_groups_and_leaks_with_thumbnails(
    tab, client, service, seats, tmp_path, name
):
    meshes, batch, page = sorted(seats.rglob("*.off")), tmp_path / "batch", tmp_path / "check.html"
    client.embed(name, meshes[:1])
    batch.mkdir()
    for file, mesh in {"leak": 0, "one": 2, "twin": 2, "other": 4, "more": 6}.items():
        shutil.copy(meshes[mesh], batch / f"{file}.off")
    flags = [
        "--against",
        name,
        "--min-similarity=0.9999",
        "--id-prefix=new/",
        "--method=pca",
        "--html",
        str(page),
    ]
    assert main(["check", str(batch), *flags, "--url", service.url]) == 1
    open_offline(tab, page)
    expect(tab.locator("h1").first).to_contain_text("fail")
    assert tab.locator("#duplicates .item span").all_text_contents() == ["new/one.off", "new/twin.off"]
    widths = tab.locator("#duplicates img, section:has(h2:text-is('Leaks')) img")
    assert widths.evaluate_all("(images) => images.map((each) => each.naturalWidth)") == [112] * 4
    tab.locator("#duplicates .item").first.click()
    expect(tab.locator("#selection img")).to_have_count(2)


def test_a_check_in_which_every_mesh_failed_has_a_page(tab, service, tmp_path):
    (tmp_path / "broken.off").write_text("OFF\n3 1 0\n")
    flags = ["--min-similarity=0.98", "--html", str(tmp_path / "page.html"), "--url", service.url]
    assert main(["check", str(tmp_path / "broken.off"), *flags]) == 3
    open_offline(tab, tmp_path / "page.html")
    expect(tab.locator("#failed")).to_contain_text("broken.off")


def test_verdicts_on_many_dimensions_say_that_they_are_not_of_the_panel(tab, client, tmp_path):
    vectors = np.repeat(blobs(30)[0], 2, axis=0)
    check = client.check(vectors, copy=vectors[:, :8], min_similarity=0.999)
    (tmp_path / "page.html").write_bytes(client.page(check.job))
    open_offline(tab, tmp_path / "page.html")
    expect(tab.locator("#verdicts")).to_contain_text("in all 8 dimensions, not as drawn below")
    expect(tab.locator("#rules")).to_contain_text("recall of 1.000")


def test_the_root_page_asks_for_the_key_and_uses_it(tab, tmp_path):
    with Service(tmp_path, api_keys="sesame") as service:
        with Client(service.url, api_key="sesame") as client:
            client.project(blobs(20)[0], "pca")
        tab.goto(service.url)
        tab.fill("#key input", "sesame")
        tab.click("#key button")
        tab.locator("#jobs button").first.click()
        expect(tab.locator("#verdicts .answer")).to_have_count(3)


def test_the_root_page_takes_a_dropped_file_to_its_report(tab, client, service, name):
    client.put_set(name, blobs(20)[0])
    tab.goto(service.url)
    expect(tab.locator("#sets")).to_contain_text(name)

    def drop(content):
        transfer = tab.evaluate_handle(
            """(bytes) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], "v.npy"));
                return transfer;
            }""",
            list(content),
        )
        tab.dispatch_event("#drop", "drop", {"dataTransfer": transfer})

    drop(npy(np.full((5, 2), np.nan)))
    expect(tab.locator("#message")).to_contain_text("nan in row 0, column 0")
    drop(npy(blobs(40, dim=5)[0]))
    expect(tab.locator("#verdicts .answer")).to_have_count(12)
    tab.go_back()
    tab.locator("#jobs button").first.click()
    expect(tab.locator("header")).to_contain_text("40 vectors of 5 numbers")


def test_the_root_page_takes_meshes_to_their_report(tab, service, seats):
    tab.goto(service.url)
    tab.set_input_files("#drop input", sorted(seats.rglob("*.off"))[:5])
    tab.fill("#find", "bench_0001.off", timeout=120_000)
    expect(tab.locator("#selection img")).to_have_count(3)
