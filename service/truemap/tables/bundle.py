"""The service's own file format: an .npz of arrays, with everything else as JSON in the array `json`."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from truemap.contract.arrays import Floats
from truemap.tables.table import Table
from truemap.tables.writing import as_npz


def pack(fields: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    return as_npz({"json": np.frombuffer(orjson.dumps(fields), np.uint8), **arrays})


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Floats]]:
    with np.load(io.BytesIO(data)) as file:
        arrays = dict(file)
    return orjson.loads(arrays.pop("json").data), arrays


def pack_table(table: Table) -> bytes:
    return pack(
        {"ids": table.ids, "labels": table.labels, "sources": table.sources}, {"vectors": table.vectors}
    )


def unpack_table(data: bytes) -> Table:
    texts, arrays = unpack(data)
    return Table(arrays["vectors"], **texts)
