"""Where the table begins among titles and notes, and how many rows its header has."""

from collections.abc import Sequence
from dataclasses import dataclass

from clustering.data.headers import (
    could_name_columns,
    evidence_of_header,
    is_header,
    is_second_header,
    without_mark,
)
from clustering.data.records import LIKELY_COMMENT, Record
from clustering.data.shape import Shape
from clustering.data.spelling import is_value
from clustering.errors import InputError

MOST_HEADER_ROWS = 5


@dataclass(frozen=True)
class Choices:
    """What the user has settled. None is left to be worked out."""

    header: bool | None = None
    header_rows: int | None = None
    skip: int | None = None
    comments: bool = True


def find_header(rows: Sequence[Record], shape: Shape, choices: Choices) -> tuple[int, list[Record]]:
    """The index of the table's first row, and its header's rows, of which the first has the names."""
    if choices.skip is not None:
        top, is_named = 0, is_header(without_mark(rows[0]), rows[1:], shape)
    else:
        top, is_named = _top_of_numbers(rows, shape) if shape.kinds else _top_of_text(rows, shape)
    table = [without_mark(rows[top]), *(row for row in rows[top + 1 :] if not shape.is_comment(row))]
    if choices.header_rows is not None:
        return top, table[: choices.header_rows]
    if not (is_named if choices.header is None else choices.header):
        return top, []
    count = 1
    while count < min(MOST_HEADER_ROWS, len(table) - 1):
        if not is_second_header(table[count], table[count + 1 :], shape):
            break
        count += 1
    return top, table[:count]


def _top_of_numbers(rows: Sequence[Record], shape: Shape) -> tuple[int, bool]:
    """The table's first row, and whether it is a header.

    Several rows above the first complete row of data may look like a header. The one with the most names
    wins. Among equals it is the first of the last group, where blank lines and notes part the groups.
    """
    headers: dict[int, tuple[int, bool, int]] = {}
    data: list[int] = []
    group = 0
    for at, row in enumerate(rows):
        is_comment = shape.is_comment(row)
        if at and row.line > rows[at - 1].line + 1:
            group += 1
        if is_comment:
            is_last = at + 1 == len(rows) or not shape.is_comment(rows[at + 1])
            row = without_mark(row)
            if not (is_last and not data and could_name_columns(rows[at], shape)):
                continue
        values, words = shape.count(row)
        if is_header(row, rows[at + 1 :], shape):
            names = set(shape.aligned(row)[1:]) - {""}
            is_plain = not is_comment and shape.aligned(row) == row.cells
            # A sentence with separators in it can be wider than the table.
            headers[at] = (len(names) if row.used_width <= shape.width else 0, is_plain, group)
        elif not is_comment and (
            (len(row.cells) == shape.width and not shape.is_title(row)) or values > words
        ):
            data.append(at)
            if 2 * values > len(shape.kinds) and len(row.cells) > max(shape.kinds):
                break
            group += 0 in shape.kinds and words > 0  # a note such as "Runs,30"
    if not headers:
        return _first_row(rows, shape, data), False
    top = max(headers, key=headers.__getitem__)
    above = [row for row in rows[:top] if not shape.is_comment(row) and _is_mostly_values(row)]
    if len(above) > 1:  # too much like data to be skipped as notes
        raise InputError("reading.two_tables", line=rows[top].line, value=rows[top].text.strip()[:60])
    return top, True


def _top_of_text(rows: Sequence[Record], shape: Shape) -> tuple[int, bool]:
    wide = [at for at, row in enumerate(rows) if 2 * len(row.cells) > shape.width and not shape.is_title(row)]
    full = [at for at in wide if not shape.is_comment(rows[at])]
    # Among words, a note with the right number of separators looks like a row. A clear header below tells.
    if len(full) > 2:
        first, second, third = (rows[at] for at in full[:3])
        is_apart = LIKELY_COMMENT.match(first.text) or second.line - first.line > third.line - second.line
        if is_apart and evidence_of_header(second, rows[full[2] :]) > 0:
            del full[0]
    top = _first_row(rows, shape, full)
    return top, is_header(rows[top], rows[top + 1 :], shape)


def _first_row(rows: Sequence[Record], shape: Shape, likely: list[int]) -> int:
    """The first of the likely rows, or else of any that are not comments."""
    for at in likely or range(len(rows)):
        if not shape.is_comment(rows[at]):
            return at
    raise InputError("reading.empty")


def _is_mostly_values(row: Record) -> bool:
    return sum(map(is_value, row.cells)) >= max(2, len(row.cells) / 2)
