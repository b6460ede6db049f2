"""The one reader: a file as someone saved it becomes a table."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import chardet
import pandas as pd
import pyarrow as pa

from clustering.data import arff, sheets, workbook
from clustering.data.delimited import Grid, split_table
from clustering.data.limits import MAX_BYTES, check_bytes
from clustering.data.lines import plain_lines
from clustering.data.names import unique_names
from clustering.data.numbers import convert_numbers
from clustering.errors import InputError

File = str | os.PathLike[str] | bytes | BinaryIO

# What the detector may answer, and what a `Reading` calls it.
ENCODINGS = {
    **dict.fromkeys(["ascii", "utf-8", "utf-8-sig"], "utf_8"),
    **{name: name.replace("-", "_") for name in ["utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]},
}
OTHER_FORMAT = re.compile(rb"""(?i)\s*+(?:\{\s*["\\]|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|%PDF)""")


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. Passing any of these settings back to `read` overrides the guess."""

    table: pd.DataFrame
    cells: pd.DataFrame  # the same, as the text that the file has
    separator: str | None  # " " is any run of spaces and tabs; None for a workbook
    decimal: str
    header: bool
    encoding: str | None  # None for a workbook
    sheet: str | None
    sheets: tuple[str, ...]


def read_table(
    source: File,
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
    source: File,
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
        chosen = workbook.read_sheet(data, sheet, decimal or ".")
        data = plain_lines(chosen.text.encode())
        grid = split_table(data, sheets.SEPARATOR, header)
        table, cells, decimal = _to_table(grid, decimal, data)
        return Reading(
            table, cells, None, decimal, grid.names is not None, None, chosen.name, chosen.all_names
        )

    data, encoding = _to_utf8(data, encoding)
    data = plain_lines(data)
    if OTHER_FORMAT.match(data):
        raise InputError("reading.not_a_table")
    grid = arff.split_arff(data) if arff.is_arff(data) else split_table(data, separator, header)
    table, cells, decimal = _to_table(grid, decimal, data)
    return Reading(table, cells, grid.separator, decimal, grid.names is not None, encoding, None, ())


def _load(source: File) -> bytes:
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


def _to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, which is what Arrow reads, and the encoding that it was in."""
    encoding = encoding or _detect_encoding(data)
    try:
        if encoding in ("utf_8", None):  # Arrow checks it in a third of the time that decoding takes
            pa.array([data], pa.binary()).cast(pa.string())
            return data, "utf_8"
        return data.decode(encoding).encode(), encoding
    except (LookupError, ValueError):
        raise InputError(
            "reading.wrong_encoding" if encoding else "reading.not_a_table", value=encoding
        ) from None


def _detect_encoding(data: bytes) -> str | None:
    """None for what has many control characters, as a padded file or an unusual separator brings."""
    guess = chardet.detect(
        data, include_encodings=ENCODINGS, max_bytes=MAX_BYTES, compat_names=False, no_match_encoding=None
    )
    return guess["encoding"] and ENCODINGS[guess["encoding"]]


def _to_table(grid: Grid, decimal: str | None, data: bytes) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """Name the columns and read their numbers. Gives their text and the decimal mark too."""
    names = grid.names or [""] * grid.cells.shape[1]
    # A separator at the edge of each line makes a column with neither a name nor values.
    used = [at for at, name in enumerate(names) if name or (grid.cells[at] != "").any()]
    if grid.cells.empty or not used:
        raise InputError("reading.no_rows")
    kept = range(used[0], used[-1] + 1)
    given = [" ".join(names[at].split()) for at in kept]
    positions = unique_names([str(place) for place in range(1, len(kept) + 1)], taken=given)
    names = unique_names([name or position for name, position in zip(given, positions, strict=True)])
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    usual = "," if grid.separator == ";" else "."
    cells = grid.cells[list(kept)].set_axis(names, axis=1)
    table, decimal = convert_numbers(cells, decimal, usual, data)
    return table, cells, decimal
