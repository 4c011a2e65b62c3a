"""The commands, on files of texts and their vectors."""

import json
import math
import shutil

import numpy as np
import pandas as pd
import pytest

from truemap_client import TruemapError


@pytest.fixture
def texts(tmp_path, rng):
    """Two files with two embeddings. In test.parquet, row 1 leaks and row 3 is a later copy of row 2."""
    vectors = rng.standard_normal((24, 16))
    vectors[21] = vectors[5]
    vectors[23] = vectors[22]
    frame = pd.DataFrame(
        {
            "question": [f"What is the answer to question {row}?" for row in range(24)],
            "day": pd.date_range("2024-01-01", periods=24),
            "large": list(vectors),
            "small": list(vectors.astype(np.float16)),
        }
    )
    frame[:20].to_parquet(tmp_path / "train.parquet", index=False)
    frame[20:].to_parquet(tmp_path / "test.parquet", index=False)
    return frame


CHECK = ["check", "test.parquet", "--min-similarity", 0.99, "--vector-columns", "large"]


def test_a_file_is_checked_against_a_file(truemap, client, texts, tmp_path):
    assert "Give --vector-columns large or --vector-columns small" in truemap(*CHECK[:-2], status=2).stderr
    outputs = ["--out", "kept.parquet", "--html", "page.html", "--junit", "junit.xml"]
    done = truemap(*CHECK, "--against", "train.parquet", "--prefer", "day:max", *outputs, status=1)
    [line] = [line for line in done.stdout.splitlines() if "question 21" in line][:1]
    assert [side.strip() for side in line.split("|")] == texts.question[[21, 5]].tolist()
    kept = pd.read_parquet(tmp_path / "kept.parquet")
    pd.testing.assert_frame_equal(kept[list(texts)], texts.loc[[20, 23]].reset_index(drop=True))

    assert "--show question,day." in done.stderr
    as_json = truemap(*CHECK, "--json", status=1).stdout
    for text in (as_json, (tmp_path / "page.html").read_text(), (tmp_path / "junit.xml").read_text()):
        assert "What is" not in text
    truemap(*CHECK, "--html", "page.html", "--show", "question", status=1)
    assert texts.question[22] in (tmp_path / "page.html").read_text()
    assert not [each for each in client.sets() if each.name.startswith("tmp-")]


def test_a_report_prints_the_texts_of_outliers_and_of_doubtful_labels(truemap, rng, tmp_path):
    vectors = rng.standard_normal((100, 16)) + 20 * (np.arange(100) % 2)[:, None]
    vectors[7, 0] += 90
    labels = np.array(["even", "odd"] * 50)
    labels[4] = "odd"
    texts = [f"The text\nof row {row}" for row in range(100)]
    frame = pd.DataFrame({"text": texts, "label": labels, "large": list(vectors), "small": list(vectors)})
    frame.to_parquet(tmp_path / "rows.parquet", index=False)
    report = ["report", "rows.parquet:large", "--methods", "pca"]
    done = truemap(*report, "--html", "page.html")
    assert "outliers:\n  7  The text of row 7\n" in done.stdout
    assert "labels:\n  4  The text of row 4  (labelled 'odd', among 'even')" in done.stdout
    assert "--show text." in done.stderr
    assert "The text" not in truemap(*report, "--json").stdout + (tmp_path / "page.html").read_text()


def test_a_report_of_sound_rows_prints_no_texts(truemap, rng, tmp_path):
    vectors = rng.standard_normal((100, 16)) + 20 * (np.arange(100) % 2)[:, None]
    frame = pd.DataFrame({"text": "The text", "label": ["even", "odd"] * 50, "large": list(vectors)})
    frame.to_parquet(tmp_path / "rows.parquet", index=False)
    report = ["report", "rows.parquet:large", "--methods", "pca"]
    printed = truemap(*report).stdout
    assert "No row stands out" in printed
    assert not [words for words in ("The text", "worst outliers", "doubtful labels") if words in printed]
    assert "no column 'txt'" in truemap(*report, "--show", "txt", status=2).stderr


def test_an_output_never_takes_the_place_of_an_input(truemap, texts, tmp_path):
    for against, out in (("train.parquet", "./test.parquet"), (".", "train.parquet")):
        assert "is an input" in truemap(*CHECK, "--against", against, "--out", out, status=2).stderr
    assert {path.name for path in tmp_path.glob("*.parquet")} == {"test.parquet", "train.parquet"}


def test_a_folder_is_a_catalogue_without_the_batch_itself(client, texts, tmp_path):
    options = {"min_similarity": 0.99, "vector_columns": "large"}
    check = client.check(tmp_path / "test.parquet", against=tmp_path, **options)
    assert [(each.id, each.matched) for each in check.drop if each.reason == "leak"] == [("1", "5")]
    with pytest.raises(TruemapError, match="other than those of the batch"):
        client.check(tmp_path / "test.parquet", against=tmp_path / "test.parquet", **options)


def test_meshes_are_checked_against_a_folder(client, seats, tmp_path):
    first, second, *_ = sorted(path for path in seats.rglob("*") if path.is_file())
    (new := tmp_path / "new").mkdir()
    for source, folder in ((first, tmp_path), (first, new), (second, new)):
        shutil.copy(source, folder)
    check = client.check(new, against=tmp_path)
    assert check.drop_list() == [str(new / first.name)]
    assert check.drop[0].matched == str(tmp_path / first.name)


def test_a_copy_may_be_another_column(client, texts, name):
    options = {"min_similarity": 0.99, "vector_columns": "large"}
    frame = texts.assign(flat=[[1.0, 1.0]] * 24).rename(columns={"small": name})
    assert client.check(frame, copy=name, **options).audit.precision.value == 1
    assert client.check(frame, copy="flat", **options).audit.precision.value == 2 / math.comb(24, 2)
    with pytest.raises(TruemapError, match=r"no file or set 'smal'.* no column 'smal'"):
        client.check(frame, copy="smal", **options)
    client.put_set(name, np.eye(24))
    with pytest.raises(TruemapError, match=f"column:{name}"):
        client.check(frame, copy=name, **options)
    assert client.check(frame, copy=f"column:{name}", **options).audit.recall.value == 1


def test_sets_and_jobs_are_listed_stored_exported_and_deleted(truemap, client, texts, name, tmp_path):
    store = ["sets", "store", name, "train.parquet", "--vector-columns", "large"]
    assert "20 added" in truemap(*store).stdout
    assert "--append or --replace" in truemap(*store, status=2).stderr
    assert any(name in line and "question, day" in line for line in truemap("sets").stdout.splitlines())
    truemap("sets", "export", name, "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").question.tolist() == texts.question[:20].tolist()

    job = client.check(name, max_distance=0).job
    assert json.loads(truemap("jobs", "list", "--json").stdout)[0]["id"] == job
    truemap("jobs", "export", job, "result.json")
    assert json.loads((tmp_path / "result.json").read_text())["n"] == 20
    assert "succeeded" in truemap("jobs", "cancel", job).stderr
    truemap("jobs", "delete", job)
    truemap("sets", "delete", name)
    assert not client.has_set(name) and job not in [each.id for each in client.jobs()]


def test_labelled_pairs_give_precision_recall_and_a_threshold(truemap, client, name, tmp_path):
    cosines = {"a": 0.999, "b": 0.97, "c": 0.96, "d": 0.93, "e": 0.91, "f": 0.5}
    vectors = [[1, 0], *([cosine, math.sqrt(1 - cosine**2)] for cosine in cosines.values())]
    client.put_set(name, vectors, ids=["o", *cosines])
    pairs = [("o", row_id, row_id in "abce") for row_id in cosines]
    (tmp_path / "pairs.csv").write_text(
        "a;b;duplicate\n" + "".join(f"{a};{b};{same}\n" for a, b, same in pairs)
    )
    assert truemap("calibrate", name, "--pairs", "pairs.csv").stdout.endswith("the set: 0.95\n")
    assert client.describe(name).calibrated_similarity == 0.95

    frame = pd.DataFrame({"id": ["o", *cosines], "v": vectors})
    steps = client.calibrate_by_pairs(frame, pairs).to_frame().set_index("min_similarity")
    assert steps.loc[[0.99, 0.95, 0.9]].to_numpy().tolist() == [[1, 1 / 4], [1, 3 / 4], [4 / 5, 1]]
    with pytest.raises(TruemapError, match="such as 'z'"):
        client.calibrate_by_pairs(name, [*pairs, ("o", "z", True)])
