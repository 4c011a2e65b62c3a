"""A set's rows live in segments: blobs of a few megabytes, which a write replaces and never changes."""

from collections.abc import Iterator

from truemap.contract.comparable import VectorKind
from truemap.contract.errors import Damaged, InvalidInput, quoted
from truemap.contract.limits import LIMITS
from truemap.contract.sets import Origin
from truemap.storage.blobs import Blobs, new_key
from truemap.tables.bundle import pack_table, unpack_table
from truemap.tables.table import Table

SEGMENT_BYTES = 16 * 2**20
SMALL_SEGMENT_BYTES = 2**19


class Snapshot(Origin):
    """Rows as they were at one moment."""

    n: int
    dim: int
    segments: list[str]

    @property
    def kind(self) -> VectorKind:
        return VectorKind(self.dim, self.recipe, self.model)

    def pieces(self, blobs: Blobs, with_other: bool = False) -> Iterator[Table]:
        """The rows in order, a segment at a time. Computing seldom needs their other columns."""
        return filter(len, (self.read_segment(blobs, key, with_other) for key in self.segments))

    def load(self, blobs: Blobs, with_other: bool = False) -> Table:
        return Table.join(list(self.pieces(blobs, with_other)) or [Table.empty(self.dim)])

    def read_segment(self, blobs: Blobs, key: str, with_other: bool) -> Table:
        try:
            with blobs.open(key) as file:
                return unpack_table(file, with_other)
        except (FileNotFoundError, Damaged) as error:
            if self.name is None:
                raise Damaged.of("The job's copy of its vectors", "send them again") from error
            remedy = "replace the set with a PUT, or delete it"
            raise Damaged.of(f"The set {quoted(self.name)} (its file {key})", remedy) from error


class Draft:
    """Changes to a list of segments. Their blobs are written at once, but nothing refers to them yet."""

    def __init__(self, blobs: Blobs, base: Snapshot) -> None:
        self._blobs = blobs
        self._base = base
        self._tables: dict[int, Table] = {}
        self.segments = list(base.segments)
        self.n = base.n
        self.other_columns = list(base.other_columns)
        self.added: dict[str, int] = {}
        """The segment of each new id."""
        self.removed: list[str] = []
        self.written: dict[str, set[str]] = {}
        """Each new blob, with the mesh files that its rows were made from."""

    def read(self, segment: int) -> Table:
        if segment not in self._tables:
            table = self._base.read_segment(self._blobs, self.segments[segment], with_other=True)
            self._tables = {segment: table}
        return self._tables[segment]

    def overwrite(self, segment: int, rows: Table) -> None:
        """Put `rows` in the places of those that have their ids."""
        both = Table.join([self.read(segment), rows])
        latest = both.positions()
        self._write(segment, both.take([latest[row_id] for row_id in self.read(segment).ids]))

    def remove(self, segment: int, ids: set[str]) -> None:
        table = self.read(segment)
        self._write(segment, table.take([row for row, row_id in enumerate(table.ids) if row_id not in ids]))
        self.removed += ids
        self.n -= len(ids)

    def extend(self, rows: Table) -> None:
        other_bytes = 0 if rows.other is None else rows.other.nbytes // max(1, len(rows))
        step = max(1, SEGMENT_BYTES // (rows.dim * rows.vectors.itemsize + other_bytes + 64))
        for start in range(0, len(rows), step):
            part = rows.part(start, start + step)
            segment = len(self.segments)
            contents = part
            # Filling up a small last segment keeps many small appends from making many files.
            if start == 0 and self._ends_in_a_small_segment():
                segment -= 1
                contents = Table.join([self.read(segment), part])
            self._write(segment, contents)
            self.added |= dict.fromkeys(part.ids, segment)
        self.n += len(rows)

    def _ends_in_a_small_segment(self) -> bool:
        try:
            return bool(self.segments) and self._blobs.size(self.segments[-1]) < SMALL_SEGMENT_BYTES
        except FileNotFoundError:
            return True  # so that reading it names the damage

    def _write(self, segment: int, table: Table) -> None:
        self.other_columns = list(dict.fromkeys([*self.other_columns, *table.other_names]))
        if len(self.other_columns) > LIMITS.other_columns:
            raise InvalidInput(
                f"The set would have {len(self.other_columns)} other columns, and the limit is "
                f"{LIMITS.other_columns}. Name those that you need as keep_columns."
            )
        key = new_key("segments")
        self.written[key] = {source for source in table.sources if source}
        self._blobs.put(key, pack_table(table))
        self.segments[segment : segment + 1] = [key]
        self._tables = {segment: table}
