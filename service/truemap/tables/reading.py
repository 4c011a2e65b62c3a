"""Vector files in."""

import json
import math
import zipfile
import zlib
from pathlib import PurePosixPath
from tokenize import TokenError
from typing import IO, Any

from numpy.lib import format as npy

from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.limits import LIMITS

NPZ_FIELDS = ("vectors", "ids", "labels", "metric", "recipe")


def read_vector_file(name: str, file: IO[bytes]) -> dict[str, Any]:
    """The fields of `Rows` that an .npy or .npz file holds, whatever its name. Nothing is ever unpickled."""
    magic = file.read(len(npy.MAGIC_PREFIX))
    file.seek(0)
    try:
        if magic == npy.MAGIC_PREFIX:
            return {"vectors": _read_array(file, "vectors")}
        if magic.startswith(b"PK"):
            return _read_npz(file)
    except (ValueError, EOFError, OSError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidInput(f"{quoted(name)} is damaged or cut short: {str(error)[:200]}") from error
    raise InvalidInput(f"{quoted(name)} is not an .npy or .npz file. Save the vectors with numpy.save.")


def _read_npz(file: IO[bytes]) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        members = {PurePosixPath(member).stem: member for member in archive.namelist()}
        if len(members) == 1:
            members = {"vectors": archive.namelist()[0]}
        if "vectors" not in members:
            raise InvalidInput(
                f"The .npz file has no array named 'vectors', only {quoted(list(members))}. "
                "Save it with numpy.savez(file, vectors=..., ids=..., labels=...)."
            )
        arrays: dict[str, Any] = {}
        for field in members.keys() & NPZ_FIELDS:
            with archive.open(members[field]) as member:
                arrays[field] = _read_array(member, field)
    if "metric" in arrays:
        arrays["metric"] = str(arrays["metric"])
    if "recipe" in arrays:
        arrays["recipe"] = json.loads(str(arrays["recipe"]))
    return arrays


def _read_array(file: IO[bytes], field: str) -> Any:
    """Judge the header before NumPy allocates what it claims."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InvalidInput(
            f"The array '{field}' holds pickled Python objects, which are never loaded. "
            "Convert it before saving: .astype(str) for ids and labels, numpy.stack for vectors."
        )
    if math.prod(shape) * max(dtype.itemsize, 1) > LIMITS.body_bytes:
        raise TooLarge(
            f"The array '{field}' claims the shape {shape}, past the limit of {LIMITS.body_bytes:,} bytes."
        )
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
