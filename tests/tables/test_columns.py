import pytest

from tests.tables.files import read
from truemap.contract.errors import InvalidInput


def table(header, *cells):
    return "\n".join([header, *(cells or ["101,3,0.5,1.5", "205,4,2.5,3.5"])])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (table("ID,class,a,b"), {}, ("ID", "class", ["a", "b"], [])),
        (table("sku,c,e0,e1"), {"id_column": "SKU", "label_column": "c"}, ("sku", "c", ["e0", "e1"], [])),
        (table("sku,c,e0,e1"), {"vector_columns": "e0:"}, ("sku", None, ["e0", "e1"], ["c"])),
        (table("sku,label,e0,e1"), {}, ("sku", "label", ["e0", "e1"], [])),
        (table("id,cluster,e0,e1"), {}, ("id", None, ["e0", "e1"], ["cluster"])),
        (table("sku,2024,a,b"), {"id_column": "sku", "label_column": 2024}, ("sku", "2024", ["a", "b"], [])),
        (table("id,label,a,b"), {"vector_columns": "b,a"}, ("id", "label", ["b", "a"], [])),
        (table("id,c,a,b"), {"label_column": False}, ("id", None, ["c", "a", "b"], [])),
        (table("e10,e9,e2,e1"), {}, (None, None, ["e1", "e2", "e9", "e10"], [])),
        (table(""), {"id_column": 0, "label_column": 1}, ("0", "1", ["2", "3"], [])),
        (table(""), {"id_column": False}, (None, None, ["0", "1", "2", "3"], [])),
        (table("", "cat 0.5 1.5", "dog 2.5 3.5"), {}, ("0", None, ["1", "2"], [])),
        (table(",a,b", "0,0.5,1.5", "1,2.5,3.5"), {}, (None, None, ["a", "b"], ["Unnamed: 0"])),
        (table(",a,b", "4,0.5,1.5", "1,2.5,3.5"), {}, ("Unnamed: 0", None, ["a", "b"], [])),
        (table("x,y,embedding", '1,2,"[1, 2]"'), {}, (None, None, ["embedding"], ["x", "y"])),
        (table("", "0.5," * 9 + "1.5"), {}, (None, None, ["0:9"], [])),
    ],
    ids=range(16),
)
def test_the_reply_says_how_the_columns_were_read(text, options, expected):
    columns = read(text, **options).columns
    assert (columns.id, columns.label, columns.vector, columns.other + columns.ignored) == expected


def test_the_dimensions_are_in_the_order_of_their_names():
    assert read(table("e10,e9,e2,e1")).table.vectors.tolist() == [[1.5, 0.5, 3, 101], [3.5, 2.5, 4, 205]]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (table("id,cluster,height,width"), "cluster"),
        (table(""), "0"),
        (table("", "0.5,1.5,1.0e+00", "2.5,3.5,0.0e+00"), "2"),
        (table("", "7,0,255", "2,128,0"), "0"),
        ('{"n": 7, "a": 0.5, "b": 1.5}', "n"),
    ],
    ids=range(5),
)
def test_a_numeric_id_or_label_is_never_taken_for_a_dimension(text, column):
    with pytest.raises(InvalidInput, match=rf"column '{column}'.*id_column or label_column"):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (table("id,label,a,b"), {"id_column": "sku"}, r"no column 'sku'. The columns are \['id', 'label'"),
        (table("id,label,a,b"), {"vector_columns": ["id", "a"]}, "not the id or the label"),
        (table("id,label,a,b"), {"vector_columns": "b:a"}, "one column or more"),
        (table("image,text", '"[1, 2]","[3, 4]"'), {}, "vector_columns='image' or vector_columns='text'"),
        (table("id,cluster,x,y"), {}, "vector_columns='x,y' or vector_columns='cluster,x,y'"),
        (table("box,e0,e1", '"[1, 2]",3,4'), {}, "vector_columns='box' or vector_columns='e0,e1'"),
        (table("box,e0,e1", '"[1, 2]",3,4'), {"vector_columns": "box:e1"}, "give it alone"),
        ('{"score": 0.5, "vector": ["1.5", "2"]}', {}, "'vector' may hold the vectors"),
    ],
    ids=range(8),
)
def test_an_unclear_choice_is_refused(text, options, message):
    with pytest.raises(InvalidInput, match=message):
        read(text, **options)
