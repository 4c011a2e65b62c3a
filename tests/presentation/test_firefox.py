"""The main paths in Firefox. Playwright drives only its own build, so this uses Mozilla's Marionette."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from marionette_driver.marionette import Marionette

from tests.presentation.browsing import corners_round, three_clumps
from tests.service import free_port, until

PLACES = """
const script = Object.assign(document.createElement("script"), { type: "module" });
script.textContent = `
  import { panels } from "truemap/plots/explorer.js";
  const [{ box, layout, view }] = panels;
  box.scrollIntoView({ block: "center" });
  const { left, bottom, width } = box.getBoundingClientRect();
  const pixels = (length) => (width * length) / view.span;
  const placeOf = (x, row) => [left + pixels(x - view.left), bottom - pixels(layout.y[row] - view.bottom)];
  const places = [...layout.x].map(placeOf);
  document.body.dataset.places = JSON.stringify(places);`;
document.body.append(script);
"""


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("no Firefox on the PATH")
    port = free_port()
    profile = tmp_path / "profile"
    profile.mkdir()
    # Without DNS, Firefox reaches no host of its own accord.
    (profile / "user.js").write_text(
        f'user_pref("marionette.port", {port});\nuser_pref("network.dns.disabled", true);\n'
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            driver = Marionette("127.0.0.1", port=port)
            driver.start_session(timeout=60)
            driver.timeout.implicit = 60
            driver.set_window_rect(width=1300, height=1000)
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def test_a_file_becomes_a_report_in_which_rows_are_selected_and_found(firefox, service, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    frame, _ = three_clumps()
    frame.to_parquet(tmp_path / "clumps.parquet")
    firefox.navigate(service.url)
    find("#files").send_keys(str(tmp_path / "clumps.parquet"))
    find("#viewer iframe")
    firefox.refresh()
    firefox.switch_to_frame(find("#viewer iframe"))
    find("#layouts[aria-busy=false]")
    firefox.execute_script(PLACES)
    places = np.array(json.loads(find("body[data-places]").get_attribute("data-places")))

    start, *corners = np.rint(corners_round(places[2::3], 6)).astype(int).tolist()
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(*start).pointer_down()
    for corner in corners:
        mouse.pointer_move(*corner, duration=60)
    mouse.pointer_up().perform()
    assert "This is a real group" in find("#realness").text
    assert find("#selection .heading").text.startswith("40 rows")

    find("#find").send_keys("-007.")
    until(lambda: frame.id[7] in find("#selection .heading").text, seconds=10)
    assert len(firefox.find_elements("css selector", "#true-neighbours .card")) == 10
