"""Reading a zip without trusting what it claims. Archives and 3MF files are both zips."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from truemap.contract.errors import InvalidInput
from truemap.contract.limits import LIMITS

ENCRYPTED = 0x1
UTF8_NAME = 0x800
DIRECTORY_BYTES_PER_ENTRY = 512


def open_zip(file: BinaryIO) -> zipfile.ZipFile:
    # ZipFile builds an object for every entry before they can be counted.
    internals: Any = zipfile
    end = internals._EndRecData(file)
    if end and end[internals._ECD_SIZE] > DIRECTORY_BYTES_PER_ENTRY * LIMITS.files:
        raise InvalidInput(f"The zip's directory is larger than that of {LIMITS.files:,} entries. Split it.")
    return zipfile.ZipFile(file)


def name_of(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile takes those for code page 437."""
    if not info.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """An entry's content, never more of it than the entry declares."""
    if info.flag_bits & ENCRYPTED:
        raise InvalidInput("The file is encrypted. Pack it without a password.")
    stream: Any
    with archive.open(info) as stream:
        # zipfile expands in full whatever it reads of bzip2 or LZMA, where 40 bytes can hold 45 MB.
        bounded = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        stream.MIN_READ_SIZE = step = 2**20 if bounded else 64
        yield from iter(partial(stream.read, step), b"")
