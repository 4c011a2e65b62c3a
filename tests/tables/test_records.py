import json
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.files import IDS, LABELS, VECTORS, read, rows
from truemap.contract.errors import InvalidInput
from truemap.tables import json_text, records

RECORDS = [{"id": i, "label": label, "vector": v} for i, label, v in zip(IDS, LABELS, VECTORS, strict=True)]
FLAT = [{**dict(zip("zyx", each["vector"][::-1], strict=True)), **each, "vector": None} for each in RECORDS]


def json_lines(items):
    return "".join(json.dumps(item) + "\r\n" for item in items)


@pytest.fixture(params=[10, 2**18], ids=["in pieces", "whole"])
def _pieces(request, monkeypatch):
    for module in (json_text, records):
        monkeypatch.setattr(module, "PIECE_BYTES", request.param)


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
        (json_lines([*RECORDS, {"id": "a", "vector": [1, True, 2]}]), "True in row 6, column 1"),
        (json_lines([*RECORDS, {"id": "a"}]), "None as row 6"),
        (json_lines([*RECORDS, [1, 2, 3]]), "Row 6 is"),
        (json.dumps(VECTORS, indent=0)[:-1] + ",]", "trailing comma at line 32"),
        (json.dumps({"vectors": [*VECTORS, [1, 2, 10**400]]}), "row 6, column 2"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


MATRICES = st.integers(1, 3).flatmap(
    lambda dim: st.lists(st.lists(st.floats(-1e9, 1e9), min_size=dim, max_size=dim), min_size=1)
)
DECOYS = st.sampled_from(['"vectors": [[1], [2]]', "]], [[", {"vectors": [[1], [2]]}, [[{}], [[]]]])


@given(st.dictionaries(st.sampled_from(["vectors", 'a"vectors', "b"]), MATRICES | DECOYS), st.integers(1, 40))
def test_pieces_give_what_a_whole_parse_gives(document, piece_bytes):
    data, items = json.dumps(document).encode(), json.dumps([document, [document], document]).encode()
    with patch.object(json_text, "PIECE_BYTES", piece_bytes):
        pieces = json_text.array_in_pieces(items, 0, len(items))
        assert [item for piece in pieces for item in piece] == json.loads(items)
        if document.get("vectors") != [[{}], [[]]]:
            assert json.dumps(json_text.parse_document(data), default=np.ndarray.tolist).encode() == data
