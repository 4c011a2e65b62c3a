"""Vector files in."""

import codecs
import csv
import io
import json
import re
import zipfile
import zlib
from tokenize import TokenError
from typing import IO, Any, NamedTuple

import pyarrow as pa
from numpy.lib.format import MAGIC_PREFIX

from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.delimited import read_delimited
from truemap.tables.numpy_files import read_npy, read_npz
from truemap.tables.parquet import read_parquet
from truemap.tables.projector import with_metadata
from truemap.tables.records import read_json
from truemap.tables.validation import matrix_of

DECODED_BATCH_SIZE = 2**20
ZIP = (b"PK\3\4", b"PK\5\6")
JSON_START = re.compile(rb"\s*[\[{]")
DAMAGE = (
    *(ValueError, TypeError, ArithmeticError, EOFError, OSError, RuntimeError),
    *(SyntaxError, TokenError),  # an .npy header is a Python literal
    *(zipfile.BadZipFile, zlib.error, csv.Error, pa.ArrowException),
)


class NamedFile(NamedTuple):
    name: str
    file: IO[bytes]


def read_vector_file(
    sent: NamedFile, options: FileOptions, metadata: NamedFile | None = None
) -> dict[str, Any]:
    """The fields of `Rows` that a file holds. With `metadata`, the id and label options speak of that."""
    try:
        if metadata is None:
            return _read(sent, options)
        bare = {"id_column": False, "label_column": False, "header": bool(options.header)}
        fields = _read(sent, options.model_copy(update=bare))
        fields["vectors"] = matrix_of(fields["vectors"], "vectors")
        return with_metadata(fields, metadata.name, _utf8(metadata, options.encoding), options)
    except MemoryError:
        raise TooLarge(f"{quoted(sent.name)} unpacks to more than the service has memory for.") from None
    except DAMAGE as error:
        raise InvalidInput(f"{quoted(sent.name)} is damaged or cut short: {str(error)[:200]}") from error


def _read(sent: NamedFile, options: FileOptions) -> dict[str, Any]:
    name, file = sent
    magic = file.read(len(MAGIC_PREFIX))
    file.seek(0)
    if not magic:
        raise InvalidInput(f"{quoted(name)} is empty.")
    if magic.startswith(b"PAR1"):
        return read_parquet(file, options)
    if magic == MAGIC_PREFIX:
        fields = read_npy(file)
    elif magic.startswith(ZIP):
        fields = read_npz(file)
    else:
        data = _utf8(sent, options.encoding)
        name = name.lower()
        is_json = name.endswith((".json", ".jsonl", ".ndjson")) or (
            JSON_START.match(data) and not name.endswith((".csv", ".tsv"))
        )
        fields = (read_json if is_json else read_delimited)(data, options)
    has_columns = "columns" in fields and not magic.startswith(ZIP)
    if not has_columns and (options.id_column or options.label_column or options.vector_columns):
        raise InvalidInput(
            f"{quoted(sent.name)} has no columns with names. Leave out the options that name them."
        )
    return fields


def _utf8(sent: NamedFile, encoding: str | None) -> bytes:
    """The file's text as UTF-8 without a byte-order mark."""
    encoding = encoding or json.detect_encoding(sent.file.read(4))
    sent.file.seek(0)
    out = io.BytesIO()
    try:
        text = io.TextIOWrapper(sent.file, encoding, newline="")
        while piece := text.read(DECODED_BATCH_SIZE):
            out.write(piece.encode())
    except LookupError:
        raise InvalidInput(f"There is no text encoding named {quoted(encoding)}.") from None
    except UnicodeError:
        raise InvalidInput(
            f"{quoted(sent.name)} is not an .npy, .npz or Parquet file, nor text in {encoding}. If it is "
            "text, save it as UTF-8, or give its encoding, such as encoding=cp1252 for Excel's plain CSV."
        ) from None
    text.detach()
    return out.getvalue().removeprefix(codecs.BOM_UTF8)
