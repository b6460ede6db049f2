"""Columns of text become columns of numbers, where that loses nothing.

A table may have thousands of columns, so all are judged together on one sample of its rows, and a plainly
written column then costs one cast in Arrow.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute

from clustering.data.grid import TEXT, raw_text
from clustering.data.spelling import FALSE, MISSING, NUMBER_WITH, OTHER_MARK, TO_ASCII, TRUE
from clustering.errors import InputError

STRETCHES, STRETCH_LENGTH = 20, 10  # a column is judged by this many runs of this many cells
CELLS_JUDGED = 40_000  # but by fewer runs in a wide table
LONG_COLUMN = 20_000  # a shorter one is converted sooner than it is handed to a thread
WHOLE = "[+-]?[0-9]+"
GAPS, TRUTHS = pa.array(MISSING, TEXT), pa.array([*FALSE, *TRUE], TEXT)
SWAP_MARKS = bytes.maketrans(b".,", b",.")

type Column = pa.ChunkedArray


class Tally(NamedTuple):
    """How many of a column's sampled cells are of each kind."""

    gaps: int
    filled: int
    truths: int
    wholes: int
    numbers: int
    with_point: int  # numbers that can be read with a decimal point
    with_comma: int


def mostly(cells: pd.Series, pattern: str) -> bool:
    """Whether at least half of the filled cells match, judged on a sample from all along the column."""
    sample = _filled(_sample([pa.chunked_array(cells).cast(TEXT)])[0])
    if not len(sample):
        sample = _sample([_filled(pa.chunked_array(cells).cast(TEXT))])[0]
    return len(sample) > 0 and 2 * int(_matches(_in_ascii(sample), pattern).sum()) >= len(sample)


def convert_numbers(
    cells: dict[str, Column], decimal: str | None, usual: str, data: bytes
) -> tuple[dict[str, Column], set[str], str]:
    """The columns with their numbers read, those that a decimal mark bears on, and that mark.

    A column such as 1,234 takes the mark that the other columns show, or else the `usual` one.
    True and False are booleans. `data` is the whole file, in which a doubtful value's line is looked up.
    """
    tallies = dict(zip(cells, _tally(list(cells.values())), strict=True))
    columns, fractions = dict(cells), []
    for name, tally in tallies.items():
        if not tally.filled:
            tally = tallies[name] = _tally([_filled(cells[name])])[0]._replace(gaps=1)
        if tally.truths == tally.filled > 0:
            columns[name] = _to_booleans(cells[name])
        elif 2 * tally.numbers >= tally.filled > 0:
            integers = _to_integers(cells[name], tally.gaps > 0) if tally.wholes == tally.filled else None
            if integers is None:
                fractions.append(name)
            else:
                columns[name] = integers

    marks: dict[str, str | None] = dict.fromkeys(fractions, decimal)
    if not decimal and any(_contains(cells[name], OTHER_MARK[usual]) for name in fractions):
        marks = {name: _mark_shown(cells[name], tallies[name]) for name in fractions}
        _refuse_doubtful_columns(cells, tallies, marks, usual, data)
    shown = set(filter(None, marks.values()))
    common = decimal or (shown.pop() if len(shown) == 1 else usual)

    def convert(name: str) -> Column:
        return _to_numbers(cells[name], marks[name] or common, tallies[name].gaps > 0)

    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works without the GIL
        is_long = any(len(cells[name]) > LONG_COLUMN for name in fractions[:1])
        columns |= zip(fractions, (pool.map if is_long else map)(convert, fractions), strict=True)
    return columns, set(fractions), common


def _sample(columns: list[Column]) -> list[Column]:
    length = len(columns[0])
    stretches = min(STRETCHES, max(1, CELLS_JUDGED // (STRETCH_LENGTH * len(columns))))
    starts = range(0, length, max(STRETCH_LENGTH, length // stretches))
    table = pa.table(columns, names=[""] * len(columns))
    parts = [table.slice(start, STRETCH_LENGTH) for start in starts] or [table]
    return list(pa.concat_tables(parts).combine_chunks().columns)


def _tally(columns: list[Column]) -> list[Tally]:
    if not columns:
        return []
    chunks = [chunk for column in _sample(columns) for chunk in column.chunks]
    sample = pa.chunked_array([pa.chunked_array(chunks, TEXT).combine_chunks()])
    is_gap, is_truth = (compute.is_in(sample, words).to_numpy() for words in (GAPS, TRUTHS))
    written = _in_ascii(sample)
    whole, point, comma = (_matches(written, each) for each in (WHOLE, NUMBER_WITH["."], NUMBER_WITH[","]))
    kinds = np.array([is_gap, ~is_gap, is_truth, whole, point | comma, point, comma])
    counts = kinds.reshape(len(kinds), len(columns), len(sample) // len(columns)).sum(axis=2)
    return [Tally(*column) for column in counts.T.tolist()]


def _filled(cells: Column) -> Column:
    return cells.filter(compute.invert(compute.is_in(cells, GAPS))).drop_null()


def _matches(cells: Column, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(compute.match_substring_regex(cells, f"^(?:{pattern})$"), dtype=bool)


def _contains(cells: Column, mark: str) -> bool:
    """Whether a cell may have the mark, which outside ASCII could be a full-width one."""
    return any(ord(mark) in text or not text.isascii() for text in map(bytes, raw_text(cells)))


def _in_ascii(cells: Column) -> Column:
    if compute.all(compute.string_is_ascii(cells)).as_py():
        return cells
    written = pd.Series(cells, dtype="str")
    foreign = ~written.str.isascii()
    return pa.chunked_array(written.mask(foreign, written[foreign].str.translate(TO_ASCII))).cast(TEXT)


def _cast(cells: Column, kind: pa.DataType, has_gaps: bool) -> Column | None:
    """The cells as numbers with nulls for gaps, or None if any is something else."""
    try:
        return (pa.chunked_array(map(_with_nulls, cells.chunks), TEXT) if has_gaps else cells).cast(kind)
    except pa.ArrowInvalid:
        return None if has_gaps else _cast(cells, kind, has_gaps=True)


def _with_nulls(cells: pa.Array) -> pa.Array:
    """The same text, not copied, with its gaps marked. No gap ends in a digit, which spares most look-ups."""
    bounds, text = _bounds_and_text(cells)
    last = np.append(text, np.uint8(0))[bounds[1:] - 1]
    is_filled = (bounds[1:] > bounds[:-1]) & (last - np.uint8(ord("0")) < 10)
    others = np.flatnonzero(~is_filled & (bounds[1:] > bounds[:-1]))
    if len(others):
        is_filled[others] = ~np.asarray(compute.is_in(cells.take(others), GAPS))
    buffers = (np.packbits(is_filled, bitorder="little"), bounds, text)
    return pa.Array.from_buffers(TEXT, len(cells), list(map(pa.py_buffer, buffers)))


def _bounds_and_text(cells: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Arrow keeps cell i in `text[bounds[i] : bounds[i + 1]]`."""
    _, offsets, text = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)
    return bounds, np.frombuffer(text or b"", np.uint8)


def _to_booleans(cells: Column) -> Column:
    places = compute.index_in(cells, TRUTHS)
    if len(places) - places.null_count < len(_filled(cells)):
        return cells
    return compute.greater_equal(places, len(FALSE))


def _to_integers(cells: Column, has_gaps: bool) -> Column | None:
    """None unless all are whole numbers. Codes such as 007, which a number would change, stay text."""
    integers = _cast(cells, pa.int64(), has_gaps)
    if integers is None:
        # Arrow takes neither a plus sign nor more than 64 bits: a telephone number, or a long id.
        filled = _filled(cells)
        is_long = compute.max(compute.binary_length(filled)).as_py() > 9
        return cells if is_long and _matches(filled, WHOLE).all() else None
    return cells if any(map(_has_leading_zero, cells.chunks)) else integers


def _has_leading_zero(cells: pa.Array) -> bool:
    bounds, text = _bounds_and_text(cells)
    return ord("0") in text[bounds[:-1][bounds[1:] - bounds[:-1] > 1]]


def _mark_shown(cells: Column, tally: Tally) -> str | None:
    """The decimal mark, by a vote of the values that can be read in only one way."""
    points, commas = tally.with_point, tally.with_comma
    if points == commas:
        written = _in_ascii(cells)
        points, commas = (int(_matches(written, NUMBER_WITH[mark]).sum()) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _refuse_doubtful_columns(
    cells: dict[str, Column], tallies: dict[str, Tally], marks: dict[str, str | None], usual: str, data: bytes
) -> None:
    """Refuse a column that shows no mark when the others do not settle it, and one that mixes the marks."""
    shown = set(filter(None, marks.values()))
    for name, mark in marks.items():
        tally = tallies[name]
        if mark is None and len(shown) != 1:
            _refuse_doubtful(cells[name], "[.,]" if shown else f"[{OTHER_MARK[usual]}]", data)
        elif mark and (tally.with_point if mark == "." else tally.with_comma) < tally.numbers:
            _refuse_doubtful(cells[name], f"[{OTHER_MARK[mark]}]", data)


def _refuse_doubtful(cells: Column, marks: str, data: bytes) -> None:
    written = _in_ascii(cells)
    either_way = _matches(written, NUMBER_WITH["."]) & _matches(written, NUMBER_WITH[","])
    doubtful = np.flatnonzero(either_way & _matches(written, f".*{marks}.*"))
    if len(doubtful):
        value, text = cells[doubtful[0]].as_py(), data.decode()
        found = re.search(rf"(?<![0-9]){re.escape(value)}(?![0-9])", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        whole, fraction = re.sub("[.,]", "", value), value.replace(",", ".")
        raise InputError("reading.doubtful_number", line=line, value=value, whole=whole, fraction=fraction)


def _swap_marks(cells: Column) -> Column:
    """Points for commas and commas for points. It is far quicker on the raw bytes than cell by cell."""
    chunks = []
    for chunk, text in zip(cells.chunks, raw_text(cells), strict=True):
        buffers = [*chunk.buffers()[:2], pa.py_buffer(text.tobytes().translate(SWAP_MARKS))]
        chunks.append(pa.Array.from_buffers(TEXT, len(chunk), buffers, offset=chunk.offset))
    return pa.chunked_array(chunks, TEXT)


def _to_numbers(cells: Column, decimal: str, has_gaps: bool) -> Column:
    """Numbers if all the cells are. Otherwise text, with the numbers in it respelled plainly."""
    floats = _cast(cells if decimal == "." else _swap_marks(cells), pa.float64(), has_gaps)
    if floats is not None:
        return floats
    plain = written = _in_ascii(cells)
    for old, new in ((f"[{OTHER_MARK[decimal]} ']", ""), (",", "."), (r"^\((.*)\)$|^(.*)-$", r"-\1\2")):
        plain = compute.replace_substring_regex(plain, old, new)
    respelled = compute.if_else(_matches(written, NUMBER_WITH[decimal]), plain, cells)
    if (
        _matches(_filled(respelled), WHOLE).all()
        and (integers := _to_integers(respelled, has_gaps)) is not None
    ):
        return integers
    floats = _cast(respelled, pa.float64(), has_gaps)
    return respelled if floats is None else floats
