"""Delimited text becomes columns of text cells."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

import numpy as np
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from clustering.data import orange
from clustering.data.grid import TEXT, Grid, raw_text
from clustering.data.layout import Choices, find_header
from clustering.data.limits import LONGEST_LINE, MAX_ROWS, check_shape
from clustering.data.lines import count_lines, first_lines
from clustering.data.records import (
    LIKELY_COMMENT,
    MARKED,
    SPACES,
    Record,
    delimiter,
    guess_separator,
    split_records,
)
from clustering.data.shape import Shape, find_shape
from clustering.data.spelling import is_value
from clustering.errors import InputError

ROWS_JUDGED = 150
BLOCK_PER_COLUMN = 2**15  # Arrow's cost for each block grows with the number of columns


@dataclass(frozen=True)
class Split:
    """A table, and how it was found in the text."""

    grid: Grid
    separator: str
    skip: int  # lines above the table
    header_rows: int
    skipped: int  # lines that have text, and gave neither the names nor a row


def split_table(data: bytes, separator: str | None, choices: Choices) -> Split:
    """Find the table in UTF-8 text whose lines end in a line feed, and cut it into cells."""
    line_count, skip = count_lines(data), choices.skip or 0
    lines = first_lines(data, skip, ROWS_JUDGED)
    if separator is None:
        separator = guess_separator(lines[skip:] or [""], ROWS_JUDGED)
    rows = list(_first_rows(lines, separator, skip))
    if not rows:
        raise InputError("reading.no_rows" if skip else "reading.empty")
    check_shape(1, max(len(row.cells) for row in rows))
    is_guessed = choices == Choices(comments=choices.comments)
    size_lines = int(is_guessed and _gives_size(rows, line_count))
    del rows[:size_lines]

    shape = find_shape(rows, separator, choices.comments)
    declared_rows = 0 if choices.header is False else orange.count_header_rows(rows)
    if declared_rows and choices.header_rows in (None, declared_rows):
        top, header = 0, rows[:declared_rows]
        categories, classes = orange.declared(header)
    else:
        top, header = find_header(rows, shape, choices)
        categories, classes = frozenset(), None

    below = [row for row in rows[top:] if not header or row.line > header[-1].line]
    body = list(dropwhile(shape.is_comment, below))
    if not body:
        raise InputError("reading.no_rows")
    names = _names(header[0].cells, body, shape, is_guessed=choices.skip is None) if header else None
    shape = replace(shape, width=len(names) if names else shape.width)
    columns, comments = split_body(data, line_count, body[0].line, shape)
    above = sum(bool(line.strip()) for line in lines[:skip]) + size_lines + len(rows) - len(body)
    skipped = above - bool(header) + comments
    return Split(
        Grid(columns, names, categories, classes), separator, rows[top].line - 1, len(header), skipped
    )


def split_body(
    data: bytes, line_count: int, first_line: int, shape: Shape
) -> tuple[list[pa.ChunkedArray], int]:
    """The columns, and the number of comments. Arrow reads a clean file directly, any other once tidied."""
    body_lines = line_count - first_line + 1
    check_shape(min(body_lines, MAX_ROWS), shape.width)
    columns, comments = _parse_if_clean(data, first_line, shape, body_lines), 0
    if columns is None:
        text, comments = _tidy(data.decode(), first_line, shape)
        columns = _parse(text.encode(), ",", shape.width)
    if columns is None:
        raise InputError("reading.not_a_table")
    check_shape(len(columns[0]), len(columns))
    return columns, comments


def _first_rows(lines: list[str], separator: str, start: int) -> Iterator[Record]:
    """Enough rows to judge the table by, however many comments come first."""
    count = 0
    for row in split_records(lines, separator, start):
        yield row
        count += not LIKELY_COMMENT.match(row.text)
        if count == ROWS_JUDGED:
            return


def _gives_size(rows: list[Record], line_count: int) -> bool:
    """Whether the first row counts the rows and columns, as "75 2" does. Among a few that could be chance."""
    line, cells, _ = rows[0]
    if len(rows) <= 20 or not all(map(str.isdecimal, cells)) or cells[0] != str(line_count - line):
        return False
    width = len(rows[1].cells)
    return len(cells) != width or cells[1:2] in ([str(width)], [str(width - 1)])  # without the class


def _names(names: list[str], body: list[Record], shape: Shape, is_guessed: bool) -> list[str]:
    rows = [row.cells for row in body if not shape.is_comment(row)]
    # R writes one more cell in each row than in the header: a name that no other row has.
    is_longer = all(len(cells) == len(names) + 1 for cells in rows) and any(cells[-1] for cells in rows)
    if is_longer and len({cells[0] for cells in rows}) == len(rows):
        return ["", *names]
    # Too few names may mean a wrong separator, which `_tidy` reports, unless the user picked this line.
    return names if is_guessed else names + [""] * (shape.width - len(names))


def _parse_if_clean(
    data: bytes, first_line: int, shape: Shape, body_lines: int
) -> list[pa.ChunkedArray] | None:
    """The columns, if each line is one full row. Searching the bytes first spares most passes over cells."""
    separator = delimiter(shape.separator)
    if not separator.isascii() or (b'"' in data and f'{separator} "'.encode() in data):
        return None
    if separator == SPACES and b"\t" in data:
        return None
    columns = _parse(data, separator, shape.width, skip=first_line - 1)
    if columns is None or len(columns[0]) != body_lines:
        return None
    has_marks = any(mark in data for mark in b"#%/")
    if has_marks and _any(compute.match_substring_regex(columns[0], f"^{MARKED.pattern}")):
        return None
    columns = [compute.utf8_trim_whitespace(each) if _may_have_spaces(each) else each for each in columns]
    if separator == SPACES and any(_any(compute.equal(column, "")) for column in columns):
        return None
    is_blank = compute.equal(columns[0], "")
    for column in columns[1:]:
        if not _any(is_blank):
            break
        is_blank = compute.and_(is_blank, compute.equal(column, ""))
    return [column.filter(compute.invert(is_blank)) for column in columns] if _any(is_blank) else columns


def _any(flags: pa.ChunkedArray) -> bool:
    return bool(compute.any(flags).as_py())


def _may_have_spaces(column: pa.ChunkedArray) -> bool:
    """Whether any byte is a space or not ASCII. As signed bytes, both are at most a space."""
    return any(text.view(np.int8).min(initial=127) <= ord(" ") for text in raw_text(column))


def _tidy(text: str, first_line: int, shape: Shape) -> tuple[str, int]:
    """The rows as regular CSV, without comments and blank rows; and the number of comments."""
    tidy = io.StringIO()
    writer = csv.writer(tidy)
    width, rows, comments = shape.width, 0, 0
    for row in split_records(text.split("\n"), shape.separator, first_line - 1):
        if shape.is_comment(row):
            comments += 1
            continue
        cells = row.cells
        if len(cells) != width:
            # Spreadsheets leave out empty cells at the end of a row. Between spaces, a gap could be anywhere.
            if any(cells[width:]) or (shape.separator == SPACES and any(map(is_value, cells))):
                value = row.text.strip()[:60]
                raise InputError("reading.ragged", line=row.line, value=value, found=len(cells), width=width)
            cells = (cells + [""] * width)[:width]
        writer.writerow(cells)
        rows += 1
        if rows > MAX_ROWS:  # enough to be refused
            break
    if not rows:
        raise InputError("reading.no_rows")
    return tidy.getvalue(), comments


def _parse(data: bytes, separator: str, width: int, skip: int = 0) -> list[pa.ChunkedArray] | None:
    """Arrow's columns, or None if a row has another width or is longer than a block."""
    names = [str(column) for column in range(width)]
    block = max(LONGEST_LINE, BLOCK_PER_COLUMN * width)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, skip_rows=skip, block_size=block),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=b'"' in data),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)
