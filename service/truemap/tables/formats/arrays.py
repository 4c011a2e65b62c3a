""".npy, .npz and safetensors files in. Nothing is ever unpickled."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import safetensors
from numpy.lib import format as npy

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.formats.documents import keyed_rows
from truemap.tables.formats.records import table_of_columns
from truemap.tables.raw import NamedFile, RawTable, as_lists, leading_array
from truemap.tables.validation import check_shape, check_unpacked

PICKLED = (
    "The array {} holds pickled Python objects, which are never loaded. "
    "Convert it before saving: .astype(str) for text, and numpy.stack for vectors."
)
NEEDED = ("vectors", "ids", "labels")
TEXT_MEMBERS = {"ids.json": "ids", "labels.json": "labels"}
TENSOR_TYPES = {"F": "f", "I": "i", "U": "u"}


def read_npy(file: NamedFile, options: FileOptions) -> RawTable:
    stream = pa.BufferReader(file.data)
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, is_fortran, dtype = read_header(stream)
    if dtype.hasobject:
        raise InvalidInput(PICKLED.format("in the file"))
    # numpy.load would copy the values.
    array = np.ndarray(shape, dtype, file.data, stream.tell(), order="F" if is_fortran else "C")
    if array.dtype.names:
        return _raw({name: array[name] for name in array.dtype.names}, options)
    if options.id_column or options.label_column or options.vector_columns:
        raise InvalidInput(f"{quoted(file.name)} has no columns with names. Leave out the options for them.")
    return replace(_raw({"vectors": array}, options), is_one_array=True)


def read_npz(file: NamedFile, options: FileOptions) -> RawTable:
    arrays = {}
    pickled = []
    with np.load(pa.BufferReader(file.data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.zip.infolist()))
        for name in archive:
            try:
                arrays[TEXT_MEMBERS.get(name, name)] = _member(archive, name)
            except ValueError as error:
                if "pickle" not in str(error):
                    raise
                pickled.append(name)
    if pickled and (set(pickled) & set(NEEDED) or all(array.ndim < 2 for array in arrays.values())):
        raise InvalidInput(PICKLED.format(quoted(pickled[0])))
    about: dict[str, Any] = {
        field: str(arrays.pop(field)) for field in ("metric", "model") if field in arrays
    }
    if "recipe" in arrays:
        about["recipe"] = json.loads(arrays.pop("recipe").item())
    other = table_of_columns(json.loads(arrays.pop("other_columns", np.array("{}")).item()))
    raw = _raw(arrays, options)
    table = pa.table(raw.table.columns + other.columns, raw.table.column_names + other.column_names)
    return replace(raw, table=table, about=about, ignored=[*raw.ignored, *pickled])


def _member(archive: Any, name: str) -> Any:
    """An export with `texts=json` has its texts as lists, in members that are not arrays."""
    member = archive[name]
    if isinstance(member, bytes) and name in TEXT_MEMBERS:
        return np.array(json.loads(member), str)
    return np.asarray(member)


def read_safetensors(file: NamedFile, options: FileOptions) -> RawTable:
    tensors = sorted(safetensors.deserialize(file.data.to_pybytes()))  # type: ignore[no-untyped-call]
    return _raw({name: _array_of(**tensor) for name, tensor in tensors}, options)


def _array_of(dtype: str, shape: list[int], data: bytes) -> Any:
    if dtype == "BF16":  # the upper half of a float32
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32).reshape(shape)
    if dtype == "BOOL":
        return np.frombuffer(data, bool).reshape(shape)
    if dtype[0] not in TENSOR_TYPES or not dtype[1:].isdecimal():
        raise InvalidInput(
            f"Tensors of the type {dtype} are not read. Convert them with .float() before saving."
        )
    return np.frombuffer(data, f"<{TENSOR_TYPES[dtype[0]]}{int(dtype[1:]) // 8}").reshape(shape)


def _raw(arrays: Mapping[str, Any], options: FileOptions) -> RawTable:
    """Each array with an entry for each vector is a column."""
    arrays = {name: _without_spare_axes(array) for name, array in arrays.items()}
    matrices = [name for name, array in arrays.items() if array.ndim == 2 and array.dtype.kind in "fiub"]
    shapes = {array.shape for array in arrays.values()}
    if len(arrays) > 1 and len(shapes) == 1 and all(array.dtype.kind == "f" for array in arrays.values()):
        [shape] = shapes
        if shape and math.prod(shape) == shape[-1]:
            return keyed_rows({name: array.ravel().tolist() for name, array in arrays.items()})
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    if not matrices and (len(arrays) == 1 or len(shapes) > 1):
        name = max(arrays, key=lambda name: arrays[name].size)
        check_shape(arrays[name], quoted(name))
    n = lengths[leading_array(lengths, matrices or list(lengths)[:1], options)]
    columns = {
        name: _column(array, name)
        for name, array in arrays.items()
        if lengths.get(name) == n
        and (name in matrices or (array.ndim == 1 and array.dtype.kind in "fiubSUM"))
    }
    return RawTable(pa.table(columns), ignored=[name for name in arrays if name not in columns])


def _without_spare_axes(array: Any) -> Any:
    """A model leaves axes of length 1, as in (n, 1, d) and (n, d, 1, 1)."""
    for axis in (*range(array.ndim - 2, 0, -1), -1, 0):
        if array.ndim > 2 and array.shape[axis] == 1:
            array = array.squeeze(axis)
    return array.ravel() if array.dtype.kind in "SU" and array.shape[1:] == (1,) else array


def _column(array: Any, name: str) -> Any:
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    if array.ndim == 1:
        return pa.array(array.tolist() if array.dtype.kind in "SU" else array)
    array = array.view(np.uint8) if array.dtype == bool else array
    check_shape(array, quoted(name))
    return as_lists(array)
