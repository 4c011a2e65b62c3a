"""The one rule, for every format, that gives a table's columns their roles."""

import re
import statistics
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from truemap.contract.arrays import Floats
from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import ColumnsRead, FileOptions
from truemap.tables import names as naming
from truemap.tables import other_columns
from truemap.tables.cells import Kind, is_list_type, is_text_type, kind_of_column, sample
from truemap.tables.numbers import matrix_of_columns, matrix_of_lists
from truemap.tables.raw import RawTable, require_distinct
from truemap.tables.spreadsheets import unguarded
from truemap.tables.validation import check_size, ids_of
from truemap.tables.vector_columns import Candidate, likely_vector, refuse_whole_numbers

TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)
MAX_WORDS_IN_A_NAME = 3


def fields_of(raw: RawTable, options: FileOptions) -> dict[str, Any]:
    """The fields of `Rows`."""
    if not len(raw.table):
        raise InvalidInput("The file has no rows of vectors.")
    check_size(len(raw.table), 1)
    fields = _Roles(raw, options).fields()
    return {"vectors": fields["vectors"]} if raw.is_one_array else fields


def id_and_label(names: list[str], options: FileOptions) -> tuple[str | None, str | None]:
    """The columns that the options name, or else those with the usual names."""
    id_name = naming.find(options.id_column, names) if options.id_column else None
    label = naming.find(options.label_column, names) if options.label_column else None
    if options.id_column is None:
        id_name = naming.usual((name for name in names if name != label), naming.ID_NAMES)
    if options.label_column is None:
        free = [name for name in names if name != id_name]
        label = naming.usual(free, naming.LABEL_NAMES) or next(
            iter(naming.nested(free, naming.LABEL_NAMES)), None
        )
    return id_name, label


class _Roles:
    def __init__(self, raw: RawTable, options: FileOptions) -> None:
        self._raw = raw
        self._options = options
        self._names: list[str] = raw.table.column_names
        require_distinct(self._names)
        self._kind = cache(partial(_kind_of, raw))  # with a method, a cycle would keep the table alive
        self._indexes = [
            name for name in self._names if name == raw.index or naming.INDEX_NAME.fullmatch(name)
        ]

    def fields(self) -> dict[str, Any]:
        options = self._options
        id_name, label = id_and_label(self._names, options)
        free = [name for name in self._names if name not in (id_name, label)]
        keys = [] if id_name else list(filter(naming.KEY_NAME.fullmatch, free))
        vector = self._vector(free, keys)
        matrix = self._matrix(vector.columns)
        dimensions = set(vector.columns)
        rest = [name for name in free if name not in dimensions]
        if id_name is None and options.id_column is None:
            id_name = next(filter(self._can_be_ids, self._likely_keys(rest, vector)), None)
        if options.id_column is not False and options.label_column is not False:
            refuse_whole_numbers(vector, matrix, has_ids=id_name is not None)
        ids = None if id_name is None else self._ids(id_name)
        if ids and self._raw.delimiter:
            _refuse_totals(matrix, ids)

        rest = [name for name in rest if name != id_name]
        other = self._other_columns(rest)
        kept = other.column_names
        columns = ColumnsRead(
            id=id_name,
            label=label,
            vector=naming.in_runs(vector.columns, self._names),
            other=kept,
            encoding=self._raw.encoding,
            ignored=[
                *naming.in_runs([name for name in rest if name not in kept], self._names),
                *self._raw.ignored,
            ],
        )
        fields = {"vectors": matrix, "ids": ids, "labels": None if label is None else self._labels(label)}
        return self._raw.about | fields | {"columns": columns, "other_columns": other if kept else None}

    def _vector(self, free: list[str], keys: list[str]) -> Candidate:
        if self._options.vector_columns is None:
            no_dimensions = {name for name in keys + self._indexes if self._kind(name) != "lists"}
            return likely_vector(self._raw, [name for name in free if name not in no_dimensions], self._kind)
        allowed = set(free)
        columns = naming.find_all(self._options.vector_columns, self._names, allowed)
        if not columns or len(set(columns)) < len(columns) or not allowed.issuperset(columns):
            raise InvalidInput(
                "vector_columns must name one column or more, each once, and not the id or the label."
            )
        for name in (columns[0], columns[-1]) if len(columns) > 1 else ():
            if self._kind(name) == "lists":
                raise InvalidInput(
                    f"The column {quoted(name)} has lists, so give it alone as vector_columns."
                )
        return Candidate(columns, len(columns))

    def _matrix(self, columns: list[str]) -> Floats:
        kind = self._kind(columns[0])
        is_printed = kind != "numbers" and is_text_type(self._raw.table[columns[0]].type)
        if len(columns) == 1 and (kind == "lists" or is_printed):
            return matrix_of_lists(self._raw, columns[0])
        return matrix_of_columns(self._raw, columns)

    def _likely_keys(self, rest: list[str], vector: Candidate) -> list[str]:
        """The columns that may name the rows, where none is called `id`. The likeliest comes first."""
        texts = [name for name in rest if self._kind(name) == "text"]
        keys = [
            *self._indexes,
            *naming.nested(rest, naming.ID_NAMES),
            *filter(naming.KEY_NAME.fullmatch, rest),
            naming.usual(texts, naming.NAME_NAMES),
        ]
        first = next((name for name in rest if name not in self._indexes), None)
        if first is not None and self._names.index(first) < self._names.index(vector.columns[0]):
            stands_alone = len(texts) == 1 or not self._raw.has_header
            if self._is_serial(first) or (first in texts and stands_alone and not self._is_prose(first)):
                keys.append(first)
        return [name for name in keys if name in rest]

    def _is_serial(self, name: str) -> bool:
        is_whole = all(str(cell).strip().isdecimal() for cell in sample(self._raw.table[name]))
        return is_whole and self._kind(name) == "numbers" and not naming.DIMENSION_NAME.fullmatch(name)

    def _is_prose(self, name: str) -> bool:
        """Ids are shown on every page, so a row's text must not become its id."""
        n_words = [len(str(cell).split()) for cell in sample(self._raw.table[name])]
        has_such_a_name = name.rpartition(".")[2].lower() in naming.PROSE_NAMES
        return has_such_a_name or statistics.median(n_words) > MAX_WORDS_IN_A_NAME

    def _can_be_ids(self, name: str) -> bool:
        if self._only_counts(name) or self._kind(name) == "empty":
            return False
        try:
            ids_of(self._ids(name), len(self._raw.table))
        except InvalidInput:
            return False
        return True

    def _only_counts(self, name: str) -> bool:
        """As ids, such an index would make every second batch conflict with the first."""
        return name in self._indexes and all(str(row) == text for row, text in enumerate(self._texts(name)))

    def _ids(self, name: str) -> list[Any]:
        column = self._raw.table[name]
        if column.type.num_fields:
            raise InvalidInput(
                f"The column {quoted(name)} has several values in a row, so it cannot name one."
            )
        if pa.types.is_floating(column.type):  # `ids_of` takes only whole ones
            return [None if value != value else value for value in column.to_pylist()]
        return self._texts(name)

    def _labels(self, name: str) -> list[str | None]:
        """Several tags make one label."""
        column = self._raw.table[name]
        if is_list_type(column.type):
            return [", ".join(str(tag).strip() for tag in tags or []) or None for tags in column.to_pylist()]
        return self._texts(name)

    def _texts(self, name: str) -> list[str | None]:
        texts = other_columns.texts(self._raw.table[name])
        return [text and unguarded(text) for text in texts] if self._raw.delimiter else texts

    def _other_columns(self, rest: list[str]) -> Any:
        given = self._options.keep_columns
        if given is None:
            names = [name for name in rest if not self._is_filler(name)]
        else:
            names = naming.find_all(given or [], self._names, rest)
            names = [name for name in rest if name in names]
        table = other_columns.within_limits(self._raw.table.select(names), may_leave_out=given is None)
        if self._raw.delimiter:
            return pa.table(
                {name: pa.array(self._texts(name), pa.large_string()) for name in table.column_names}
            )
        return table

    def _is_filler(self, name: str) -> bool:
        """Row numbers, or what a separator at the end of each line makes."""
        is_unnamed = name in self._indexes or not self._raw.has_header
        return is_unnamed and (self._kind(name) == "empty" or self._only_counts(name))


def _kind_of(raw: RawTable, name: str) -> Kind:
    """The values of a sparse vector, which stand beside their indices, look like a vector and are none."""
    kind = kind_of_column(raw.table[name], numbers_are_text=raw.delimiter is not None)
    if kind == "lists" and name.endswith(("indices", "values")):
        indices = re.sub("values$", "indices", name)
        if indices in raw.table.column_names and any(sample(raw.table[indices])):
            return "packed"
    return kind


def _refuse_totals(vectors: Floats, ids: list[Any]) -> None:
    if len(ids) > 2 and TOTAL.fullmatch(str(ids[-1])) and np.allclose(vectors[:-1].sum(0), vectors[-1], 1e-3):
        raise InvalidInput(f"The last row, {quoted(ids[-1])}, is the sum of the others. Delete it.")
