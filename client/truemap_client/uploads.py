"""Users' vectors as the bodies of requests."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from truemap_client.errors import TruemapError
from truemap_client.frames import as_file, is_frame
from truemap_client.npy import NpyFile

Vectors = ArrayLike | os.PathLike[str]
"""An array or anything like one, a table of pandas, polars or Arrow, or the path of a file of vectors."""
Source = Vectors | str
"""Vectors, or the name of a stored set."""
Texts = Iterable[Any] | None
VECTOR_SUFFIX = re.compile(
    r"\.(np[yz]|safetensors|[ct]sv|vec|jsonl?|ndjson|parquet|arrow|feather|xlsx?|ods)(\.(gz|bz2|zst))?$",
    re.IGNORECASE,
)
COLUMN_OPTIONS = ("id_column", "label_column", "vector_columns", "keep_columns")
FILE_OPTIONS = (*COLUMN_OPTIONS, "sheet", "header", "delimiter", "encoding", "metadata")
PLAIN_TEXT_FIELDS = ("against", "other", "id_prefix", "ids_from", "encoding", "model", "folder")
SET_MARK = "set:"
"""Before a name, it says that a stored set is meant. No set's name has a colon."""
BATCH_BYTES = 64 * 2**20


def has_vector_suffix(name: str) -> bool:
    return bool(VECTOR_SUFFIX.search(name))


def set_named(source: Source) -> str | None:
    """The stored set that `source` means. Text is a set's name unless it is a file, or could only be one."""
    if not isinstance(source, str):
        return None
    if source.startswith(SET_MARK):
        return source.removeprefix(SET_MARK)
    is_file = Path(source).is_file() or "/" in source or has_vector_suffix(source)
    return None if is_file else source


@contextmanager
def body(source: Source, fields: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The arguments for httpx that send a set's name or vectors, with those `fields` that are not None."""
    fields = given(fields)
    if (name := set_named(source)) is not None:
        yield {"content": to_json({"set": name, **fields})}
        return
    with ExitStack() as stack:
        files = {"file": stack.enter_context(_vector_file(source))}
        if "metadata" in fields:
            files["metadata"] = stack.enter_context(_opened(fields.pop("metadata")))
        parts = {
            name: value if name in PLAIN_TEXT_FIELDS else to_json(value) for name, value in fields.items()
        }
        yield {"files": files, "data": parts}


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def texts(values: Texts) -> list[Any] | None:
    """Ids or labels as a list, with None for NaN and for pandas' missing values."""
    if values is None:
        return None
    if isinstance(values, str | bytes):
        raise TruemapError(
            f"Give a list of ids or labels, not the one text {values!r}. "
            "To take them from a column, name it as id_column or label_column."
        )
    return [_text(value) for value in (values.tolist() if hasattr(values, "tolist") else values)]


def _text(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, bytes):
        return os.fsdecode(value)
    return value


def to_json(value: Any) -> str:
    return json.dumps(
        value, default=lambda array: as_array(array).tolist() if hasattr(array, "__array__") else str(array)
    )


def as_array(vectors: Any) -> np.ndarray[Any, Any]:
    if hasattr(vectors, "detach"):  # a torch tensor, perhaps on a GPU or of a type that NumPy lacks
        vectors = vectors.detach().cpu()
        vectors = vectors.float() if str(vectors.dtype) == "torch.bfloat16" else vectors
    try:
        array = np.asarray(vectors)
        return np.array(array.tolist()) if array.dtype.hasobject else array  # such as a column of lists
    except ValueError as error:
        raise TruemapError(f"The vectors must be rows of one length: {error}") from None


def row_batches(vectors: Vectors, columns: Mapping[str, Any]) -> Iterator[tuple[Vectors, Mapping[str, Any]]]:
    """Vectors and their columns in pieces. A file, a table or a faulty array goes whole."""
    array = None if isinstance(vectors, str | os.PathLike) or is_frame(vectors) else as_array(vectors)
    columns = given(columns)
    if (
        array is None
        or array.ndim != 2
        or not array.size
        or any(len(each) != len(array) for each in columns.values())
    ):
        yield vectors, columns
        return
    step = max(1, BATCH_BYTES // array[0].nbytes)
    for start in range(0, len(array), step):
        yield (
            array[start : start + step],
            {name: values[start : start + step] for name, values in columns.items()},
        )


def _vector_file(vectors: Vectors) -> IO[bytes]:
    if isinstance(vectors, str | os.PathLike):
        return _opened(vectors)
    if is_frame(vectors):
        return as_file(vectors)
    array = as_array(vectors)
    if array.dtype.hasobject:
        raise TruemapError("The vectors must hold numbers only, with none missing.")
    return io.BufferedReader(NpyFile(array))


def _opened(path: str | os.PathLike[str]) -> IO[bytes]:
    if Path(path).is_dir():
        raise TruemapError(f"{path!s} is a folder, not a file of vectors. Embed meshes into a set first.")
    if not Path(path).is_file():
        raise TruemapError(f"There is no file {path!s}.")
    return Path(path).open("rb")
