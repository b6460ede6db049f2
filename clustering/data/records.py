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
NO_SEPARATOR = ""  # each line is one value
SEPARATORS = ("\t", ";", ",", "|", "，", SPACES)
CELLS_JUDGED = 40  # of each row, when guessing the separator

# A code fence, Excel's hint at the separator, or a rule under the header.
DECORATION = re.compile(r"```|sep=.$|(?=[-+=|: ]++$).*---")
# How a comment starts. So may a row, such as "# 2 pencil,5,6": `Shape.is_comment` tells them apart.
MARKED = re.compile(r" *(?:#|%|//)")
# Lines that are probably comments, and so say nothing about the table's shape. "#1" is probably data.
LIKELY_COMMENT = re.compile(rf" *+(?:(?:#+|%+|//)(?: |$)|{DECORATION.pattern})")


class Record(NamedTuple):
    line: int  # where it begins, from 1
    cells: list[str]
    text: str  # its first line

    @property
    def used_width(self) -> int:
        """The number of cells in a row, without the empty ones at its end."""
        return next(at for at in range(len(self.cells), 0, -1) if self.cells[at - 1])


def split_records(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Record]:
    """The rows from `lines[start]` on, comments included, without blank rows."""
    while start < len(lines):
        line, length = lines[start], 1
        if '"' in line:
            cells, length = _split_quoted(lines, start, separator)
        else:
            cells = line.split(None if separator == SPACES else delimiter(separator), 2 * MAX_COLUMNS)
        cells = list(map(str.strip, cells))
        if any(cells):
            yield Record(start + 1, cells, line)
        start += length


def delimiter(separator: str) -> str:
    """The separator for a parser. With none, it is a character that no text has."""
    return separator or "\x1f"


def _split_quoted(lines: Sequence[str], start: int, separator: str) -> tuple[list[str], int]:
    """The cells of a row that has quotes, and how many lines it takes."""

    def parse(strict: bool) -> tuple[list[str], int]:
        rest = (lines[number] for number in range(start, len(lines)))
        if separator == SPACES:
            rest = (line.replace("\t", " ").strip() for line in rest)
        ended = (line + "\n" for line in rest)
        reader = csv.reader(ended, delimiter=delimiter(separator), skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num

    is_marked = MARKED.match(lines[start])
    with suppress(csv.Error):
        cells, length = parse(strict=False)
        if length == 1:  # sloppy quotes are harmless within a line
            return cells, length
        if not (is_marked and MARKED.match(lines[start + length - 1])):
            return parse(strict=True)
    if is_marked:  # a comment need not close its quotes
        return [lines[start]], 1
    raise InputError("reading.open_quote", line=start + 1, value=lines[start][:60])


def guess_separator(lines: Sequence[str], rows: int) -> str:
    """The separator that cuts most of the first rows to one width, and leaves the most numbers whole."""
    plain = [line for line in lines if line.strip() and not LIKELY_COMMENT.match(line)]
    if plain and _is_one_column(plain[:rows]):
        return NO_SEPARATOR
    fits = {separator: _fit(lines, separator, rows, with_comments=len(plain) < 2) for separator in SEPARATORS}
    best = max(SEPARATORS, key=lambda separator: sum(fits[separator]))
    if not fits[best]:
        return ","
    # Tabs are seldom part of a value, whereas "Plot 7" yields one more number when cut at its space.
    rival = fits[best]
    if best == SPACES and fits["\t"][:1] == [1]:  # under a header with tabs, titles above it do not count
        first = next(at for at, line in enumerate(lines) if "\t" in line)
        rival = _fit(lines[first:], SPACES, rows, with_comments=False)
    return "\t" if len(fits["\t"]) >= len(rival) else best


def _is_one_column(lines: Sequence[str]) -> bool:
    """Whether each line is one number, with a comma in only some: 12,500 above 950. A name may come first."""
    # A lone number on top may count the rows, so the first line is evidence only if it has a comma.
    numbers = [line.strip() for line in (lines if "," in lines[0] else lines[1:])]
    is_each_one = all(is_value(number) and " " not in number for number in numbers)
    return is_each_one and {"," in number for number in numbers} == {True, False}


def _fit(lines: Sequence[str], separator: str, rows: int, with_comments: bool) -> list[float]:
    """A score for each row of the best width: 1, plus the share of its cells that are values."""
    scores = defaultdict(list)
    with suppress(InputError):  # the wrong separator can make good quotes look broken
        records = split_records(lines, separator)
        for row in islice(
            (row for row in records if with_comments or not LIKELY_COMMENT.match(row.text)), rows
        ):
            filled = list(islice(filter(None, row.cells), CELLS_JUDGED))
            score = 1 + sum(map(is_value, filled)) / len(filled)
            # Empty cells at the end may be gaps or spare separators.
            for width in range(min(max(2, row.used_width), len(row.cells)), len(row.cells) + 1):
                scores[width].append(score)
    single = scores.pop(1, [])
    best = max(scores.values(), key=sum, default=[])
    # A column of numbers under a name with a space in it is still one column.
    return best if sum(best) - len(best) > 0 or sum(single) - len(single) < 1 else []
