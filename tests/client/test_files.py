import argparse
import json

import numpy as np

from tests.cases import near_copies
from tests.tables.files import CSV, IDS, parquet
from truemap_client.commands.columns import add_column_arguments, column_options


def test_a_table_is_a_source_with_its_options(client, tmp_path):
    (path := tmp_path / "seats.csv").write_bytes(CSV.replace("id,", "sku,").encode("cp1252"))
    options = {"id_column": "sku", "label_column": False, "encoding": "cp1252"}
    assert client.report(path, projections=["pca"], **options).ids == IDS
    assert client.check(str(path), max_distance=0, vector_columns=["e0", "e2"], **options).keep == IDS


def test_the_projectors_pair_is_a_source(client, tmp_path):
    np.savetxt(tmp_path / "vectors.tsv", np.eye(3), delimiter="\t")
    (tmp_path / "metadata.tsv").write_text("id\tlabel\na\tx\nb\tx\nc\ty\n")
    assert client.check(
        tmp_path / "vectors.tsv", metadata=tmp_path / "metadata.tsv", max_distance=0
    ).keep == [*"abc"]


def test_a_copy_is_joined_by_its_ids_or_else_by_order(client, rng, tmp_path):
    vectors, ids = near_copies(rng, 60, 8, noises=[0.01]), [f"row {row}" for row in range(60)]
    (tmp_path / "batch.parquet").write_bytes(parquet({"id": ids, "v": list(vectors)}))
    (tmp_path / "turned.parquet").write_bytes(parquet({"id": ids[::-1], "v": list(vectors[::-1])}))
    np.savetxt(tmp_path / "bare.csv", vectors, delimiter=",")
    rules = {"duplicate_recall": {"min": 1}, "duplicate_precision": {"min": 1}}
    for copy in ("turned.parquet", "bare.csv"):
        check = client.check(
            tmp_path / "batch.parquet", copy=tmp_path / copy, max_distance=0.1, require=rules
        )
        assert [rule.value for rule in check.rules] == [1, 1]


def test_flags_become_options():
    parser = argparse.ArgumentParser()
    add_column_arguments(parser)
    flags = ["--no-id", "--label-column", "0", "--no-header", "--delimiter", r"\t"]
    options = {"id_column": False, "label_column": "0", "header": False, "delimiter": "\t"}
    assert column_options(parser.parse_args(flags)) == options
    assert column_options(parser.parse_args([])) == {}


def test_a_set_is_written_from_a_table(client, name, tmp_path):
    (path := tmp_path / "seats.csv").write_text(CSV.replace("id,", "sku,"), encoding="utf-8")
    assert client.put_set(name, path, id_column="sku").columns.id == "sku"
    assert client.append(name, str(path), id_column="sku").unchanged == 6
    assert client.rows(name).ids == IDS


def test_the_commands_read_a_table_and_its_copy_by_the_flags(truemap, rng, tmp_path):
    rows = np.c_[100 + np.arange(60), near_copies(rng, 60, 8, noises=[0.01])]
    np.savetxt(tmp_path / "batch.csv", rows, "%.17g", ",")
    np.savetxt(tmp_path / "turned.csv", rows[::-1], "%.17g", ",")
    assert "may hold ids" in truemap("report", "batch.csv", status=2).stderr
    report = truemap("report", "batch.csv", "--id-column", 0, "--methods", "pca", "--json")
    assert json.loads(report.stdout)["ids"][:2] == ["100", "101"]
    audit = ["--copy", "turned.csv", "--max-distance", 0.1, "--require", "duplicate_recall>=0.5"]
    truemap("check", "batch.csv", "--id-column", 0, *audit)
