"""Columns of text become columns of numbers, where that loses nothing."""

import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
from pyarrow import compute

from clustering.data.spelling import LONGEST_VALUE, MISSING, NUMBER, NUMBER_WITH, OTHER_MARK, TO_ASCII
from clustering.errors import InputError

STRETCHES, STRETCH_LENGTH = 20, 10  # a column is judged by this many runs of this many cells
WHOLE = "[+-]?[0-9]+"


def mostly(cells: pd.Series, pattern: str) -> bool:
    """Whether at least half of the filled cells match, judged on a sample from all along the column."""
    sample = _sample(cells) or _sample(cells[~cells.isin(MISSING)].dropna())
    return bool(sample) and 2 * _count(pattern, sample) >= len(sample)


def convert_numbers(
    cells: pd.DataFrame, decimal: str | None, usual: str, data: bytes
) -> tuple[pd.DataFrame, str]:
    """The table with its numbers read, and its decimal mark.

    A column such as 1,234 takes the mark that the other columns show, or else the `usual` one.
    `data` is the whole file, in which a doubtful value's line is looked up.
    """
    columns = {str(name): column for name, column in cells.items()}
    numeric = [name for name, column in columns.items() if mostly(column, NUMBER)]
    whole = {name: _to_integers(columns[name]) for name in numeric if _looks_whole(columns[name])}
    columns |= {name: integers for name, integers in whole.items() if integers is not None}

    marks = {name: decimal or _mark_shown(columns[name]) for name in numeric if whole.get(name) is None}
    shown = {mark for mark in marks.values() if mark}
    common = decimal or (next(iter(shown)) if len(shown) == 1 else usual)
    for name, mark in marks.items():
        if mark is None and len(shown) != 1:
            _refuse_doubtful(columns[name], "[.,]" if shown else f"[{OTHER_MARK[usual]}]", data)
        elif mark and not decimal and _mixes_marks(columns[name], mark):
            _refuse_doubtful(columns[name], f"[{OTHER_MARK[mark]}]", data)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works without the GIL
        jobs = {name: pool.submit(_to_numbers, columns[name], mark or common) for name, mark in marks.items()}
    return pd.DataFrame(columns | {name: job.result() for name, job in jobs.items()}, copy=False), common


def _sample(cells: pd.Series) -> list[str]:
    array = pa.array(cells)
    starts = range(0, len(array), max(STRETCH_LENGTH, len(array) // STRETCHES))
    sample = (cell for start in starts for cell in array.slice(start, STRETCH_LENGTH).to_pylist())
    filled = (cell for cell in sample if cell is not None and cell not in MISSING)
    return [cell[:LONGEST_VALUE].translate(TO_ASCII) for cell in filled]


def _count(pattern: str, sample: list[str]) -> int:
    return sum(map(bool, map(re.compile(pattern).fullmatch, sample)))


def _in_ascii(cells: pd.Series) -> pd.Series:
    foreign = ~cells.str.isascii()
    return cells.mask(foreign, cells[foreign].str.translate(TO_ASCII)) if foreign.any() else cells


def _cast(cells: pd.Series, kind: pa.DataType) -> pa.Array | None:
    """The cells as numbers with nulls for gaps, or None if any is something else."""
    array = pa.array(cells)
    try:
        return array.cast(kind)
    except pa.ArrowInvalid:
        is_gap = compute.is_in(array, pa.array(MISSING, array.type))
    try:
        return compute.if_else(is_gap, None, array).cast(kind)
    except pa.ArrowInvalid:
        return None


def _looks_whole(cells: pd.Series) -> bool:
    sample = _sample(cells)
    return _count(WHOLE, sample) == len(sample)


def _to_integers(cells: pd.Series) -> pd.Series | None:
    """None unless all are whole numbers. Codes such as 007, which a number would change, stay text."""
    integers = _cast(cells, pa.int64())
    if integers is None:
        # Arrow takes neither a plus sign nor more than 64 bits: a telephone number, or a long id.
        is_whole = (cells.str.fullmatch(WHOLE) | cells.isin(MISSING)).all()
        return cells if is_whole and cells.str.len().max() > 9 else None
    if (cells[cells.str.startswith("0")] != "0").any():
        return cells
    with_gaps = {pa.int64(): pd.Int64Dtype()} if integers.null_count else {}
    return pd.Series(integers.to_pandas(types_mapper=with_gaps.get))


def _to_floats(cells: pd.Series) -> pd.Series | None:
    """Plainly written numbers as the nearest floats, and gaps as NaN. None if a cell is neither."""
    floats = _cast(cells, pa.float64())
    return None if floats is None else pd.Series(floats.to_pandas())


def _mark_shown(cells: pd.Series) -> str | None:
    """The decimal mark, by a vote of the values that can be read in only one way."""
    sample = _sample(cells)
    points, commas = (_count(NUMBER_WITH[mark], sample) for mark in ".,")
    if points == commas:
        written = _in_ascii(cells)
        points, commas = (int(written.str.fullmatch(NUMBER_WITH[mark]).sum()) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _mixes_marks(cells: pd.Series, decimal: str) -> bool:
    sample = _sample(cells)
    return _count(NUMBER_WITH[decimal], sample) < _count(NUMBER, sample)


def _refuse_doubtful(cells: pd.Series, marks: str, data: bytes) -> None:
    written = _in_ascii(cells)
    either_way = written.str.fullmatch(NUMBER_WITH["."]) & written.str.fullmatch(NUMBER_WITH[","])
    doubtful = cells[either_way & written.str.contains(marks)]
    if not doubtful.empty:
        value, text = doubtful.iloc[0], data.decode()
        found = re.search(rf"(?<![0-9]){re.escape(value)}(?![0-9])", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        whole, fraction = re.sub("[.,]", "", value), value.replace(",", ".")
        raise InputError("reading.doubtful_number", line=line, value=value, whole=whole, fraction=fraction)


def _swap_marks(cells: pd.Series) -> pd.Series:
    """Points for commas and commas for points. It is far quicker on the raw bytes than cell by cell."""
    chunks = []
    for chunk in pa.chunked_array(cells).chunks:
        gaps, ends, text = chunk.buffers()
        swapped = pa.py_buffer(text.to_pybytes().translate(bytes.maketrans(b".,", b",.")))
        chunks.append(
            pa.Array.from_buffers(chunk.type, len(chunk), [gaps, ends, swapped], offset=chunk.offset)
        )
    return pd.Series(pa.chunked_array(chunks), dtype="str")


def _to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Numbers if all the cells are. Otherwise text, with the numbers in it respelled plainly."""
    floats = _to_floats(cells if decimal == "." else _swap_marks(cells))
    if floats is not None:
        return floats
    written = _in_ascii(cells)
    plain = written.str.replace(f"[{OTHER_MARK[decimal]} ']", "", regex=True).str.replace(",", ".")
    plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^(.*)-$", r"-\1", regex=True)
    respelled = plain.where(written.str.fullmatch(NUMBER_WITH[decimal]), cells)
    if _looks_whole(respelled) and (integers := _to_integers(respelled)) is not None:
        return integers
    floats = _to_floats(respelled)
    return respelled if floats is None else floats
