"""Figures with many classes."""

import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from truemap.contract.report_requests import ReportOptions
from truemap.presentation import scatters
from truemap.reports.report import report
from truemap_client.cli import main

CENTRES = 20.0 * np.indices((6, 5)).reshape(2, -1).T
CODES = np.arange(30).repeat(15)
VECTORS = CENTRES[CODES] + np.random.default_rng(0).standard_normal((len(CODES), 2))


@pytest.fixture(scope="module")
def reported():
    options = ReportOptions(projections=[{"method": "pca"}], seeds=1, baseline=False, data=False)
    return report(VECTORS, options, labels=[f"c{code}" for code in CODES])


@pytest.mark.parametrize("color", ["class", "group"])
def test_many_names_are_written_on_their_own_clusters_and_do_not_touch(reported, color):
    figure = scatters.layouts(reported.result, reported.arrays, color)
    [axes] = figure.axes
    _note, count, *tags = axes.texts
    assert (figure.legends, count.get_text()) == ([], "30 of 30 named")
    places = reported.arrays.layout("pca")["coordinates"]
    for tag in tags:
        nearest = np.linalg.norm(places - tag.get_position(), axis=1).argmin()
        assert tag.get_text().split()[-1] == f"c{CODES[nearest]}"
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_command_saves_a_slide_of_each_layout(service, tmp_path):
    np.save(tmp_path / "v.npy", VECTORS[:45])
    flags = ["--methods=pca", "--figures", str(tmp_path), "--slides", "--url", service.url]
    assert main(["report", str(tmp_path / "v.npy"), *flags]) == 0
    slide = Image.open(io.BytesIO((tmp_path / "slide-pca.png").read_bytes()))
    assert slide.width / slide.height == pytest.approx(16 / 9, abs=0.01)
