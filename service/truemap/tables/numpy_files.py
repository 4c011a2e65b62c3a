""".npy and .npz files in. Nothing is ever unpickled."""

import io
import json
import math
import zipfile
from pathlib import PurePosixPath
from typing import IO, Any

from numpy.lib import format as npy

from truemap.contract.errors import InvalidInput, quoted
from truemap.tables.validation import check_size, check_unpacked

NPZ_FIELDS = ("vectors", "ids", "labels", "metric", "recipe")
LONGEST_HEADER = 2**14


def read_npy(file: IO[bytes]) -> dict[str, Any]:
    return {"vectors": _read_array(file, file.seek(0, io.SEEK_END), "vectors")}


def read_npz(file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        members = _members(archive)
        check_unpacked(sum(member.file_size for member in members.values()))
        arrays: dict[str, Any] = {}
        for field, member in members.items():
            # zipfile unpacks the other methods without a bound, whatever size the entry claims.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InvalidInput("The .npz file is not compressed as numpy.savez_compressed does it.")
            with archive.open(member) as opened:
                arrays[field] = _read_array(opened, member.file_size, field)
    if "metric" in arrays:
        arrays["metric"] = str(arrays["metric"])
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
    return {field: arrays[field] for field in NPZ_FIELDS if field in arrays}


def _read_array(file: IO[bytes], size: int, field: str) -> Any:
    """Judge the header before NumPy allocates what it claims."""
    file.seek(0)
    head = io.BytesIO(file.read(LONGEST_HEADER))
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
