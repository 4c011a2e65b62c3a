"""What a catalogue remembers of the batch that added a row, so that it knows that batch again."""

import hashlib
from typing import NamedTuple

import numpy as np

from truemap.tables.table import Table


class BatchRecord(NamedTuple):
    fingerprint: str
    """Of the whole batch."""
    survivors: str
    """The fingerprint of what is left of the batch once the user has deleted its dropped rows."""
    prefix: str
    """What the catalogue put before the batch's own ids."""

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def parse(cls, text: str) -> "BatchRecord":
        return cls(*text.split(" ", 2))


def is_numbered(table: Table) -> bool:
    """Whether the ids only count the rows, and so say nothing of what each row is."""
    return all(row_id == str(row) for row, row_id in enumerate(table.ids))


def row_hash(table: Table, row: int) -> bytes:
    """Of the row's mesh file, or else of its vector, whatever type of number that was saved as."""
    source = table.sources[row]
    return hashlib.sha256(source.encode() if source else table.vectors[row].astype(np.float64).data).digest()


def fingerprint(table: Table, with_ids: bool) -> str:
    """A hash of the rows, whatever their order."""
    rows = sorted(
        row_hash(table, row) + (row_id.encode() if with_ids else b"") for row, row_id in enumerate(table.ids)
    )
    return hashlib.sha256(b"\0".join(rows)).hexdigest()[:16]
