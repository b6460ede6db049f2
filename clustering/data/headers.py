"""Whether a row is a header: it is one if it is unlike the rows below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from clustering.data.records import DECORATION, SPACES, Record
from clustering.data.shape import COLUMNS_JUDGED, Shape
from clustering.data.spelling import MISSING, is_value

YEARS = range(1900, 2100)
LONG_SERIES = 5  # so many evenly spaced numbers are no coincidence
ROWS_COMPARED = 30
NO_UNIT = MISSING - {"-"}  # in a row of units, a dash marks a plain number
DIGITS = re.compile("[0-9]+")


def is_header(row: Record, below: Sequence[Record], shape: Shape) -> bool:
    """In a table with numbers, a header has words where the rows below have values."""
    if not shape.kinds:
        return evidence_of_header(row, below) >= -1  # one name may be a value once, by chance
    is_sentence = shape.separator == SPACES and len(row.cells) not in (shape.width - 1, shape.width)
    if shape.is_title(row) or is_sentence:
        return False
    values, words = shape.count(row)
    return words > values or (
        2 * (values + words) > len(shape.kinds) and _numbers_are_names(row, below, shape)
    )


def evidence_of_header(row: Record, below: Sequence[Record]) -> int:
    """In a table of words, a header's cells are new to their columns, and a row's cells recur."""
    evidence = 0
    for at, name in enumerate(row.cells[:COLUMNS_JUDGED]):
        column = Counter(other.cells[at] for other in below if at < len(other.cells))
        if not name:
            continue
        if name in MISSING or column[name] > 1 or 2 * column[name] > column.total():
            evidence -= 2
        elif column[name]:
            evidence -= 1
        elif 0 < 3 * len(column) <= column.total():  # its values repeat, so a row's would not be new
            evidence += 1
    return evidence


def is_second_header(row: Record, below: Sequence[Record], shape: Shape) -> bool:
    """Units or longer names under the header, as opposed to a first row whose values are all missing."""
    cells = shape.aligned(row)
    words = {cells[at] for at in shape.kinds if at < len(cells)} - NO_UNIT
    if shape.count(row)[0] or not words or shape.is_title(row):
        return False
    # As in "Ann,absent,absent": labels like any row's, and one word in place of the values.
    labels = [cell for at, cell in enumerate(cells) if at not in shape.kinds]
    if labels and all(labels) and len(words) == 1:
        return False
    pairs = (pair for other in below[:ROWS_COMPARED] for pair in zip(cells, other.cells, strict=False))
    return not any(a not in NO_UNIT and DIGITS.sub("0", a) == DIGITS.sub("0", b) for a, b in pairs)  # P1, P2


def without_mark(row: Record) -> Record:
    """NumPy and gnuplot write the header as a comment: "# x y". In "% urban", the mark is part of a name."""
    first, *others = row.cells
    if first == "#" and others and row.text.lstrip().startswith(f"# {others[0]}"):
        return row._replace(cells=others)
    if first.startswith("# ") and " " not in first[2:]:
        return row._replace(cells=[first[2:], *others])
    return row


def could_name_columns(comment: Record, shape: Shape) -> bool:
    names = without_mark(comment).cells
    is_sentence = shape.separator == SPACES and not names[0].strip("#%/")
    is_note = ":" in comment.text or DECORATION.match(comment.text) or any(map(is_value, names))
    return len(names) == shape.width > 1 and not is_sentence and not is_note


def _numbers_are_names(row: Record, below: Sequence[Record], shape: Shape) -> bool:
    """Years, as in "name,code,2019,2020", or a series, as in "sample,400,402,404,…" and pandas's ",0,1"."""
    below = below[:ROWS_COMPARED]
    numbers = _whole_numbers(row)
    if not below or not (_are_years(numbers) or _is_series(numbers)):
        return False
    others = [_whole_numbers(other) for other in below]
    has_label = not is_value(row.cells[0])
    if _are_years(numbers):
        if len(set(numbers)) == 1:  # one year is weak evidence
            return has_label and not any(1000 <= number < 10_000 for each in others for number in each)
        is_long = len(numbers) > 2 or _is_series(numbers, step=1)
        return (has_label or is_long) and 2 * sum(map(_are_years, others)) < len(below)
    if len(numbers) >= LONG_SERIES and _is_series(numbers) and not any(map(_is_series, others)):
        return has_label or not any(others)
    # A short count from 0 or 1 needs a corner that no row would have, or only fractions below it.
    has_corner = row.cells[0] == "" or shape.count(row)[1] > 0
    is_count = numbers[0] <= 1 and _is_series(numbers, step=1)
    return is_count and (has_corner or (numbers[0] == 0 and len(below) >= 10 and not any(others)))


def _whole_numbers(row: Record) -> list[int]:
    """The row's values, or none unless all are short whole numbers."""
    values = list(filter(is_value, row.cells[:COLUMNS_JUDGED]))
    return list(map(int, values)) if all(cell.isdecimal() and len(cell) <= 4 for cell in values) else []


def _are_years(numbers: list[int]) -> bool:
    return bool(numbers) and all(number in YEARS for number in numbers)


def _is_series(numbers: list[int], step: int | None = None) -> bool:
    steps = {after - before for before, after in pairwise(numbers)}
    return len(steps) == 1 and (steps == {step} if step else min(steps) > 0)
