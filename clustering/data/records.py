"""Lines of text become rows of cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from clustering.data.limits import MAX_COLUMNS
from clustering.data.spelling import is_value
from clustering.errors import InputError

SPACES = " "  # stands for any run of spaces and tabs
SEPARATORS = ("\t", ";", ",", "|", "，", SPACES)
CELLS_JUDGED = 40  # of each row, when guessing the separator

# A remark, a code fence, Excel's hint at the separator, or a rule under the header. "#1" is data.
COMMENT = re.compile(r" *+(?:(?:#+|%+|//)(?: |$)|```|sep=.$|(?=.*---)[-+=|: ]+$)")


class Record(NamedTuple):
    line: int  # where it begins, from 1
    cells: list[str]


def split_records(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Record]:
    """The rows from `lines[start]` on, without comments and blank rows."""
    while start < len(lines):
        line, length = lines[start], 1
        if not COMMENT.match(line):
            if '"' in line:
                cells, length = _split_quoted(lines, start, separator)
            else:
                cells = line.split(None if separator == SPACES else separator, 2 * MAX_COLUMNS)
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Record(start + 1, cells)
        start += length


def _split_quoted(lines: Sequence[str], start: int, separator: str) -> tuple[list[str], int]:
    """The cells of a row that has quotes, and how many lines it takes."""

    def parse(strict: bool) -> tuple[list[str], int]:
        rest = (lines[number] for number in range(start, len(lines)))
        if separator == SPACES:
            rest = (line.replace("\t", " ").strip() for line in rest)
        ended = (line + "\n" for line in rest)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num

    try:
        cells, length = parse(strict=False)
        # Sloppy quotes are harmless within a line. Across lines they would swallow rows.
        return (cells, length) if length == 1 else parse(strict=True)
    except csv.Error:
        raise InputError("reading.open_quote", line=start + 1, value=lines[start][:60]) from None


def guess_separator(lines: Sequence[str], rows: int) -> str:
    """The separator that cuts most of the first rows to one width, and leaves the most numbers whole."""
    fits = {separator: _fit(lines, separator, rows) for separator in SEPARATORS}
    best = max(SEPARATORS, key=lambda separator: sum(fits[separator]))
    if not fits[best]:
        return ","
    # Tabs are seldom part of a value, whereas "Plot 7" yields one more number when cut at its space.
    return "\t" if len(fits["\t"]) >= len(fits[best]) else best


def _fit(lines: Sequence[str], separator: str, rows: int) -> list[float]:
    """A score for each row of the best width: 1, plus the share of its cells that are values."""
    scores = defaultdict(list)
    with suppress(InputError):  # the wrong separator can make good quotes look broken
        for _, cells in islice(split_records(lines, separator), rows):
            filled = [cell for cell in cells if cell][:CELLS_JUDGED]
            scores[len(cells)].append(1 + sum(map(is_value, filled)) / len(filled))
    single = scores.pop(1, [])
    best = max(scores.values(), key=sum, default=[])
    # A column of numbers under a name with a space in it is still one column.
    return best if sum(best) - len(best) > 0 or sum(single) - len(single) < 1 else []
