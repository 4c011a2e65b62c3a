import json
from functools import reduce

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.files import IDS, LABELS, VECTORS, read, rows
from truemap.contract.errors import InvalidInput
from truemap.tables.formats import documents

ORIENTATIONS = ["records", "columns", "index", "split", "table"]
RECORDS = [{"id": i, "label": label, "vector": v} for i, label, v in zip(IDS, LABELS, VECTORS, strict=True)]
FLAT = [{**dict(zip("zyx", each["vector"][::-1], strict=True)), **each, "vector": None} for each in RECORDS]


def json_lines(items):
    return "".join(json.dumps(item) + "\r\n" for item in items)


@pytest.fixture(params=[10, 2**18], ids=["in pieces", "whole"])
def _pieces(request, monkeypatch):
    monkeypatch.setattr(documents, "BATCH_BYTES", request.param)


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize(
    "text",
    [
        json_lines(RECORDS) + "\n",
        json_lines(FLAT).encode("utf-16"),
        json.dumps(RECORDS, indent=2),
        json.dumps({"ids": IDS, "vectors": VECTORS, "labels": LABELS}, indent=2),
    ],
    ids=["lines", "a key for each dimension", "an array", "a body"],
)
def test_json_in_any_shape_is_the_same_set(text):
    assert rows(read(text)) == (VECTORS, IDS, LABELS)


@pytest.mark.usefixtures("_pieces")
def test_bare_lists_one_record_and_a_label_that_comes_late():
    assert rows(read(json_lines(VECTORS)))[0] == rows(read(json.dumps(VECTORS)))[0] == VECTORS
    assert rows(read(json_lines(RECORDS[:1]))) == (VECTORS[:1], IDS[:1], LABELS[:1])
    late = read(json_lines([{"id": 7, "v": [1]}, {"id": "2020-01-01", "v": [2], "label": 3}]))
    assert rows(late) == ([[1], [2]], ["7", "2020-01-01"], [None, "3"])


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json_lines(RECORDS) + '\n{"id": "a", "vec', "Line 8 is not valid JSON"),
        (json_lines([*RECORDS, {"id": "a", "vector": [1, 2]}]), "2 columns in row 6, but 3 in row 0"),
        (json_lines([*RECORDS, {"id": "a", "vector": [1, True, 2]}]), "Row 6 has 'true'"),
        (json_lines([*RECORDS, {"id": "a"}]), "Row 6 has no vector"),
        (json_lines([*RECORDS, [1, 2, 3]]), "id in row 6 is empty"),
        (json.dumps(VECTORS, indent=0)[:-1] + ",]", "trailing comma at line 32"),
        (json.dumps({"vectors": [*VECTORS, [1, 2, 10**400]]}), "row 6, column 2"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


PAIRS = list(zip(IDS, VECTORS, strict=True))
FRAME = pd.DataFrame({"id": IDS, "text": "one two", "embedding": VECTORS})
WIDE = pd.DataFrame(VECTORS, IDS, ["e0", "e1", "e2"])
DUMPS = {
    "a map of vectors": dict(PAIRS),
    "a map of wrapped vectors": {key: [vector] for key, vector in PAIRS},
    "a map of records": {key: {"text": "one two", "values": vector} for key, vector in PAIRS},
    "a map within a map": {"vectors": {key: {"values": v} for key, v in PAIRS}, "usage": {"units": 1}},
    "maps side by side": {"vectors_by_id": dict(PAIRS), "source": dict.fromkeys(IDS, "web")},
    "pairs": PAIRS,
    "rows that begin with an id": [[key, *vector] for key, vector in PAIRS],
    "records deep down": {"took": 3, "hits": {"hits": [{"_id": k, "_source": {"v": v}} for k, v in PAIRS]}},
    "records beside a shape": {"meta": {"shape": [6, 3]}, "result": {"points": RECORDS}},
    "an id deep down": [{"_additional": {"id": key, "vector": vector}} for key, vector in PAIRS],
    "vectors deeper than their ids": {"ids": IDS, "embeddings": {"float": VECTORS}},
    "the answer to one query": {"ids": [IDS], "distances": [[0.5] * 6], "embeddings": [VECTORS]},
    "a list for each dimension": WIDE.reset_index(names="id").to_dict("list"),
    **{f"pandas by {way}": json.loads(FRAME.to_json(orient=way)) for way in ORIENTATIONS},
    **{f"pandas by {way}, wide": json.loads(WIDE.to_json(orient=way)) for way in ORIENTATIONS[1:]},
}


@pytest.mark.parametrize("case", DUMPS)
def test_the_rows_are_found_wherever_a_document_has_them(case):
    assert rows(read(json.dumps(DUMPS[case])))[:2] == (VECTORS, IDS)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"train": VECTORS, "test": VECTORS[:2]}, "vector_columns='train' or vector_columns='test'"),
        (
            {"train": RECORDS, "test": RECORDS},
            "vector_columns='train.vector' or vector_columns='test.vector'",
        ),
        ({"x": [0.5, 1.5, 2.5], "y": [1.5, 2.5, 3.5]}, "rows or columns"),
        (pd.DataFrame(VECTORS).to_dict(), "rows or columns"),
    ],
    ids=range(4),
)
def test_a_document_that_could_mean_two_things_is_refused(document, message):
    with pytest.raises(InvalidInput, match=message):
        read(json.dumps(document))


WRAPPERS = st.lists(st.sampled_from(["data", "result", "vectors", "hits"]), max_size=4)


@given(WRAPPERS, WRAPPERS, st.booleans())
def test_wrapping_the_rows_or_their_vectors_changes_nothing(around_rows, around_vectors, by_key):
    def wrapped(node, names):
        return reduce(lambda inner, name: {"status": "ok", name: inner, "seconds": 0.5}, names, node)

    records = {key: {"id": key, "found": wrapped(vector, around_vectors)} for key, vector in PAIRS}
    document = wrapped(records if by_key else list(records.values()), around_rows)
    assert rows(read(json.dumps(document)))[:2] == (VECTORS, IDS)
