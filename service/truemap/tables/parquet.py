"""Parquet files in."""

import io
import json
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import FileOptions
from truemap.tables.columns import MAX_STRAY_SERIES, Kind, choose_roles, kind_of_text, require_distinct
from truemap.tables.gathering import Gathered, block_of_columns
from truemap.tables.validation import check_size, check_unpacked
from truemap.tables.writing import PARQUET_KEY, SET_FIELDS

Chunks = dict[str, list[Any]]

BATCH_VALUES = 2**22
BATCH_ROWS = 2**16
UUID_BYTES = 16
BATCH_TEXT_BYTES = 2**29


def read_parquet(file: IO[bytes], options: FileOptions) -> dict[str, Any]:
    source = pa.BufferReader(_contents(file))
    footer = pq.ParquetFile(source, pre_buffer=True)
    schema = footer.schema_arrow
    check_size(footer.metadata.num_rows, 1)
    if not footer.metadata.num_rows or not schema.names:
        raise InvalidInput("The file has no rows of vectors.")
    require_distinct(schema.names)
    kinds = {field.name: _kind(field.type) for field in schema}
    kinds |= _kinds_of_strings(footer, kinds)
    index, index_range = _pandas_index(schema, footer.metadata.num_rows)
    if index and index_range:
        kinds = {index: "numbers", **kinds}
    roles = choose_roles(kinds, options, index)
    if others := [name for name in roles.vector if kinds[name] in ("text", "packed")]:
        raise InvalidInput(f"The column {quoted(others[0])} has {schema.field(others[0]).type}, not numbers.")
    texts = [name for name in roles.texts if name in schema.names]
    nested = [name for name in texts if schema.field(name).type.num_fields]
    if named := [name for name in nested if name not in roles.guessed]:
        raise InvalidInput(
            f"The column {quoted(named[0])} has several values in a row, so it cannot name one."
        )
    chunks = _chunks(footer, texts + roles.vector)
    dim = _check_claims(footer, chunks, roles.vector)
    coded, safe_rows = _plan_texts({name: chunks[name] for name in texts})
    batch_size = max(1, min(BATCH_ROWS, BATCH_VALUES // dim, safe_rows))
    batches = pq.ParquetFile(source, metadata=footer.metadata, read_dictionary=coded).iter_batches(
        batch_size, columns=texts + roles.vector
    )
    rows = Gathered()
    for batch in filter(len, batches):
        if kinds[roles.vector[0]] == "lists":
            block = rows.block_of_lists(_plain(batch[roles.vector[0]]), roles.vector[0])
        else:
            block = block_of_columns(_of_one_type(batch.select(roles.vector)))
        rows.add(block, {name: _values(batch, name, name in roles.guessed) for name in texts})
    if index and index_range:
        rows.texts[index] = list(index_range)
    about = dict(json.loads((schema.metadata or {}).get(PARQUET_KEY, "{}")))
    return rows.fields(roles) | {field: about[field] for field in SET_FIELDS if field in about}


def _contents(file: Any) -> Any:
    """NumPy's huge pages fill several times as fast as a `bytes`."""
    contents = np.empty(file.seek(0, io.SEEK_END), np.uint8)
    file.seek(0)
    file.readinto(contents)
    return contents


def _kind(type_: Any) -> Kind:
    type_ = getattr(type_, "storage_type", type_)
    if _is_number(type_):
        return "numbers"
    if hasattr(type_, "value_field") and _is_number(type_.value_type):
        return "lists"
    inner = [_kind(type_.field(at).type) for at in range(type_.num_fields)]
    is_binary = "binary" in str(type_) and type_ != pa.binary(UUID_BYTES)
    is_packed = (
        is_binary or "lists" in inner or "packed" in inner or inner.count("numbers") > MAX_STRAY_SERIES
    )
    return "packed" if is_packed else "text"


def _kinds_of_strings(footer: Any, kinds: dict[str, Kind]) -> dict[str, Kind]:
    """Where numbers might pass for the vector, the first row shows whether a text holds the true one."""
    strings = [
        field.name
        for field in footer.schema_arrow
        if "string" in str(field.type) and not field.type.num_fields
    ]
    if not strings or "numbers" not in kinds.values():
        return {}
    chunks = _chunks(footer, strings)
    check_unpacked(sum(column[0].total_uncompressed_size for column in chunks.values()))
    first = next(footer.iter_batches(1, columns=strings)).to_pylist()[0]
    return {name: kind_of_text(text or "") for name, text in first.items()}


def _pandas_index(schema: Any, n: int) -> tuple[str | None, range | None]:
    """The index's name and, where pandas saved it as a range and not as a column, its values."""
    match (schema.pandas_metadata or {}).get("index_columns"):
        case [str(name)]:
            return name, None
        case [{"kind": "range", "start": int(start), "stop": int(stop), "step": int(step), **rest}]:
            values = range(start, stop, step)
            name = str(rest.get("name") or "index")
            # A file that another tool has cut or filtered may still carry the whole frame's range.
            if len(values) == n and values != range(n) and name not in schema.names:
                return name, values
    return None, None


def _is_number(type_: Any) -> bool:
    return pa.types.is_integer(type_) or pa.types.is_floating(type_) or pa.types.is_decimal(type_)


def _chunks(footer: Any, names: list[str]) -> Chunks:
    """What the footer says of these columns in each row group."""
    chunks: Chunks = {name: [] for name in names}
    leaves = [(leaf, path[0]) for leaf, path in enumerate(footer.reader.column_paths) if path[0] in chunks]
    groups = range(footer.num_row_groups)
    # pyarrow aborts the process if it is asked about a damaged chunk. A read of no rows raises instead.
    next(footer.reader.iter_batches(0, groups, [leaf for leaf, _ in leaves]), None)
    for group in map(footer.metadata.row_group, groups):
        for leaf, name in leaves:
            chunks[name].append(group.column(leaf))
    return chunks


def _check_claims(footer: Any, chunks: Chunks, vector: list[str]) -> int:
    """Refuse what the footer shows to be too large. Returns the dimension that it claims."""
    n = footer.metadata.num_rows
    first = footer.schema_arrow.field(vector[0]).type
    values = sum(chunk.num_values for name in vector for chunk in chunks[name])
    check_size(n, values // n)
    check_unpacked(values * getattr(first, "value_type", first).byte_width)
    check_unpacked(sum(chunk.total_uncompressed_size for each in chunks.values() for chunk in each))
    return max(1, values // n)


def _plan_texts(chunks: Chunks) -> tuple[list[str], int]:
    """The columns to read as dictionaries, and how many rows of the others are safe to read at once.

    A few bytes can repeat one long text in every row, so text is measured before it is spelt out.
    """
    coded = []
    longest = 1
    for name, column in chunks.items():
        # Arrow cannot keep the delta encodings of text, such as DELTA_BYTE_ARRAY, as a dictionary.
        delta = any("BYTE_ARRAY" in encoding for chunk in column for encoding in chunk.encodings)
        if not delta and all(chunk.physical_type == "BYTE_ARRAY" for chunk in column):
            coded.append(name)
        elif any("BYTE_ARRAY" in chunk.physical_type for chunk in column):
            longest = max(longest, *(chunk.total_uncompressed_size for chunk in column))
    return coded, BATCH_TEXT_BYTES // longest


def _plain(lists: Any) -> Any:
    lists = getattr(lists, "storage", lists)  # of an extension type, such as a tensor
    return lists.cast(pa.list_(pa.float64())) if pa.types.is_decimal(lists.type.value_type) else lists


def _of_one_type(batch: Any) -> Any:
    if len(types := set(batch.schema.types)) == 1 and not pa.types.is_decimal(types.pop()):
        return batch
    return batch.cast(pa.schema([(name, pa.float64()) for name in batch.schema.names]))


def _values(batch: Any, name: str, is_a_guess: bool) -> list[Any]:
    """Ids or labels. A column that was only guessed to have ids, and cannot, comes as missing values."""
    try:
        return _spelt(batch[name], name)
    except (InvalidInput, pa.ArrowException):
        if not is_a_guess:
            raise
    return [None] * len(batch)


def _spelt(column: Any, name: str) -> list[Any]:
    """Numbers and truth values are left for `upload_of` to spell."""
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        return column.to_pylist()
    if pa.types.is_floating(column.type):
        return [value if value == value else None for value in column.to_pylist()]
    if column.type == pa.uuid():
        return [value and str(value) for value in column.to_pylist()]
    texts = (column.dictionary if pa.types.is_dictionary(column.type) else column).cast(pa.string())
    if (pc.max(pc.utf8_length(texts)).as_py() or 0) > LIMITS.text_length:
        raise InvalidInput(
            f"The column {quoted(name)} has a text longer than the limit of {LIMITS.text_length} characters."
        )
    return (texts.take(column.indices) if pa.types.is_dictionary(column.type) else texts).to_pylist()
