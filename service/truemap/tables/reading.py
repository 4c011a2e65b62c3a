"""Files in. A library turns each into an Arrow table, and `roles` then says which column is what.

A small file can claim or unpack to any size, so the service calls this in a process with limits.
"""

import codecs
import csv
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tokenize import TokenError
from typing import Any

import charset_normalizer
import pyarrow as pa
from safetensors import SafetensorError

from truemap.contract.errors import InvalidInput, TooLarge, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.formats import arrays, columnar, unread
from truemap.tables.formats.delimited import read_delimited
from truemap.tables.formats.documents import read_json
from truemap.tables.formats.workbooks import read_workbook
from truemap.tables.projector import with_metadata
from truemap.tables.raw import NamedFile, RawTable
from truemap.tables.roles import fields_of
from truemap.tables.validation import check_unpacked

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""The last is what Excel's plain CSV has in western Europe and the Americas."""
WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
JSON_START = re.compile(rb"\s*(\{|\[(?![A-Za-z]+[0-9]*\]))")  # word vectors may begin with [PAD]
DAMAGE = (
    *(ValueError, TypeError, LookupError, ArithmeticError, EOFError, OSError, RuntimeError),
    *(SyntaxError, TokenError),  # an .npy header is a Python literal
    *(zipfile.BadZipFile, zlib.error, csv.Error, pa.ArrowException, SafetensorError),
)


def read_vector_file(
    options: FileOptions, file: NamedFile, metadata: NamedFile | None = None
) -> dict[str, Any]:
    """The fields of `Rows` that a file holds. With `metadata`, the id and label options speak of that."""
    with explained(file.name):
        if metadata is None:
            return fields_of(read_table(file, options), options)
        no_roles = dict.fromkeys(("id_column", "label_column", "keep_columns"), False)
        bare = options.model_copy(update={**no_roles, "header": bool(options.header)})
        text, _ = _decoded(metadata, options.encoding)
        return with_metadata(fields_of(read_table(file, bare), bare), metadata.name, text, options)


def read_table(file: NamedFile, options: FileOptions) -> RawTable:
    """The content decides the format."""
    if not file.head:
        raise InvalidInput(f"{quoted(file.name)} is empty.")
    for signature, read in READERS.items():
        if re.match(signature, file.head, re.DOTALL):
            return read(file, options)
    unread.refuse_by_content(file, may_be_any_text=options.encoding is not None)
    text, encoding = _decoded(file, options.encoding)
    name = file.name.lower()
    looks_like_json = JSON_START.match(text) and not name.endswith((".csv", ".tsv", ".vec"))
    is_json = looks_like_json or name.endswith((".json", ".jsonl", ".ndjson"))
    raw = (read_json if is_json else read_delimited)(text, options)
    return replace(raw, encoding=encoding) if encoding == "cp1252" and not options.encoding else raw


@contextmanager
def explained(name: str) -> Iterator[None]:
    """The libraries' errors, as users should see them."""
    try:
        yield
    except MemoryError:
        raise TooLarge(f"{quoted(name)} unpacks to more than the service has memory for.") from None
    except DAMAGE as error:
        raise InvalidInput(f"{quoted(name)} is damaged or cut short: {str(error)[:200]}") from error


def _decoded(file: NamedFile, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it had."""
    data = file.data.to_pybytes()
    if encoding is None:
        # The first encoding that fits. With its statistics on, the library takes some UTF-8 for cp1252.
        fits = charset_normalizer.from_bytes(
            data,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=ENCODINGS,
            preemptive_behaviour=False,
        )
        encoding = fits[0].encoding if fits else ENCODINGS[-1]
        if encoding == "utf_8":
            return data.removeprefix(codecs.BOM_UTF8), encoding
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), encoding
    except LookupError:
        raise InvalidInput(f"There is no text encoding named {quoted(encoding)}.") from None
    except UnicodeError:
        raise InvalidInput(
            f"{quoted(file.name)} is not text in {encoding}. Name its encoding, as in encoding='shift_jis'."
        ) from None


def _read_compressed(codec: str, file: NamedFile, options: FileOptions) -> RawTable:
    unpacked = pa.input_stream(file.data, codec).read_buffer()
    check_unpacked(len(unpacked))
    return read_table(NamedFile(re.sub(r"\.(gz|bz2|zst)$", "", file.name), unpacked), options)


def _read_zip(file: NamedFile, options: FileOptions) -> RawTable:
    members = zipfile.ZipFile(pa.BufferReader(file.data)).namelist()
    if WORKBOOK_MEMBERS.intersection(members):
        return read_workbook(file, options)
    if any(member.endswith(".npy") for member in members) and "indptr.npy" not in members:
        return arrays.read_npz(file, options)
    raise unread.unread_zip(file.name, members)


READERS: dict[bytes, Callable[[NamedFile, FileOptions], RawTable]] = {
    rb"\x1f\x8b": partial(_read_compressed, "gzip"),
    rb"BZh[1-9]1AY": partial(_read_compressed, "bz2"),
    rb"\x28\xb5\x2f\xfd": partial(_read_compressed, "zstd"),
    rb"PAR1": columnar.read_parquet,
    rb"ARROW1|\xff{4}": columnar.read_arrow,
    rb"\x93NUMPY": arrays.read_npy,
    rb"PK(\x03\x04|\x05\x06)": _read_zip,
    rb"\xd0\xcf\x11\xe0": read_workbook,
    rb".{4}\0{4}\{": arrays.read_safetensors,
}
"""By how a file begins."""
