from contextlib import suppress
from random import Random

import numpy as np
import pytest
import safetensors.numpy

from tests.cases import npy, npz
from tests.tables.files import CSV, IDS, LABELS, parquet, read, rows
from truemap.contract.errors import InvalidInput, TooLarge

VECTORS = np.arange(6.0).reshape(3, 2)


@pytest.mark.parametrize(
    "data",
    [
        npy(VECTORS),
        npy(np.asfortranarray(VECTORS)),
        npy(VECTORS.astype(">f4")),
        npz(arr_0=VECTORS),
        npz(vectors=VECTORS, notes=[1]),
        npz(features=VECTORS, mean=VECTORS[0]),
        npz(X=VECTORS, y=[0, 1, 0]),
        npy(VECTORS[:, None]),
        npy(VECTORS[:, :, None, None]),
        safetensors.numpy.save({"weight": VECTORS}),
    ],
    ids=range(10),
)
def test_arrays_as_people_save_them(data):
    table = read(data).table
    assert (table.vectors.tolist(), table.ids, table.labels) == (
        VECTORS.tolist(),
        ["0", "1", "2"],
        [None] * 3,
    )


def test_ids_and_labels_become_text():
    table = read(
        npz(vectors=VECTORS, ids=np.array([b"007", b"7", "Zoë".encode()]), labels=[1.0, 2.0, 1.0])
    ).table
    assert (table.ids, table.labels) == (["007", "7", "Zoë"], ["1", "2", "1"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(VECTORS)[:-5], "damaged or cut short"),
        (npz(vectors=VECTORS)[:-30], "damaged or cut short"),
        (b"\x80\x04\x95 a pickle", "a pickle.*read_pickle"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is a picture"),
        (np.arange(40, dtype="f4").tobytes(), "is binary"),
        (b"", "is empty"),
        (npz(x=VECTORS, y=VECTORS), "vector_columns='x' or vector_columns='y'"),
        (npz(vectors=VECTORS, ids=np.array(["a", "b", None])), "pickled"),
        (npz(vectors=VECTORS, ids=["a", "b"]), "2 ids for 3 vectors"),
        (npy(VECTORS[0]), r"the shape \(2,\)"),
        (npy(VECTORS * 1j), "not complex128"),
        (npy(np.array([[1, 2], [3, np.nan]], np.float16)), "nan in row 1, column 1"),
        (npy(np.array([[1, 2**53 + 1]])), "row 0, column 1"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InvalidInput, match=message):
        read(data)


def test_an_array_has_no_columns_to_name():
    with pytest.raises(InvalidInput, match="no columns with names"):
        read(npy(VECTORS), id_column="sku")


@pytest.mark.parametrize("vectors", ["0\t1\n2\t3\n4\t5\n", npy(VECTORS)], ids=["tsv", "npy"])
@pytest.mark.parametrize(
    ("metadata", "options", "ids", "labels"),
    [
        ('the\n"\nthe\n', {}, ["0", "1", "2"], ["the", '"', "the"]),
        ("word\r\na\r\nb\r\nc", {"id_column": "word"}, ["a", "b", "c"], [None] * 3),
        ('"id"\t"label"\n"a"\t"x"\n"b"\t"y"\n"c"\t"x"\n', {}, ["a", "b", "c"], ["x", "y", "x"]),
        ("Index\tDigit\n0\t7\n1\t2\n2\t\n", {}, ["0", "1", "2"], ["7", "2", None]),
        ("n\tlabel\tid\n1\tx\t007\n2\ty\t7\n3\tx\tNA\n", {}, ["007", "7", "NA"], ["x", "y", "x"]),
    ],
    ids=[
        "labels alone",
        "one named column",
        "all in quotes",
        "the first column that is no index",
        "usual names",
    ],
)
def test_the_projectors_pair(vectors, metadata, options, ids, labels):
    assert rows(read(vectors, metadata=metadata, **options)) == (VECTORS.tolist(), ids, labels)


def test_metadata_needs_a_line_for_each_vector():
    with pytest.raises(InvalidInput, match="3 vectors, but the metadata has 2 rows"):
        read(npy(VECTORS), metadata="a\t1\nb\t2\nc\t3\n")


SAMPLES = [
    npy(VECTORS),
    npz(vectors=VECTORS, ids=list("abc")),
    CSV.encode(),
    b'id,vector\na,"[1.5, 2]"\nb,"[3, 4]"\n',
    b'{"id": "a", "vector": [1.5, 2]}\n{"id": "b", "vector": [3, 4]}\n',
    parquet({"id": IDS, "label": LABELS, "vector": [[1.5, 2]] * 6}),
]


@pytest.mark.parametrize("data", SAMPLES, ids=["npy", "npz", "csv", "lists", "jsonl", "parquet"])
def test_damage_gives_a_sound_table_or_a_clear_error(data):
    random = Random(0)
    for _ in range(200):
        damaged = bytearray(data)
        for _ in range(random.randint(1, 3)):
            damaged[random.randrange(len(data))] = random.choice([random.randrange(256), *b'0,"\n'])
        with suppress(InvalidInput, TooLarge):
            assert np.isfinite(read(bytes(damaged)).table.vectors).all()
