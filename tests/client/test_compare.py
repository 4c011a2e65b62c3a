import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.cases import blobs
from truemap_client import TruemapError
from truemap_client.cli import main

VECTORS, LABELS = blobs(120, classes=4)
WORSE = VECTORS + 12 * np.random.default_rng(1).standard_normal(VECTORS.shape)
TABLE = pd.DataFrame(
    {
        "id": [f"r{row}" for row in range(120)],
        "label": LABELS,
        "text": [f"the <b>secret</b> text {row}" for row in range(120)],
        "old": list(VECTORS),
        "new": list(WORSE),
    }
)


@pytest.fixture
def table(tmp_path):
    TABLE.to_parquet(tmp_path / "both.parquet")
    return tmp_path / "both.parquet"


def test_the_command_fails_a_worse_model_and_writes_its_files(service, client, table, tmp_path, capsys):
    n_sets = len(client.sets())
    outputs = ["--junit", f"{tmp_path}/rules.xml", "--html", f"{tmp_path}/page.html"]
    assert main(["--url", service.url, "compare", f"{table}:old", f"{table}:new", *outputs]) == 1
    printed = capsys.readouterr().out
    assert "The new model is worse" in printed and "Classes that got worse" in printed
    assert "secret" in printed
    assert (
        ElementTree.parse(tmp_path / "rules.xml").find(".//testcase[failure]").get("name")
        == "accuracy_change"
    )
    assert not any("secret" in (tmp_path / name).read_text() for name in ("rules.xml", "page.html"))
    assert main(["--url", service.url, "--json", "compare", f"{table}:new", "old"]) == 0
    assert json.loads(capsys.readouterr().out)["model_change"]["accuracy_change"]["value"] > 0
    assert len(client.sets()) == n_sets


def test_the_client_takes_tables_arrays_and_sets(client, name):
    result = client.compare(TABLE, "new", vector_columns="old")
    assert not result and result.kind == "same_rows"
    assert list(result.to_frame()["label"]) == [each.label for each in result.model_change.by_class]
    page = client.page(result.job, show="text").decode()
    assert "secret" in page and "<b>secret" not in page
    client.put_set(name, VECTORS[:60], model="one")
    assert client.compare(name, VECTORS[60:]).shift.p_value > 0.01
    shifted = client.compare(VECTORS[60:] + 5, name)
    assert (shifted.verdict, shifted.other.name) == ("fail", name)
    assert "Region 1" in client.page(shifted.job).decode()
    with pytest.raises(TruemapError, match="only within one model"):
        client.compare(VECTORS, name, model="another", kind="different_rows")


def test_a_form_brings_the_other_as_a_column_or_as_a_file(http, table):
    def posted(files, **fields):
        return http.post(
            "/v1/comparisons", data=fields, files=dict.fromkeys(files, table.read_bytes())
        ).json()

    as_column = posted(["file"], vector_columns="old", other_vector_columns="new")["result"]
    assert as_column["verdict"] == "fail"
    assert (
        posted(["file", "other_file"], vector_columns="old", other_vector_columns="new")["result"]
        == as_column
    )
    assert "Give the second set" in posted(["file"], vector_columns="old")["detail"]


def test_a_report_and_a_check_take_a_column_after_the_file_too(service, table, capsys):
    assert main(["--url", service.url, "report", f"{table}:old", "--methods", "pca"]) == 0
    check = ["--url", service.url, "check", f"{table}:new", "--min-similarity", "0.99"]
    assert main([*check, "--require", "duplicate_rate<=1%"]) == 0
    assert "at most 0.01" in capsys.readouterr().out
    assert main([*check, "--against", f"{table}:old"]) == 2
