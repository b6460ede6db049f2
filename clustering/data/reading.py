"""The one reader: a file as someone saved it becomes a table."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
import pandas as pd

from clustering.data import arff, workbook
from clustering.data.delimited import Grid, split_table
from clustering.data.limits import MAX_BYTES, check_bytes
from clustering.data.names import unique_names
from clustering.data.numbers import convert_numbers
from clustering.errors import InputError

Source = str | os.PathLike[str] | bytes | BinaryIO

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
OTHER_FORMAT = re.compile(
    r"""\s*+(?:\{\s*["\\]|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|%PDF)""", re.IGNORECASE
)


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. Passing any of these settings back to `read` overrides the guess."""

    table: pd.DataFrame
    separator: str | None  # " " is any run of spaces and tabs; None for a workbook
    decimal: str
    header: bool
    encoding: str | None  # None for a workbook
    sheet: str | None
    sheets: tuple[str, ...]


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read delimited text, an Excel workbook or ARFF from a path, bytes or a binary file.

    Options left at None are worked out from the content. Raises `InputError` where that is not possible.
    """
    return read(
        source, separator=separator, decimal=decimal, header=header, encoding=encoding, sheet=sheet
    ).table


def read(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Reading:
    """As `read_table`, and also tells how the file was read."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
        raise InputError("reading.bad_separator", value=repr(separator))
    if decimal not in (None, ".", ","):
        raise InputError("reading.bad_decimal", value=repr(decimal))
    data = _load(source)
    if workbook.is_workbook(data):
        text, sheet, sheets = workbook.sheet_as_text(data, sheet, decimal or ".")
        grid = split_table(_plain_lines(text), workbook.SEPARATOR, header)
        table, decimal = _to_table(grid, decimal, text)
        return Reading(table, None, decimal, grid.names is not None, None, sheet, sheets)

    text, encoding = _decode(data, encoding)
    text = _plain_lines(text)
    if OTHER_FORMAT.match(text):
        raise InputError("reading.not_a_table")
    grid = arff.split_arff(text) if arff.is_arff(text) else split_table(text, separator, header)
    table, decimal = _to_table(grid, decimal, text)
    return Reading(table, grid.separator, decimal, grid.names is not None, encoding, None, ())


def _load(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                return _load(file)
        data = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError("reading.cannot_open", value=str(source)[:200], reason=error.strerror) from None
    if not isinstance(data, bytes):
        raise InputError("reading.not_binary")
    check_bytes(len(data))
    return data


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is not None:
        try:
            return data.decode(encoding), encoding
        except (LookupError, UnicodeError):
            raise InputError("reading.wrong_encoding", value=encoding) from None
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError("reading.not_a_table")
    return str(match), match.encoding


def _plain_lines(text: str) -> str:
    """Lines that end in a line feed, without the invisible marks that editors and exports leave."""
    for mark in "\0\x1a\ufeff\u200b":
        if mark in text:
            text = text.replace(mark, "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _to_table(grid: Grid, decimal: str | None, text: str) -> tuple[pd.DataFrame, str]:
    """Name the columns and read their numbers. Gives the decimal mark too."""
    names = grid.names or [""] * grid.cells.shape[1]
    # A separator at the edge of each line makes a column with neither a name nor values.
    used = [at for at, name in enumerate(names) if name or (grid.cells[at] != "").any()]
    if grid.cells.empty or not used:
        raise InputError("reading.no_rows")
    kept = range(used[0], used[-1] + 1)
    names = unique_names([" ".join(names[at].split()) or str(place) for place, at in enumerate(kept, 1)])
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    usual = "," if grid.separator == ";" else "."
    return convert_numbers(grid.cells[list(kept)].set_axis(names, axis=1), decimal, usual, text)
