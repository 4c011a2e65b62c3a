"""Making and reading vector files in memory."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from truemap.contract.sets import FileOptions
from truemap.tables.raw import NamedFile
from truemap.tables.reading import read_vector_file
from truemap.tables.validation import upload_of

# The set that each of the shared tables holds.
VECTORS = [[0.5, 1.25, -2], [1.5, 0.25, 3], [2.5, -1, 0.125], [-3, 4.5, 1], [0, 0.75, 2.5], [1, 1, 1.5]]
IDS = ["007", "7", "NA", "1e3", "Zoë", "=1+1"]
LABELS = ["chair", "chair", "None", "sofa", "<b>bed</b>", "sofa"]
CSV = "id,label,e0,e1,e2\n" + "".join(
    ",".join(map(str, [row_id, label, *vector])) + "\n"
    for row_id, label, vector in zip(IDS, LABELS, VECTORS, strict=True)
)


def read(data, name="file", metadata=None, **options):
    def named(name, data):
        return NamedFile(name, pa.py_buffer(data.encode() if isinstance(data, str) else data))

    beside = metadata and named("metadata.tsv", metadata)
    return upload_of(**read_vector_file(FileOptions(**options), named(name, data), beside))


def rows(upload):
    return upload.table.vectors.tolist(), upload.table.ids, upload.table.labels


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()
