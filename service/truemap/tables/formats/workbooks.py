"""Workbooks in. A sheet is read as the CSV that it would be saved as, with every digit."""

import csv
import io

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from truemap.contract.errors import InvalidInput, quoted
from truemap.contract.sets import FileOptions
from truemap.tables.cells import SAMPLE_ROWS, kind_of_cell
from truemap.tables.formats.delimited import read_delimited
from truemap.tables.raw import NamedFile, RawTable, ambiguous


def read_workbook(file: NamedFile, options: FileOptions) -> RawTable:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        name = options.sheet or _likely_sheet(workbook)
        if name not in workbook.sheet_names:
            raise InvalidInput(f"There is no sheet {quoted(name)}, only {quoted(workbook.sheet_names, 200)}.")
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InvalidInput(f"The workbook cannot be read: {error}. Save its sheet as CSV.") from None
    used = [any(cell != "" for cell in column) for column in zip(*rows, strict=True)]
    margin = used.index(True) if any(used) else 0
    text = io.StringIO(newline="")
    csv.writer(text, delimiter="\t").writerows(map(_spelt, row[margin:]) for row in rows)
    return read_delimited(text.getvalue().encode(), options.model_copy(update={"delimiter": "\t"}))


def _likely_sheet(workbook: CalamineWorkbook) -> str:
    """The one visible sheet with rows of numbers."""
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        names = [name for name in names if _has_numbers(workbook, name)] or names
    if len(names) != 1:
        raise ambiguous("The table", "sheet", names or workbook.sheet_names)
    return names[0]


def _has_numbers(workbook: CalamineWorkbook, name: str) -> bool:
    rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=SAMPLE_ROWS)
    kinds = [[kind_of_cell(_spelt(cell)) for cell in row] for row in rows]
    return sum(row.count("numbers") > 1 or "lists" in row for row in kinds) > 1


def _spelt(cell: object) -> str:
    """A workbook has only one type of number, and the id 7 must not become 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
