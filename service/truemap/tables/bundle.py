"""The service's own file format: an .npz of arrays, with everything else as JSON in the array `json`."""

import io
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import orjson

from truemap.contract.arrays import Floats
from truemap.contract.errors import Damaged
from truemap.tables.table import Table
from truemap.tables.writing import npz_chunks

DAMAGE = (zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError)


def pack(fields: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    return b"".join(_chunks(fields, arrays))


def unpack(data: bytes | IO[bytes]) -> tuple[dict[str, Any], dict[str, Floats]]:
    """The zip's checksums show any damage."""
    try:
        with np.load(io.BytesIO(data) if isinstance(data, bytes) else data) as file:
            arrays = dict(file)
        return orjson.loads(arrays.pop("json").data), arrays
    except DAMAGE as error:
        raise Damaged.of("A file that this job kept", "run the job again") from error


def pack_table(table: Table) -> list[bytes]:
    """The file in chunks, which share the table's memory."""
    optional = {"labels": table.labels, "sources": table.sources, "added_by": table.added_by}
    texts = {name: column for name, column in optional.items() if any(column)}
    arrays = {"vectors": table.vectors}
    if table.other is not None:
        from truemap.tables import other_columns  # Arrow is slow to import, and most rows need none

        arrays["other"] = other_columns.to_bytes(table.other)
    return _chunks({"ids": table.ids, **texts}, arrays)


def unpack_table(file: IO[bytes], with_other: bool) -> Table:
    texts, arrays = unpack(file)
    other = None
    if with_other and "other" in arrays:
        from truemap.tables import other_columns

        other = other_columns.from_bytes(arrays["other"])
    return Table.of(arrays["vectors"], **texts, other=other)


def _chunks(fields: Mapping[str, Any], arrays: Mapping[str, Any]) -> list[bytes]:
    return list(npz_chunks({"json": np.frombuffer(orjson.dumps(fields), np.uint8), **arrays}))
