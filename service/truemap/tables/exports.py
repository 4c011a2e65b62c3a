"""A set's rows as a file that can be sent back."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa

from truemap.contract.sets import SET_FIELDS, ColumnsRead, Origin
from truemap.tables import names as naming
from truemap.tables import other_columns
from truemap.tables.raw import as_lists
from truemap.tables.spreadsheets import guarded
from truemap.tables.table import Table
from truemap.tables.writing import as_npz, parquet_bytes

VALUES_BATCH_SIZE = 2**16
PARQUET_GROUP_VALUES = 2**23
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


def set_as_json(table: Table, origin: Origin) -> Iterator[bytes]:
    labels = table.labels if any(table.labels) else None
    yield b'{"ids":%b,"labels":%b,"vectors":[' % (orjson.dumps(table.ids), orjson.dumps(labels))
    for rows, numbers in _numbers_as_text(table):
        yield b"%b[%b]" % (b"," if rows.start else b"", numbers)
    yield b"],"
    if table.other is not None:
        yield b'"other_columns":%b,' % other_columns.as_json(_other(table, Names()))
    yield origin.model_dump_json(include=SET_FIELDS).encode().removeprefix(b"{")


def set_as_csv(table: Table, names: Names) -> Iterator[bytes]:
    texts = _ids_and_labels(table, names)
    other = _other(table, names, reserved_stem="e")
    header = [*map(_header_cell, [*texts, *other.column_names]), *(b"e%d" % at for at in range(table.dim))]
    yield b",".join(header) + b"\r\n"
    for rows, numbers in _numbers_as_text(table):
        cells = [map(_cell, column[rows]) for column in texts.values()]
        cells += [map(_cell, other_columns.values(column[rows])) for column in other.columns]
        yield b"\r\n".join(map(b",".join, zip(*cells, numbers.split(b"],["), strict=True))) + b"\r\n"


def set_as_npz(table: Table, origin: Origin) -> bytes:
    arrays: dict[str, Any] = {"vectors": table.vectors, "ids": table.ids, "metric": origin.metric}
    if any(table.labels):
        arrays["labels"] = table.labels
    if origin.recipe:
        arrays["recipe"] = origin.recipe.model_dump_json()
    if origin.model:
        arrays["model"] = origin.model
    if table.other is not None:  # an array of texts would pad each to the length of the longest
        arrays["other_columns"] = other_columns.as_json(_other(table, Names()))
    return as_npz(arrays)


def set_as_parquet(table: Table, origin: Origin, names: Names) -> bytes:
    columns = {name: pa.array(texts, pa.string()) for name, texts in _ids_and_labels(table, names).items()}
    other = _other(table, names)
    columns |= dict(zip(other.column_names, other.columns, strict=True))
    beside = list(columns)
    columns[names.vector] = as_lists(table.vectors)
    return parquet_bytes(
        pa.table(columns, metadata={PARQUET_KEY: origin.model_dump_json(include=SET_FIELDS)}),
        row_group_size=max(1, PARQUET_GROUP_VALUES // table.dim),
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


def _numbers_as_text(table: Table) -> Iterator[tuple[slice, bytes]]:
    """Runs of rows, each written as `1.5,2.0],[3.0,4.5`."""
    step = max(1, VALUES_BATCH_SIZE // table.dim)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        # Readers of text make float64, and a float32's shortest digits would give them another number.
        numbers = table.vectors[rows].astype(np.float64)
        yield rows, orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]


def _header_cell(name: str) -> bytes:
    return name.encode() if name.isidentifier() else _cell(name)


def _cell(value: Any) -> bytes:
    """Text is always quoted, so that no character in it can be taken for the delimiter."""
    if type(value) in (int, float):
        return str(value).encode()
    text = other_columns.text_of(value)
    return b'"%b"' % guarded(text).replace('"', '""').encode() if text else b""
