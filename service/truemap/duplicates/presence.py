"""Telling a copy of a catalogue's row from that row itself. To drop the row itself would lose it."""

from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from truemap.contract.check_requests import CheckOptions
from truemap.tables.batches import BatchRecord, fingerprint, is_numbered, row_hash
from truemap.tables.table import Table

ROUNDING = 2**-8
"""How far one item's vector may move, over its length, when it is computed again in bfloat16."""


class Presence:
    """Gathers the rows of a batch that its catalogue has. `batch` has the user's own ids, with no prefix."""

    def __init__(self, batch: Table, options: CheckOptions) -> None:
        self._batch = batch
        self._options = options
        self.rerun: set[int] = set()
        """The rows that an earlier run of this batch added."""
        self.same_id_rows: set[int] = set()
        """Other rows that the catalogue has with the same id and content. They may be leaks."""
        self.updates: set[int] = set()
        """The rows whose id the catalogue has with another vector."""
        self.replaces = options.same_id == "update"

    def present(self) -> set[int]:
        """The rows that must not be dropped."""
        return self.rerun | (set() if self._options.same_id == "drop" else self.same_id_rows)

    def undecided(self) -> set[int]:
        return set() if self._options.same_id else self.same_id_rows - self.rerun

    def record_updates(self, catalogue: Table) -> dict[int, int]:
        """Returns the catalogue's rows that the batch has a new vector for, each with the batch's row."""
        if self._options.same_id == "drop" or (self._numbered and not self.replaces):
            return {}
        prefix = self._options.id_prefix
        namesakes = (
            (catalogue_row, self._positions.get(row_id.removeprefix(prefix)))
            for catalogue_row, row_id in enumerate(catalogue.ids)
            if row_id.startswith(prefix)
        )
        outdated = {
            catalogue_row: row
            for catalogue_row, row in namesakes
            if row is not None and not self._has_content_of(row, catalogue, catalogue_row)
        }
        self.updates.update(outdated.values())
        return outdated

    def record_match(self, catalogue: Table, catalogue_row: int, same_item: int | None = None) -> int | None:
        """Record whether a row of the catalogue is one of the batch's, from a rerun or with the same id.

        Returns the batch's row only if the options then exempt the pair from being a leak.

        `same_item` is a row of the batch that is known to match it, although its file or its vector differs.
        """
        text = catalogue.added_by[catalogue_row]
        record = BatchRecord.parse(text) if text else None
        if record and record.fingerprint == self._fingerprint:
            rows = self._rows_added_as(catalogue, catalogue_row, record)
            self.rerun.update(rows)
            is_no_leak = self._options.allow_rerun or self._options.same_id_is_same_item()
        else:
            rows = self._namesakes(catalogue, catalogue_row, record)
            rows = [
                row for row in rows if row == same_item or self._has_content_of(row, catalogue, catalogue_row)
            ]
            self.same_id_rows.update(rows)
            is_no_leak = self._options.same_id_is_same_item()
        return rows[0] if rows and is_no_leak else None

    def _rows_added_as(self, catalogue: Table, catalogue_row: int, record: BatchRecord) -> list[int]:
        if self._numbered:  # the rows may have moved since
            row = self._first_row_by_hash.get(row_hash(catalogue, catalogue_row))
        else:
            row = self._positions.get(catalogue.ids[catalogue_row].removeprefix(record.prefix))
        return [] if row is None else [row]

    def _namesakes(self, catalogue: Table, catalogue_row: int, record: BatchRecord | None) -> list[int]:
        if record and self._numbered and record.survivors == self._fingerprint:
            return self._rows_added_as(catalogue, catalogue_row, record)
        ids = self._own_ids(catalogue.ids[catalogue_row], record)
        return sorted({row for row_id in ids for row in self._rows_named(row_id)})

    def _own_ids(self, stored_id: str, record: BatchRecord | None) -> set[str]:
        """The ids that a row of the catalogue may have had in its user's hands."""
        if record:  # the row numbers of two different batches mean nothing to each other
            return {stored_id} if self._numbered else {stored_id, stored_id.removeprefix(record.prefix)}
        ids = {stored_id, stored_id.removeprefix(self._options.id_prefix)}
        if self._options.id_prefix or self._numbered:  # it may have been stored under an earlier prefix
            ids |= {stored_id[at + 1 :] for at, character in enumerate(stored_id) if character == "/"}
        return ids

    def _rows_named(self, row_id: str) -> list[int]:
        if self._options.folder is None:
            return [self._positions[row_id]] if row_id in self._positions else []
        return [
            row
            for row in self._rows_by_file_name.get(PurePosixPath(row_id).name, [])
            if f"{self._options.folder}/{self._batch.ids[row]}".endswith(f"/{row_id}")
        ]

    def _has_content_of(self, row: int, catalogue: Table, catalogue_row: int) -> bool:
        if self._batch.sources[row] and catalogue.sources[catalogue_row]:
            return self._batch.sources[row] == catalogue.sources[catalogue_row]
        ours = self._batch.vectors[row].astype(np.float64)
        allowed = 0.0 if self._numbered else ROUNDING * np.linalg.norm(ours)
        return bool(np.linalg.norm(ours - catalogue.vectors[catalogue_row]) <= allowed)

    @cached_property
    def _numbered(self) -> bool:
        return is_numbered(self._batch)

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self._batch, with_ids=not self._numbered)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return self._batch.positions()

    @cached_property
    def _first_row_by_hash(self) -> dict[bytes, int]:
        return {row_hash(self._batch, row): row for row in reversed(range(len(self._batch)))}

    @cached_property
    def _rows_by_file_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, row_id in enumerate(self._batch.ids):
            rows[PurePosixPath(row_id).name].append(row)
        return rows
