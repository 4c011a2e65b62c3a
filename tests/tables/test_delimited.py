import bz2
import csv
import gzip
import io
import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.files import CSV, IDS, LABELS, VECTORS, read, rows
from truemap.contract.errors import InvalidInput
from truemap.tables.formats import delimited

HEADER, *LINES = CSV.splitlines()
SEMICOLONS = CSV.replace(",", ";").replace(".", ",")


def lines(*parts):
    return "\n".join(parts) + "\n"


def as_lists(spell):
    cells = zip(IDS, LABELS, map(spell, VECTORS), strict=True)
    return lines("id,label,embedding", *(f'{row_id},{label},"{vector}"' for row_id, label, vector in cells))


SAME_SET = {
    "a byte-order mark and Windows line ends": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "Excel's Unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "Excel's plain CSV": CSV.encode("cp1252"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2, at its quickest": bz2.compress(CSV.encode("utf-16"), 1),
    "zstd": pa.compress(CSV.encode(), "zstd", asbytes=True),
    "decimal commas": SEMICOLONS,
    "decimal commas in quotes": re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CSV),
    "spaces": CSV.replace(",", " "),
    "aligned": lines(*("".join(cell.rjust(12) for cell in line.split(",")) for line in [HEADER, *LINES])),
    "space before quotes": lines(
        *(", ".join(f'"{c}"' for c in line.split(",")) for line in [HEADER, *LINES])
    ),
    "titles": lines("sep=,", "Embeddings,,,,", "Rows,6", "", CSV),
    "empty rows": lines(HEADER, ",,,,", *LINES[:2], "  ", ",,", *LINES[2:], ",,,,"),
    "capitals and padding": lines("ID , Label ,E0,E1,E2", *LINES).replace(",chair,0", ", chair ,0"),
    "a saved index": lines("," + HEADER, *(f"{row},{line}" for row, line in enumerate(LINES))),
    "ids as the index": CSV.removeprefix("id"),
    "pandas' column names": lines("id,label,0,1,2", *LINES),
    "numpy.savetxt's header": "# " + CSV,
    "columns in reverse": lines(*(",".join(line.split(",")[::-1]) for line in [HEADER, *LINES])),
    "notes": lines(HEADER + ",notes", *(f'{line},"one; two\nthree"' for line in LINES)),
    "a trailing separator": lines(HEADER, *(line + "," for line in LINES)),
    "lists": as_lists(str),
    "lists as NumPy prints them": as_lists(lambda row: np.array2string(np.array(row), max_line_width=14)),
    "lists as Postgres prints them": as_lists(lambda row: "{" + ",".join(map(str, row)) + "}"),
}


@pytest.mark.parametrize("case", SAME_SET)
def test_a_table_as_people_save_it_is_the_same_set(case):
    assert rows(read(SAME_SET[case])) == (VECTORS, IDS, LABELS)


@given(
    st.lists(st.text("aÉéëßµ€™—°±", min_size=1, max_size=4), min_size=1, max_size=4, unique=True),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
)
def test_unicode_and_cp1252_need_no_option(words, encoding):
    ids = [f"{word}.é" for word in words]  # which no cp1252 text shares with UTF-8
    upload = read(lines(*(f"{row_id}\t0.5\t1.5" for row_id in ids)).encode(encoding))
    assert upload.table.ids == ids
    assert upload.columns.encoding == ("cp1252" if encoding == "cp1252" else None)


def test_another_encoding_is_asked_for():
    data = lines("id,e0,e1", "こんにちは、世界,0.5,1.5").encode("shift_jis")
    with pytest.raises(InvalidInput, match="encoding='shift_jis'"):
        read(data)
    assert read(data, encoding="shift_jis").table.ids == ["こんにちは、世界"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines(HEADER, "a,x,1.5,2", *LINES), "has 5 columns, separated by ',', but line 2 has 4"),
        (lines("Title", "", HEADER, '"a\nb",x,1,2,3', "", "c,x,1,2,3,4", *LINES), "line 7 has 6"),
        (lines("1.5,2.5", "1.5,2.5,3.5", "4.5,5.5,6.5"), "line 1 has 2"),
        (lines(HEADER, "a,x,n/a,n/a,n/a", *LINES), "Line 2 has 'n/a' in the column 'e0'"),
        (lines(HEADER, *LINES, "a,x,1,,3"), "Line 8 has nothing in the column 'e1'"),
        (lines(HEADER, *LINES, "a,x,1,NaN,3"), "nan in row 6, column 1"),
        (lines(HEADER, *LINES, "Total,,2.5,6.75,6.125"), "sum of the others"),
        (lines("e0,label", '1.5,"a', "2.5,b"), "Line 2 has a quote that is not closed"),
        (lines("e0\te1", "1,234\t5", "12,500\t6"), "do not group thousands"),
        (lines("e0;e1", "1.234;0,5", "2,5;6"), "one decimal sign"),
        (lines("id,v", 'a,"[1, 2]"', 'b,"[1, 2, 3]"'), "3 columns in row 1, but 2 in row 0"),
        (lines("id,v", "a,[1.5 2.5 ... 3.5]"), "shortened as it was printed"),
        (lines("id,v", "a,oops", 'b,"[1, 2]"'), "Line 2 has 'oops'"),
        (lines("x,x", "1.5,2.5"), "2 columns are named 'x'"),
        (lines(HEADER), "no rows"),
    ],
    ids=range(15),
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


def test_a_fault_far_down_is_named_too(monkeypatch):
    monkeypatch.setattr(delimited, "MAX_LINE_BYTES", 1000)
    good = [f"r{row},x,1.5,2,3" for row in range(500)]
    assert len(read(lines(HEADER, *good)).table) == 500
    with pytest.raises(InvalidInput, match="Line 503 has 'two' in the column 'e1'"):
        read(lines(HEADER, *good, "", "a,x,1,two,3"))


def test_a_first_row_that_counts_is_a_header_only_if_that_is_certain():
    text = lines("0,1", "0.5,1.5")
    with pytest.raises(InvalidInput, match="header=true or header=false"):
        read(text)
    assert rows(read(text, header=True))[0] == [[0.5, 1.5]]
    assert rows(read(text, header=False))[0] == [[0, 1], [0.5, 1.5]]
    with pytest.raises(InvalidInput, match="header=true or header=false"):
        read(lines("0.0,1.0,2.0,3.0,4.0", "0.5,-1.5,2.5,0.5,4.5"))
    assert rows(read(lines("0,1,2,3,4", "0.5,1,2,3,4.5")))[0] == [[0.5, 1, 2, 3, 4.5]]


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.lists(st.text('ab7 ,;|\t"\n', min_size=1).map("x{}y".format), min_size=1, max_size=40, unique=True),
    st.sampled_from([1, 2, 5, 300]),
    st.booleans(),
)
def test_what_pythons_writer_wrote_is_read(delimiter, quoting, ids, dim, decimal_comma):
    vectors = np.random.default_rng(dim).standard_normal((len(ids), dim)).tolist()
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerow(["id", *(f"e{at}" for at in range(dim))])
    for row_id, vector in zip(ids, vectors, strict=True):
        writer.writerow(
            [row_id, *(str(value).replace(".", "," if decimal_comma else ".") for value in vector)]
        )
    assert rows(read(file.getvalue()))[:2] == (vectors, ids)
