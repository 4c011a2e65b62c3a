import json

import numpy as np

from tests.cases import blobs
from tests.service import free_port


def test_report_prints_a_table_or_json_and_saves_figures(truemap, tmp_path):
    vectors, labels = blobs(40)
    np.savez(tmp_path / "v.npz", vectors=vectors, labels=labels)
    options = ["report", "v.npz", "--methods", "pca,sammon", "--k", "3", "--seeds", "1"]
    result = json.loads(truemap(*options, "--json").stdout)
    assert np.shape(result["projections"][1]["coordinates"]) == (40, 2)
    printed = truemap(*options, "--figures", "out").stdout
    assert f"{result['projections'][1]['scores']['trustworthiness']['3']:.3f}" in printed
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {
        "layouts",
        "scores",
        "distances",
        "stress",
    }


def test_any_option_that_the_service_can_sweep_and_any_score_can_be_asked_for(truemap, tmp_path):
    np.save(tmp_path / "v.npy", blobs(40)[0])
    options = ["report", "v.npy", "--methods", "tsne", "--seeds", "1"]
    printed = truemap(*options, "--sweep", "perplexity=3,9", "--scores", "mrre_false").stdout
    assert all(word in printed for word in ("tsne-perplexity-3", "tsne-perplexity-9", "mrre_false"))
    assert "takes perplexity, n_neighbors" in truemap(*options, "--sweep", "seed=1,2", status=2).stderr
    assert "only trustworthiness" in truemap(*options, "--scores", "beauty", status=2).stderr


def test_embed_names_each_failure_and_exits_1(truemap, name, seats, tmp_path):
    assert "8 embedded" in truemap("embed", seats, "--set", name).stdout
    (tmp_path / "empty.obj").touch()
    done = truemap("embed", seats, "empty.obj", "--set", name, status=1)
    assert "8 embedded (8 from the cache), 1 failed" in done.stdout
    assert done.stderr.startswith("empty.obj: The file is empty")


def test_an_unreachable_service_is_one_line(truemap):
    url = f"http://127.0.0.1:{free_port()}"
    for arguments in (["--url", url, "report", "some-set"], ["study", "--quick", "--url", url]):
        [line] = truemap(*arguments, status=2).stderr.splitlines()
        assert line.startswith(f"truemap: No answer from a truemap service at {url}")
