"""The root page and /docs, in Chromium."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.cases import blobs, npy
from tests.presentation.browsing import assert_fits_a_phone
from tests.service import Service
from truemap_client import Client

VECTORS = blobs(30, dim=5)[0]
ENDLESS = 'projections=[{"method":"tsne","max_iter":100000}]&seeds=50'
QUICKLY = 'projections=[{"method":"pca"}]'
PROXY_PAGE = "<html><body><h1>Bad Gateway</h1></body></html>"


def choose(tab, name, content, selector="#files"):
    tab.set_input_files(selector, {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def add_to_reports(tab, query):
    """The page has no field for the methods, and the default ones would be slow, or not slow enough."""
    tab.unroute("**/v1/reports*")
    tab.route("**/v1/reports*", lambda route: route.continue_(url=f"{route.request.url}&{query}"))


def opened(tab):
    return tab.frame_locator("#viewer iframe")


def job_line(tab, name):
    return tab.locator("#jobs tr", has_text=name)


@pytest.fixture
def home(tab, service):
    add_to_reports(tab, QUICKLY)
    tab.goto(service.url)
    return tab


def test_an_error_leads_to_the_field_that_mends_it_and_a_reading_can_be_changed(home):
    frame = pd.DataFrame(
        {"old": list(VECTORS), "new": list(np.hstack([VECTORS, VECTORS])), "kind": ["<i>x", "y"] * 15}
    )
    choose(home, "<i>two.parquet", frame.to_parquet())
    expect(home.locator("#message")).to_contain_text("could be in more than one place")
    expect(home.locator("[name=vector_columns].named")).to_be_visible()
    assert_fits_a_phone(home)
    home.get_by_role("button", name="Try vector_columns = new").click()
    expect(opened(home).locator("header")).to_contain_text("30 vectors of 10 numbers")
    expect(home).to_have_title("<i>two.parquet · report")
    home.locator("#shown-columns").get_by_label("kind").check()
    expect(opened(home).locator("#colouring")).to_contain_text("kind")

    home.click("#reread")
    expect(home.locator("#columns-read")).to_contain_text(
        "read from new. The ids are row numbers. There are no labels"
    )
    home.fill("[name=label_column]", "kind")
    home.click("#start")
    expect(opened(home).locator("#legend button")).to_have_text(["● <i>x", "● y"])


def test_a_job_is_followed_through_a_reload_and_a_cut_and_a_second_file_takes_over(home, client, name):
    add_to_reports(home, ENDLESS)
    choose(home, f"slow-{name}.npy", npy(blobs(2000)[0]))
    home.wait_for_url(re.compile("job="))
    slow = home.url.partition("job=")[2]
    try:
        home.reload()
        expect(home.locator("#message")).to_contain_text(f"slow-{name}.npy: ")
        home.context.set_offline(True)
        expect(home.locator("#message")).to_contain_text("cannot be reached")
        home.context.set_offline(False)
        expect(home.locator("#message")).to_contain_text(f"slow-{name}.npy: ")

        add_to_reports(home, QUICKLY)
        choose(home, f"quick-{name}.npy", npy(VECTORS))
        expect(opened(home).locator("h1")).to_have_text(f"quick-{name}.npy")
        home.click("#back")
        job_line(home, f"slow-{name}").get_by_role("button", name="Cancel").click()
        expect(job_line(home, f"slow-{name}")).to_contain_text("cancelled")
    finally:
        client.cancel(slow)
    job_line(home, f"slow-{name}").get_by_role("button", name="Delete").click()
    expect(job_line(home, f"slow-{name}")).to_have_count(0)
    assert slow not in [job.id for job in client.jobs()]


def test_a_proxys_error_page_is_explained(home):
    for status, words in (
        (502, "may be down"),
        (413, "refuses an upload this large"),
        (200, "sign in again"),
    ):
        answer = {"status": status, "content_type": "text/html", "body": PROXY_PAGE}
        home.route("**/v1/reports*", lambda route, _, answer=answer: route.fulfill(**answer))
        choose(home, "v.npy", npy(VECTORS))
        expect(home.locator("#message")).to_contain_text(re.compile(f"HTTP {status}.*proxy.*{words}"))


def test_it_stores_a_set_and_starts_a_check_and_a_comparison(home, client, name):
    home.check("[value=store]")
    choose(home, "old.npy", npy(VECTORS))
    home.fill("[name=name]", name)
    home.click("#start")
    expect(home.locator("#message")).to_contain_text(f"Added 30 rows to the set {name}")

    home.check("[value=check]")
    choose(home, "new.npy", npy(VECTORS[[7, 3]]))
    home.select_option("[name=against]", name)
    home.click("#start")
    expect(home.locator("[name=min_similarity].named")).to_be_visible()
    home.fill("[name=min_similarity]", "0.99999")
    home.click("#start")
    expect(opened(home).locator(".lead")).to_contain_text("Drop 2 of its 2 rows: 2 leaks")
    home.go_back()
    expect(job_line(home, f"new.npy against {name}").locator(".answer")).to_have_text("fail")

    home.check("[value=comparison]")
    home.click("#forget")
    home.select_option("[name=set]", name)
    choose(home, "wider.npy", npy(np.hstack([VECTORS, VECTORS])), "[name=other_file]")
    home.click("#start")
    expect(opened(home).locator("h1")).to_have_text(f"Comparison of {name} and wider.npy")
    expect(opened(home).locator(".lead .answer")).to_have_text("pass")


def test_a_dropped_folder_is_embedded_and_its_failures_outlast_a_reload(home, client, seats, tmp_path):
    folder = tmp_path / "parts"
    (folder / "seats").mkdir(parents=True)
    for mesh in sorted(seats.rglob("*.off"))[:3]:
        shutil.copy(mesh, folder / "seats")
    (folder / "wedge.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"
    )
    (folder / "wedge.mtl").write_text("newmtl plain\n")
    (folder / "README.txt").write_text("Not a mesh")
    (folder / "broken.off").write_text("OFF\n3 1 0\n")
    box = home.locator("#drop").bounding_box()
    session = home.context.new_cdp_session(home)
    for step in ("dragEnter", "dragOver", "drop"):
        dragged = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        session.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": dragged}
        )
    expect(home.locator("#message")).to_contain_text("has 4 rows, and 1 file failed", timeout=120_000)
    home.reload()
    expect(home.locator(".failures td").first).to_have_text("broken.off")
    home.get_by_role("button", name="Go on without them").click()
    opened(home).locator("#layouts[aria-busy=false] #find").fill("seats/")
    expect(opened(home).locator("#selection img")).to_have_count(3)


def test_with_a_key_every_job_can_be_reached_reloaded_and_linked_to(tab, tmp_path):
    with Service(tmp_path, api_keys="sesame") as service, Client(service.url, api_key="sesame") as client:
        client.put_set("first", VECTORS)
        client.put_set("second", VECTORS)
        oldest = client.project("first", "pca").job
        with_key = {"Authorization": "Bearer sesame", "Prefer": "wait=0"}
        for _ in range(26):
            service.http.post("/v1/checks", json={"set": "second", "min_similarity": 1}, headers=with_key)
        tab.goto(f"{service.url}/?job={oldest}")
        tab.fill("#key input", "sesame")
        tab.click("#key button")
        expect(opened(tab).locator("h1")).to_have_text("first")
        tab.reload()
        expect(opened(tab).locator("#verdicts .answer")).to_have_count(3)

        tab.click("#back")
        expect(job_line(tab, "second")).to_have_count(25)
        tab.get_by_role("button", name="Show more jobs").click()
        expect(job_line(tab, "first")).to_have_count(1)
        add_to_reports(tab, QUICKLY)
        tab.locator("#sets tr", has_text="first").get_by_role("button", name="Make a report").dblclick()
        expect(opened(tab).locator("h1")).to_have_text("first")
        assert [job.name for job in client.jobs() if job.kind == "report"] == ["first"]
        tab.click("#back")
        tab.locator("#sets tr", has_text="second").get_by_role("button", name="Delete").click()
        expect(tab.locator("#sets tr", has_text="second")).to_have_count(0)
        assert [each.name for each in client.sets()] == ["first"]
        tab.goto("about:blank")


def test_the_reference_needs_no_other_host_and_takes_an_upload(tab, service, client, name):
    elsewhere = []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    tab.route(lambda url: not url.startswith(service.url), refuse)
    tab.goto(f"{service.url}/docs")
    operation = tab.locator("#operations-Sets-put_set")
    operation.locator(".opblock-summary").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_label("Request content type").select_option("multipart/form-data")
    operation.get_by_placeholder("name", exact=True).fill(f"café {name}")
    choose(tab, "v.npy", npy(VECTORS), "tr[data-property-name=file] input")
    tab.wait_for_timeout(500)  # Swagger UI takes up what is typed only after a pause
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
    assert (client.describe(f"café {name}").n, elsewhere) == (30, [])
