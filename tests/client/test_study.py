import csv
import hashlib
import json
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from tests.cases import npz
from tests.service import SMALL_MODEL
from truemap_client import TruemapError
from truemap_client.study.claims import judge
from truemap_client.study.download import modelnet
from truemap_client.study.sample import Plan, take_sample

DEFAULTS = Plan(source=None, download_url="", quick=False, classes=None, per_class=None, focus=None)


def lines(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def princeton(seats, tmp_path):
    """A local stand-in for the download site. It lists the paths that it was asked for."""
    shutil.copytree(seats, tmp_path / "site/ModelNet40")
    shutil.make_archive(tmp_path / "site/ModelNet40", "zip", tmp_path / "site", "ModelNet40")
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            if self.command == "GET":
                asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_the_quick_study_writes_everything_and_its_numbers_agree(truemap, tmp_path):
    done = truemap("study", "--quick", "--model", SMALL_MODEL)
    out = tmp_path / "truemap-study"
    summary = (out / "summary.md").read_text()
    assert "built in code" in summary and "built in code" in done.stderr
    assert done.stdout.split("\n\n")[0] in summary
    assert len(lines(out / "manifest.csv")) == 32
    assert [path.name[:4] for path in sorted((out / "figures").iterdir())] == [f"fig{n}" for n in range(2, 9)]
    embeddings = np.load(out / "data/embeddings-32.npy")
    assert embeddings.shape == (32, 384)
    for line in lines(out / "data/pair-distance-correlation.csv"):
        layout = np.load(out / f"data/projection-{line['projection']}.npy")
        assert float(line["spearman"]) == pytest.approx(
            spearmanr(pdist(embeddings), pdist(layout))[0], abs=1e-4
        )
    counts = {
        name: len(lines(out / f"data/{name}.csv"))
        for name in ("trust-continuity", "projection-runtime", "tsne-seed-instability")
    }
    assert counts == {"trust-continuity": 8, "projection-runtime": 4, "tsne-seed-instability": 4}
    assert len(lines(out / "data/sammon-stress-by-iter.csv")) > 10
    assert set(np.load(out / "data/pair-distances.npz")) == {
        "a",
        "b",
        "original",
        "pca",
        "tsne",
        "umap",
        "sammon",
    }


def test_modelnet_is_downloaded_once(truemap, princeton, seats, tmp_path):
    url, asked = princeton
    options = ["study", "--download-url", f"{url}/ModelNet40.zip", "--model", SMALL_MODEL, "--json"]
    done = truemap(*options)
    assert "lack the classes bed, car" in done.stderr
    assert len(json.loads(done.stdout)["claims"]) == 8
    for line in lines(tmp_path / "truemap-study/manifest.csv"):
        assert line["sha256"] == hashlib.sha256((seats / line["id"]).read_bytes()).hexdigest()
    assert json.loads(truemap(*options, "--classes", "chair,sofa,stool").stdout)["report"]["n"] == 6
    assert asked == ["/ModelNet40.zip"]


@pytest.mark.slow
def test_reference_runs_the_articles_own_stack(truemap, princeton):
    options = ["--download-url", f"{princeton[0]}/ModelNet40.zip", "--model", SMALL_MODEL, "--json"]
    report = json.loads(truemap("study", *options, "--reference", "--classes", "chair,sofa,stool").stdout)[
        "report"
    ]
    assert (report["n"], report["projections"][1]["params"]["reference"]) == (6, True)
    assert report["provenance"]["recipe"]["reference"]


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_download_goes_on_after_a_cut_unless_the_file_has_changed(tmp_path, monkeypatch, is_changed):
    archives = [npz(numbers=np.arange(1000) + version) for version in (0, 1)]
    server = SimpleNamespace(version=0, bytes_left=3000, starts=[])

    def pieces(content):
        sent = content[: min(2000, server.bytes_left)]
        server.bytes_left -= len(sent)
        yield sent
        if len(sent) < len(content):
            raise httpx.ReadError("cut")

    def answer(request):
        if request.method == "HEAD":
            return httpx.Response(200, headers={"etag": str(server.version)})
        server.starts.append(int(request.headers["range"].removeprefix("bytes=").removesuffix("-")))
        return httpx.Response(206, content=pieces(archives[server.version][server.starts[-1] :]))

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(
        httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(answer), trust_env=False)
    )
    with pytest.raises(TruemapError, match="go on where it stopped"):
        modelnet("http://mock.test/ModelNet40.zip")
    assert server.starts == [0, 2000, 3000]
    server.version, server.bytes_left = int(is_changed), 10**6
    assert modelnet("http://mock.test/ModelNet40.zip").read_bytes() == archives[server.version]
    assert server.starts[3] == (0 if is_changed else 3000)
    assert [path.name for path in (tmp_path / "truemap").iterdir()] == ["ModelNet40.zip"]


@pytest.mark.parametrize(("path", "cause"), [("/absent.zip", "404"), ("/", "not a zip archive")])
def test_a_failed_download_is_not_kept(princeton, tmp_path, monkeypatch, path, cause):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(TruemapError, match=cause):
        modelnet(princeton[0] + path)
    assert list((tmp_path / "cache/truemap").iterdir()) == []


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_the_sample_is_the_first_train_files_of_the_classes_that_there_are(tmp_path, packing):
    for path in [
        "chair/test/a.off",
        "chair/train/c.off",
        "chair/train/b.off",
        "chair/train/d.off",
        "newt/z.obj",
        "newt/notes.txt",
    ]:
        (tmp_path / "tree" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / path).write_text(path)
    source = tmp_path / (
        shutil.make_archive(tmp_path / "packed", packing, tmp_path / "tree") if packing else "tree"
    )
    with take_sample(replace(DEFAULTS, source=source, per_class=2), [".off", ".obj"]) as sample:
        assert [file.read_text() for file in sample.files.values()] == list(sample.files)
        assert list(sample.files) == ["chair/train/b.off", "chair/train/c.off", "newt/z.obj"]
        assert sample.focus == ["chair", "newt"]
        assert "The classes used are chair, newt." in sample.remarks[0]


def sampled_ids(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()
    with take_sample(replace(DEFAULTS, source=folder, per_class=1), [".off", ".zip", ".gz"]) as sample:
        return list(sample.files)


def test_an_archive_within_the_tree_is_not_taken_for_one_mesh(tmp_path):
    ids = sampled_ids(tmp_path, "chair/all.ZIP", "chair/b.off", "sofa/all.tar.gz", "sofa/b.off")
    assert ids == ["chair/b.off", "sofa/b.off"]


def test_train_and_test_are_no_classes_in_any_letter_case(tmp_path):
    ids = sampled_ids(tmp_path, "chair/Test/a.off", "chair/Train/b.off", "sofa/TRAIN/c.off")
    assert ids == ["chair/Train/b.off", "sofa/TRAIN/c.off"]


def test_claims_follow_the_numbers_and_not_the_methods_names(client, study_vectors):
    seats = ["chair", "sofa", "multiseat", "bed"]
    report = client.report(study_vectors["vectors"], labels=study_vectors["labels"], focus=seats, seeds=2)
    drifts = [report["tsne"].drift, replace(report["tsne"].drift, start="jitter")]
    outcomes = [claim.outcome for claim in judge(report, drifts)]
    assert outcomes[1:] == ["held"] * 6 + ["failed"]
    pca, tsne, umap, sammon = report.projections
    traded = [replace(sammon, name="tsne"), replace(tsne, name="sammon")]
    outcomes = [claim.outcome for claim in judge(replace(report, projections=[pca, umap, *traded]), drifts)]
    assert (outcomes[0], outcomes[2], outcomes[-1]) == ("failed", "failed", "held")
