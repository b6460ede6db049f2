"""One sheet of an Excel workbook becomes delimited text, so that titles and headers are found in one way."""

import csv
import io
from typing import NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clustering.data.limits import MAX_CELLS, check_bytes, check_shape
from clustering.errors import InputError

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SEPARATOR = "\t"
ROWS_JUDGED = 100


class SheetText(NamedTuple):
    text: str
    name: str
    all_names: tuple[str, ...]


def is_workbook(data: bytes) -> bool:
    return data.startswith((XLSX, XLS))


def sheet_as_text(data: bytes, sheet: str | None, decimal: str) -> SheetText:
    if data.startswith(XLSX):
        _check_archive(data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = tuple(entry.name for entry in sheets)
        if sheet is not None and sheet not in names:
            raise InputError("reading.no_such_sheet", value=sheet, options=", ".join(names))
        visible = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
        chosen = _first_table(book, visible if sheet is None else [sheet])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=SEPARATOR, lineterminator="\n")
    for row in chosen.iter_rows():  # from the very first, so a line's number is its row's
        writer.writerow([_as_text(cell, decimal) for cell in row] if row.count("") < len(row) else [])
        check_bytes(text.tell())  # one long text can be shared by any number of cells
    return SheetText(text.getvalue(), chosen.name, names)


def _check_archive(data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("reading.not_a_table")
        check_bytes(sum(entry.file_size for entry in archive.infolist()))


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with two numbers in a row, which passes over a cover sheet; or the first not empty."""
    filled = []
    for name in names:
        sheet = _open_sheet(book, name)
        top = sheet.to_python(nrows=ROWS_JUDGED)
        if any(sum(isinstance(cell, int | float) for cell in row) >= 2 for row in top):
            return sheet
        if sheet.height:
            filled.append(sheet)
    if not filled:
        raise InputError("reading.empty")
    return filled[0]


def _open_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        if "Cell limit" in str(error):  # Calamine's own, which is above ours
            raise InputError("reading.too_many_cells", limit=MAX_CELLS) from None
        raise
    check_shape(sheet.end[0] + 1 if sheet.end else 0, sheet.width)
    return sheet


def _as_text(cell: object, decimal: str) -> str:
    if not isinstance(cell, float):
        return str(cell)
    digits = repr(cell).removesuffix(".0")
    # A true number must not look like 1.234, whose point might group thousands.
    return (digits + "0" if digits[-4:-3] == "." and "e" not in digits else digits).replace(".", decimal)
