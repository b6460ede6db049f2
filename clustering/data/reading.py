"""The one reader: a file as someone saved it becomes a table."""

import os
import re
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from clustering.data import arff, binary, sheets
from clustering.data.archives import unpack
from clustering.data.delimited import split_table
from clustering.data.encodings import to_utf8
from clustering.data.layout import Choices
from clustering.data.limits import MAX_BYTES, check_bytes
from clustering.data.lines import plain_lines
from clustering.data.typed_table import Reading as Reading
from clustering.data.typed_table import read_grid
from clustering.errors import InputError
from clustering.isolation import call_isolated

File = str | os.PathLike[str] | bytes | BinaryIO

OTHER_FORMAT = re.compile(rb"""(?i)\s*+(?:\{\s*["\\]|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|%PDF)""")
# Tar, pickle, PNG, JPEG and GIF. Their bytes could pass for text in some encoding.
NOT_TEXT = re.compile(rb"(?s).{257}ustar[ \0]|\x80[\2-\5]|\x89PNG|\xff\xd8\xff|GIF8[79]a")


def read(
    source: File,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    header_rows: int | None = None,
    skip: int | None = None,
    comments: bool = True,
    encoding: str | None = None,
    language: str | None = None,
    sheet: str | None = None,
) -> Reading:
    """As `read_table`, and also tells how the file was read."""
    if separator is not None and (len(separator) > 1 or separator in {*'"\r\n\0'}):
        raise InputError("reading.bad_separator", value=repr(separator))
    if decimal not in (None, ".", ","):
        raise InputError("reading.bad_decimal", value=repr(decimal))
    for name, count in {"skip": skip, "header_rows": header_rows}.items():
        if count is not None and not (isinstance(count, Integral) and count >= 0):
            raise InputError("reading.bad_count", name=name, value=repr(count))
    choices = Choices(header, header_rows, skip, comments)

    data = unpack(_load(source))
    if binary.is_binary_table(data):
        stored = call_isolated(binary.read_binary_table, data, sheet)
        reading = read_grid(stored.grid, ".", ".", b"")
        return replace(reading, decimal=None, sheet=stored.name, sheets=stored.all_names)
    if sheets.is_workbook(data):
        chosen = call_isolated(sheets.sheet_as_text, data, sheet, decimal or ".")
        reading = _read_delimited(plain_lines(chosen.text.encode()), sheets.SEPARATOR, decimal, choices)
        return replace(reading, separator=None, sheet=chosen.name, sheets=chosen.all_names)
    if NOT_TEXT.match(data):
        raise InputError("reading.not_a_table")

    data, encoding = to_utf8(data, encoding, language)
    data = plain_lines(data)
    if OTHER_FORMAT.match(data):
        raise InputError("reading.not_a_table")
    if arff.is_arff(data):
        return replace(read_grid(arff.split_arff(data), decimal, ".", data), encoding=encoding)
    return replace(_read_delimited(data, separator, decimal, choices), encoding=encoding)


def read_table(
    source: File,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    header_rows: int | None = None,
    skip: int | None = None,
    comments: bool = True,
    encoding: str | None = None,
    language: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table from a path, bytes or a binary file.

    It may be delimited text, an Excel workbook, ARFF, Parquet, .npy or .mat, and may be compressed.
    Options left at None are worked out from the content. Raises `InputError` where that is not possible.

    `separator` is one character, " " for any run of spaces, or "" for none. `skip` is the number of lines
    above the table, and `header_rows` the number of rows in its header. With `comments=False`, lines that
    start with #, % or // are rows like any other. `language`, such as "ja", adds that language's encoding to
    those that are considered; by default it is the computer's.
    """
    return read(
        source,
        separator=separator,
        decimal=decimal,
        header=header,
        header_rows=header_rows,
        skip=skip,
        comments=comments,
        encoding=encoding,
        language=language,
        sheet=sheet,
    ).table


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


def _read_delimited(data: bytes, separator: str | None, decimal: str | None, choices: Choices) -> Reading:
    split = split_table(data, separator, choices)
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    reading = read_grid(split.grid, decimal, "," if split.separator == ";" else ".", data)
    return replace(
        reading,
        skipped=split.skipped,
        separator=split.separator,
        skip=split.skip,
        header_rows=split.header_rows,
        comments=choices.comments,
    )
