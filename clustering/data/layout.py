"""Where the table begins among titles and notes, and whether it has a header."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from clustering.data.records import COMMENT, SPACES, Record, split_records
from clustering.data.spelling import MISSING, is_value
from clustering.errors import InputError

YEARS = range(1900, 2100)


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    width: int
    first_line: int  # of the data, from 1


def find_layout(lines: Sequence[str], rows: Sequence[Record], separator: str, header: bool | None) -> Layout:
    """Judge the first rows of a file. Only what is above the table is skipped, never a row within it."""
    lower = [row.cells for row in rows[len(rows) // 2 :]]
    width = mode(map(len, reversed(lower)))
    full = [cells for cells in lower if len(cells) == width]
    numeric = [at for at in range(width) if 2 * sum(is_value(cells[at]) for cells in full) >= len(full)]
    top, named = _top_of_numbers(rows, width, numeric, separator) if numeric else _top_of_text(rows, width)
    above = [row for row in rows[:top] if sum(map(is_value, row.cells)) >= max(2, len(row.cells) / 2)]
    if len(above) > 1:  # too much like data to be skipped as notes
        line = rows[top].line
        raise InputError("reading.two_tables", line=line, value=lines[line - 1].strip()[:60])

    if not named and header is not False:
        names = _names_in_comment(lines, rows[top].line, separator)
        if len(names) == width:
            return Layout(names, width, rows[top].line)
    if not (named if header is None else header):
        return Layout(None, width, rows[top].line)
    names, body = rows[top].cells, rows[top + 1 :]
    if _has_row_names(names, body):
        names = ["", *names]
    return Layout(names, len(names), body[0].line if body else len(lines) + 1)


def _top_of_numbers(
    rows: Sequence[Record], width: int, numeric: list[int], separator: str
) -> tuple[int, bool]:
    """The table's first row, and whether it is a header: words, where the rows below have numbers."""
    headers: dict[int, int] = {}  # row -> how many numeric columns it names
    data: list[int] = []
    for at, (_, cells) in enumerate(rows):
        shift = len(cells) == width - 1 and 0 not in numeric  # R gives its row names no heading
        judged = [cells[column - shift] for column in numeric if column - shift < len(cells)]
        values = sum(map(is_value, judged))
        words = sum(cell not in MISSING for cell in judged) - values
        is_title = width > 1 and not any(cells[1:])
        fits = separator != SPACES or len(cells) in (width - 1, width)
        if not headers and not data and _is_numbered_header(cells, rows[at + 1 :], numeric):
            return at, True
        if words > values and fits and not is_title:
            headers[at] = words
        elif (len(cells) == width and not is_title) or (values and not words):
            data.append(at)
            if 2 * values > len(numeric) and len(cells) >= width:
                break
    if not headers:
        return (data[0] if data else 0), False
    # Group names may sit right above the header and units right below it. The first fullest row wins.
    block = [max(headers)]
    while block[0] - 1 in headers and rows[block[0] - 1].line == rows[block[0]].line - 1:
        block.insert(0, block[0] - 1)
    return max(block, key=lambda at: (len(rows[at].cells) in (width - 1, width), headers[at])), True


def _top_of_text(rows: Sequence[Record], width: int) -> tuple[int, bool]:
    """With no numbers to go by, the first row is a header unless its cells come again below."""
    top = next((at for at, row in enumerate(rows) if width == 1 or any(row.cells[1:])), 0)
    repeats = any(
        name and name == cell
        for row in rows[top + 1 :]
        for name, cell in zip(rows[top].cells, row.cells, strict=False)
    )
    return top, not repeats


def _is_numbered_header(cells: list[str], below: Sequence[Record], numeric: list[int]) -> bool:
    """Whether numbers are names: years in "country,2020,2021", or pandas's ",0,1" and "0,1"."""
    labelled = not is_value(cells[0])
    names = cells[labelled:]
    if len(names) < 2 or not below or not all(name.isdecimal() and len(name) <= 4 for name in names):
        return False
    numbers = [int(name) for name in names]
    if numbers == list(range(len(numbers))):
        if labelled:
            return cells[0] == "" or (0 in numeric and cells[0] not in MISSING)
        return len(below) >= 10 and all("." in cell for row in below for cell in row.cells[:2])
    years_below = any(cell.isdecimal() and len(cell) == 4 and int(cell) in YEARS for cell in below[0].cells)
    return (
        labelled and not years_below and all(n in YEARS for n in numbers) and numbers == sorted(set(numbers))
    )


def _names_in_comment(lines: Sequence[str], first_line: int, separator: str) -> list[str]:
    """NumPy and gnuplot keep the header in a comment right above the data: "# x y"."""
    line = lines[first_line - 2] if first_line > 1 else ""
    if not (line.startswith("# ") and COMMENT.match(line)) or '"' in line or ":" in line:
        return []
    names = [cell for record in split_records([line[2:]], separator) for cell in record.cells]
    return [] if any(map(is_value, names)) else names


def _has_row_names(names: list[str], body: Sequence[Record]) -> bool:
    """R writes one more cell in each row than in the header: a name that no other row has."""
    return (
        all(len(row.cells) == len(names) + 1 for row in body)
        and any(row.cells[-1] for row in body)
        and len({row.cells[0] for row in body}) == len(body)
    )
