"""Delimited text becomes columns of text cells."""

import csv
import io
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from clustering.data.layout import Layout, find_layout
from clustering.data.limits import LONGEST_LINE, MAX_ROWS, check_shape
from clustering.data.lines import REMARK, count_lines, first_lines
from clustering.data.records import SPACES, Record, guess_separator, split_records
from clustering.data.spelling import MISSING, is_value
from clustering.errors import InputError

ROWS_JUDGED = 150


@dataclass(frozen=True)
class Grid:
    """A table whose cells are still text. Its columns are numbered from 0."""

    cells: pd.DataFrame
    names: list[str] | None
    separator: str


def split_table(data: bytes, separator: str | None, header: bool | None) -> Grid:
    """Find the table in UTF-8 text whose lines end in a line feed, and cut it into cells."""
    line_count = count_lines(data)
    lines = first_lines(data, ROWS_JUDGED)
    separator = separator or guess_separator(lines, ROWS_JUDGED)
    rows = list(islice(split_records(lines, separator), ROWS_JUDGED))
    if not rows:
        raise InputError("reading.empty")
    check_shape(1, max(len(row.cells) for row in rows))
    if header is None and _is_count_line(rows, line_count):
        if len(rows[0].cells) == len(rows[1].cells):
            raise InputError("reading.count_line", line=rows[0].line, value=" ".join(rows[0].cells)[:60])
        del rows[0]
    layout = find_layout(lines, rows, separator, header)
    return Grid(split_body(data, line_count, layout, separator), layout.names, separator)


def split_body(data: bytes, line_count: int, layout: Layout, separator: str) -> pd.DataFrame:
    """The data rows of UTF-8 text. Arrow reads a clean file directly, and any other once it is tidied."""
    body_lines = line_count - layout.first_line + 1
    check_shape(min(body_lines, MAX_ROWS), layout.width)
    cells = _parse_if_clean(data, layout, separator, body_lines)
    if cells is None:
        cells = _parse(_tidy(data.decode(), layout, separator).encode(), ",", layout.width)
    if cells is None:
        raise InputError("reading.not_a_table")
    check_shape(*cells.shape)
    return cells


def _is_count_line(rows: list[Record], line_count: int) -> bool:
    """Whether the first row gives the table's size, as in "75 2". Among a few rows that would be chance."""
    line, cells = rows[0]
    return len(rows) > 20 and all(map(str.isdecimal, cells)) and cells[0] == str(line_count - line)


def _parse_if_clean(data: bytes, layout: Layout, separator: str, body_lines: int) -> pd.DataFrame | None:
    """The cells, if each line is one full row. Searching the bytes first spares most passes over cells."""
    if not separator.isascii() or (b'"' in data and f'{separator} "'.encode() in data):
        return None
    cells = _parse(data, separator, layout.width, skip=layout.first_line - 1)
    if cells is None or len(cells) != body_lines:
        return None
    if any(mark in data for mark in b"#%/") and cells[0].str.match(REMARK.pattern).any():
        return None
    if separator == SPACES and b"\t" in data:
        return None
    for column in cells:
        if _may_have_spaces(cells[column]):
            cells[column] = cells[column].str.strip()
    if separator == SPACES and (cells == "").any(axis=None):
        return None
    if (cells[0] == "").any():
        cells = cells[(cells != "").any(axis=1)].reset_index(drop=True)
    return cells


def _may_have_spaces(column: pd.Series) -> bool:
    """As signed bytes, all that is not ASCII is below a space too."""
    texts = (np.frombuffer(chunk.buffers()[-1], np.int8) for chunk in pa.chunked_array(column).chunks)
    return any(text.min(initial=127) <= ord(" ") for text in texts)


def _tidy(text: str, layout: Layout, separator: str) -> str:
    """The rows as regular CSV, without comments and blank rows."""
    tidy = io.StringIO()
    writer = csv.writer(tidy)
    lines, width = text.split("\n"), layout.width
    rows = 0
    for line, cells in split_records(lines, separator, layout.first_line - 1):
        if len(cells) != width:
            if REMARK.match(cells[0]) and cells[0] not in MISSING and not any(map(is_value, cells)):
                continue
            # Spreadsheets leave out empty cells at the end of a row. Between spaces, a gap could be anywhere.
            if any(cells[width:]) or (separator == SPACES and any(map(is_value, cells))):
                value = lines[line - 1].strip()[:60]
                raise InputError("reading.ragged", line=line, value=value, found=len(cells), width=width)
            cells = (cells + [""] * width)[:width]
        writer.writerow(cells)
        rows += 1
        if rows > MAX_ROWS:  # enough to be refused
            break
    if not rows:
        raise InputError("reading.no_rows")
    return tidy.getvalue()


def _parse(data: bytes, separator: str, width: int, skip: int = 0) -> pd.DataFrame | None:
    """None if a row has another width, or is longer than a block."""
    names = [str(column) for column in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, skip_rows=skip, block_size=LONGEST_LINE),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=b'"' in data),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    cells: pd.DataFrame = table.to_pandas()
    return cells.set_axis(range(width), axis=1)
