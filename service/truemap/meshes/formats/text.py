"""Lines of numbers, parsed without a Python loop."""

import re
from typing import NamedTuple

import numpy as np
from trimesh.util import decode_text

from truemap.contract.arrays import Floats, Indices
from truemap.contract.errors import InvalidInput, quoted

# Windows prints NaN as 1.#QNAN, which must not pass for 1 and a comment.
COMMENT = re.compile(r"#(?<!\d\.#).*")
NOT_A_NUMBER = re.compile(r"(?<!\S)(?![-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)(?!\S))\S+", re.I | re.A)


class Lines(NamedTuple):
    values: Floats
    """Every number, in order."""
    starts: Indices
    """(lines,) where each line starts in `values`."""
    lengths: Indices
    """(lines,) how many numbers each line has."""


def plain_text(data: bytes) -> str:
    """The text without comments, with every line ended by a line feed."""
    text = decode_text(data, initial="utf-8-sig")
    return COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def numbers(text: str) -> Floats:
    try:
        return np.fromstring(text.strip(), sep=" ")
    except ValueError as error:
        word = NOT_A_NUMBER.search(text)
        found = quoted(word[0]) if word else "other text"
        raise InvalidInput(f"The file has {found} where a number belongs. Export the mesh again.") from error


def number_lines(text: str) -> Lines:
    values = numbers(text)
    characters = np.frombuffer(f"\n{text}".encode(), np.uint8)
    blank = characters <= ord(" ")
    words = np.flatnonzero(blank[:-1] & ~blank[1:])
    if len(words) != len(values):
        raise InvalidInput("The file has numbers that are not separated by spaces. Export the mesh again.")
    starts = np.searchsorted(words, np.flatnonzero(characters == ord("\n")))
    return Lines(values, starts, np.diff(starts, append=len(values)))


def points(values: Floats, starts: Indices, lengths: Indices) -> Floats:
    """(lines, 3) the first three numbers of each line. Colours and normals may follow them."""
    if (lengths < 3).any():
        raise InvalidInput(
            f"Vertex {np.argmax(lengths < 3)}, counting from 0, has fewer than three coordinates. "
            "The file is damaged or truncated: export or send it again."
        )
    return values[starts[:, None] + np.arange(3)]


def columns(lines: Lines, first: int | Indices, count: int) -> Floats:
    """(lines, count) the numbers from place `first` on each line, or NaN where the line is too short."""
    found = lines.values.take((lines.starts + first)[:, None] + np.arange(count), mode="clip")
    return np.where((lines.lengths >= first + count)[:, None], found, np.nan)
