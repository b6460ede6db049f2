"""One sheet of an Excel workbook becomes delimited text, so that titles and headers are found in one way."""

import csv
import io
import re
import zlib
from functools import reduce
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clustering.data.limits import check_bytes, check_shape
from clustering.errors import InputError

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SEPARATOR = "\t"
# The address of a cell that has content. Cells with only a style close themselves: <c r="A1" s="1"/>.
FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((XLSX, XLS))


def sheet_as_text(data: bytes, sheet: str | None, decimal: str) -> tuple[str, str, tuple[str, ...]]:
    """The text of a sheet, its name, and the names of all sheets."""
    try:
        if data.startswith(XLSX):
            _check_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
            names = tuple(entry.name for entry in sheets)
            if sheet is not None and sheet not in names:
                raise InputError("reading.no_such_sheet", value=sheet, options=", ".join(names))
            visible = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
            chosen = _first_table(book, visible if sheet is None else [sheet])
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError("reading.bad_workbook") from None
    text = io.StringIO()
    rows = chosen.to_python(skip_empty_area=False)  # so that a line's number is its row's
    first_column = chosen.start[1] if chosen.start else 0
    csv.writer(text, delimiter=SEPARATOR, lineterminator="\n").writerows(
        [_as_text(cell, decimal) for cell in row[first_column:]] for row in rows
    )
    return text.getvalue(), chosen.name, names


def _check_size(data: bytes) -> None:
    """Calamine fills the whole rectangle around a sheet's cells, so even one far cell can exhaust memory."""
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("reading.bad_workbook")
        check_bytes(sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                last_row, columns = 0, set()
                for cell in FILLED_CELL.finditer(archive.read(name)):
                    columns.add(cell[1])
                    last_row = max(last_row, int(cell[2]))
                check_shape(last_row, max(map(_column_number, columns), default=0))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with two numbers in a row, which passes over a cover sheet; or the first not empty."""
    filled = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if any(sum(isinstance(cell, int | float) for cell in row) >= 2 for row in sheet.to_python(nrows=100)):
            return sheet
        if sheet.height:
            filled.append(sheet)
    if not filled:
        raise InputError("reading.empty")
    return filled[0]


def _as_text(cell: object, decimal: str) -> str:
    if not isinstance(cell, float):
        return str(cell)
    digits = repr(cell).removesuffix(".0")
    # A true number must not look like 1.234, whose point might group thousands.
    return (digits + "0" if digits[-4:-3] == "." and "e" not in digits else digits).replace(".", decimal)
