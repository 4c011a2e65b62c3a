"""A set's rows as a file that can be sent back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa

from truemap.contract.arrays import Floats
from truemap.contract.sets import SET_FIELDS, ColumnsRead, Origin
from truemap.tables import names as naming
from truemap.tables import other_columns
from truemap.tables.raw import as_lists
from truemap.tables.spreadsheets import guarded
from truemap.tables.table import Table
from truemap.tables.writing import Blocks, TextForm, npz_chunks, parquet_chunks

VALUES_BATCH_SIZE = 2**16
BINARY_BATCH_SIZE = 2**21
"""Values that are written at once: as text, and to an .npz or a row group of Parquet."""
PARQUET_KEY = b"truemap"
"""Where a Parquet file's metadata has the `SET_FIELDS`, as JSON."""


class Names(NamedTuple):
    """What a CSV or a Parquet file calls the columns that have a role. Without `id`, it has no ids."""

    id: str | None = "id"
    label: str = "label"
    vector: str = "vector"
    are_the_users: bool = False

    @classmethod
    def as_read(cls, columns: ColumnsRead | None) -> "Names":
        """Those that the rows came with."""
        if columns is None:
            return cls()
        is_one_column = len(columns.vector) == 1 and ":" not in columns.vector[0]
        vector = columns.vector[0] if is_one_column else "vector"
        return cls(columns.id, columns.label or "label", vector, are_the_users=True)


def without_vectors(pieces: Iterable[Table]) -> Table:
    """The pieces joined, with vectors of no dimensions, whose type holds the values of all."""
    narrowed = [replace(piece, vectors=piece.vectors[:, :0].copy()) for piece in pieces]
    return Table.join(narrowed or [Table.empty(0)])


class StreamedRows:
    """Rows whose vectors pass through memory a piece at a time."""

    def __init__(self, read_pieces: Callable[[], Iterable[Table]], dim: int) -> None:
        """Reads the pieces once already, so that damage shows before an answer has begun."""
        self._read_pieces = read_pieces
        self.dim = dim
        self.table = without_vectors(read_pieces())
        self.dtype = self.table.vectors.dtype

    def vectors(self, max_values: int) -> Iterator[tuple[slice, Floats]]:
        """Runs of rows, with their vectors."""
        step = max(1, max_values // self.dim)
        n_done = 0
        for piece in self._read_pieces():
            for start in range(0, len(piece), step):
                vectors = piece.vectors[start : start + step].astype(self.dtype, copy=False)
                yield slice(n_done, n_done + len(vectors)), vectors
                n_done += len(vectors)


def set_as_json(streamed: StreamedRows, origin: Origin) -> Iterator[bytes]:
    table = streamed.table
    labels = table.labels if any(table.labels) else None
    yield b'{"ids":%b,"labels":%b,"vectors":[' % (orjson.dumps(table.ids), orjson.dumps(labels))
    for rows, numbers in _numbers_as_text(streamed):
        yield b"%b[%b]" % (b"," if rows.start else b"", numbers)
    yield b"],"
    if table.other is not None:
        yield b'"other_columns":%b,' % other_columns.as_json(_other(table, Names()))
    yield origin.model_dump_json(include=SET_FIELDS).encode().removeprefix(b"{")


def set_as_csv(streamed: StreamedRows, names: Names) -> Iterator[bytes]:
    table = streamed.table
    texts = _ids_and_labels(table, names)
    other = _other(table, names, reserved_stem="e")
    # One column is no series, so a reader could not tell it from an other column of numbers.
    is_a_list = streamed.dim == 1 and other.num_columns > 0
    dimensions = [names.vector] if is_a_list else [f"e{at}" for at in range(streamed.dim)]
    header = map(_header_cell, [*texts, *other.column_names, *dimensions])
    yield b",".join(header) + b"\r\n"
    for rows, numbers in _numbers_as_text(streamed):
        cells = [map(_cell, column[rows]) for column in texts.values()]
        cells += [map(_cell, other_columns.values(column[rows])) for column in other.columns]
        vectors = numbers.split(b"],[")
        if is_a_list:
            vectors = [b"[%b]" % vector for vector in vectors]
        yield b"\r\n".join(map(b",".join, zip(*cells, vectors, strict=True))) + b"\r\n"


def set_as_npz(streamed: StreamedRows, origin: Origin, texts: TextForm) -> Iterator[bytes]:
    table = streamed.table
    parts = (vectors for _, vectors in streamed.vectors(BINARY_BATCH_SIZE))
    vectors = Blocks((len(table), streamed.dim), streamed.dtype, parts)
    arrays: dict[str, Any] = {"vectors": vectors, "ids": table.ids, "metric": origin.metric}
    if any(table.labels):
        arrays["labels"] = table.labels
    if origin.recipe:
        arrays["recipe"] = origin.recipe.model_dump_json()
    if origin.model:
        arrays["model"] = origin.model
    if table.other is not None:  # an array of texts would pad each to the length of the longest
        arrays["other_columns"] = other_columns.as_json(_other(table, Names()))
    return npz_chunks(arrays, texts)


def set_as_parquet(streamed: StreamedRows, origin: Origin, names: Names) -> Iterator[bytes]:
    table = streamed.table
    columns = {name: pa.array(texts, pa.string()) for name, texts in _ids_and_labels(table, names).items()}
    other = _other(table, names)
    columns |= dict(zip(other.column_names, other.columns, strict=True))
    beside = list(columns)
    metadata = {PARQUET_KEY: origin.model_dump_json(include=SET_FIELDS)}

    def row_group(rows: slice, vectors: Floats) -> Any:
        cells = {name: column[rows] for name, column in columns.items()}
        return pa.table(cells | {names.vector: as_lists(vectors)}, metadata=metadata)

    no_rows = row_group(slice(0, 0), np.empty((0, streamed.dim), streamed.dtype))
    return parquet_chunks(
        no_rows.schema,
        (row_group(rows, vectors) for rows, vectors in streamed.vectors(BINARY_BATCH_SIZE)),
        # Vectors neither repeat nor compress, and trying is most of the time.
        use_dictionary=beside,
        compression=dict.fromkeys(beside, "snappy") or "none",
        write_statistics=beside,
    )


def _ids_and_labels(table: Table, names: Names) -> dict[str, Sequence[str | None]]:
    texts: dict[str, Sequence[str | None]] = {names.id: table.ids} if names.id else {}
    if any(table.labels):
        texts[names.label] = table.labels
    return texts


def _other(table: Table, names: Names, reserved_stem: str | None = None) -> Any:
    """The other columns. One that would be read back as the ids, the labels or the vector gets a suffix."""
    if table.other is None:
        return pa.table({})
    in_use = {*_ids_and_labels(table, names), names.vector}

    def would_be_misread(name: str) -> bool:
        usual = (*naming.ID_NAMES, *naming.LABEL_NAMES, *naming.VECTOR_NAMES)
        has_usual_name = not names.are_the_users and name.lower() in usual
        return name in in_use or has_usual_name or naming.stem(name) == reserved_stem

    renamed: list[str] = []
    for name in table.other_names:
        new_name = name
        while would_be_misread(new_name) or (new_name != name and new_name in table.other_names):
            new_name += "_other"
        renamed.append(new_name)
    return table.other.rename_columns(renamed)


def _numbers_as_text(streamed: StreamedRows) -> Iterator[tuple[slice, bytes]]:
    """Runs of rows, each written as `1.5,2.0],[3.0,4.5`."""
    for rows, vectors in streamed.vectors(VALUES_BATCH_SIZE):
        # Readers of text make float64, and a float32's shortest digits would give them another number.
        numbers = vectors.astype(np.float64)
        yield rows, orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]


def _header_cell(name: str) -> bytes:
    return name.encode() if name.isidentifier() else _cell(name)


def _cell(value: Any) -> bytes:
    """Text is always quoted, so that no character in it can be taken for the delimiter."""
    if type(value) in (int, float):
        return str(value).encode()
    text = other_columns.text_of(value)
    return b'"%b"' % guarded(text).replace('"', '""').encode() if text else b""
