""".npy and .npz files in. Nothing is ever unpickled."""

import io
import json
import math
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import ColumnsRead, FileOptions
from truemap.tables.columns import id_and_label, is_key_name
from truemap.tables.validation import check_size, check_unpacked, upload_of

NPZ_FIELDS = ("vectors", "ids", "labels", "metric", "recipe", "model")
MAX_HEADER_BYTES = 2**14


def read_npy(file: IO[bytes]) -> dict[str, Any]:
    return {"vectors": _read_array(file, file.seek(0, io.SEEK_END), "vectors")}


def read_npz(file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        members = _members(archive)
        check_unpacked(sum(members[field].file_size for field in NPZ_FIELDS if field in members))
        arrays = {
            field: _read_member(archive, members[field], field) for field in NPZ_FIELDS if field in members
        }
        if others := {name: member for name, member in members.items() if name not in NPZ_FIELDS}:
            arrays |= _from_other_arrays(archive, others, arrays)
    for field in ("metric", "model"):
        if field in arrays:
            arrays[field] = str(arrays[field])
    if "recipe" in arrays:
        arrays["recipe"] = json.loads(str(arrays["recipe"]))
    return arrays


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    paths = {PurePosixPath(member.filename): member for member in archive.infolist()}
    arrays = {path.stem: member for path, member in paths.items() if path.suffix == ".npy"}
    if not arrays:
        raise InvalidInput(
            "The file is a zip archive or a workbook, not an .npz. Unpack it, or save the sheet as CSV."
        )
    if len(arrays) == 1:
        [only] = arrays.values()
        return {"vectors": only}
    if "vectors" not in arrays:
        raise InvalidInput(
            f"The .npz file has no array named 'vectors', only {quoted(list(arrays))}. "
            "Save it with numpy.savez(file, vectors=..., ids=..., labels=...)."
        )
    return arrays


def _from_other_arrays(
    archive: zipfile.ZipFile, others: dict[str, zipfile.ZipInfo], known: dict[str, Any]
) -> dict[str, Any]:
    """Ids and labels under other usual names, such as `names` and `label`, and what was read as what."""
    fields: dict[str, Any] = {}
    names: dict[str, str | None] = {field: field if field in known else None for field in ("ids", "labels")}
    _, label = id_and_label(list(others), FileOptions())
    keys = [name for name in others if is_key_name(name)]
    for field, candidates in {"ids": keys, "labels": [label] if label else []}.items():
        for name in candidates:
            if names[field] is None:
                with suppress(InvalidInput):  # an array that will not do is listed as ignored
                    values = _read_member(archive, others[name], name)
                    upload_of(np.ones((len(known["vectors"]), 1)), **{field: values})
                    fields[field] = values
                    names[field] = name
    ignored = [name for name in others if name not in names.values()]
    columns = ColumnsRead(id=names["ids"], label=names["labels"], vector=["vectors"], ignored=ignored)
    return fields | {"columns": columns}


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, field: str) -> Any:
    # zipfile unpacks the other methods without a bound, whatever size the entry claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInput("The .npz file is not compressed as numpy.savez_compressed does it.")
    with archive.open(member) as opened:
        return _read_array(opened, member.file_size, field)


def _read_array(file: IO[bytes], size: int, field: str) -> Any:
    """Judge the header before NumPy allocates what it claims."""
    file.seek(0)
    head = io.BytesIO(file.read(MAX_HEADER_BYTES))
    read_header = npy.read_array_header_1_0 if npy.read_magic(head) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(head)
    if dtype.hasobject:
        raise InvalidInput(
            f"The array '{field}' holds pickled Python objects, which are never loaded. "
            "Convert it before saving: .astype(str) for ids and labels, numpy.stack for vectors."
        )
    claimed = math.prod(shape) * dtype.itemsize
    check_unpacked(claimed)
    if claimed > size - head.tell():
        raise ValueError(f"the array '{field}' claims {claimed:,} bytes, but has {size - head.tell():,}")
    if field == "vectors":
        n, dim, *_ = *shape, 1, 1  # `matrix_of` refuses any other shape
        check_size(n, dim)
    elif len(shape) > 1:
        raise InvalidInput(f"The array '{field}' has the shape {shape}, and must be flat. Use .ravel().")
    else:
        check_size(math.prod(shape), 1)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
