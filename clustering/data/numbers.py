"""Columns of text become columns of numbers, where that loses nothing."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped]

from clustering.data.spelling import MISSING, NUMBER, NUMBER_WITH, OTHER_MARK, TO_ASCII
from clustering.errors import InputError

CELLS_JUDGED = 1000


def mostly(cells: pd.Series, pattern: str) -> bool:
    """Whether at least half of the filled cells match, judged on a sample from the whole column."""
    sample = (
        cells.sample(CELLS_JUDGED, random_state=np.random.default_rng(0))
        if len(cells) > CELLS_JUDGED
        else cells
    )
    filled = _filled(sample)
    if filled.empty:
        filled = _filled(cells).head(CELLS_JUDGED)
    return not filled.empty and bool(_in_ascii(filled).str.fullmatch(pattern).mean() >= 0.5)


def to_floats(cells: pd.Series) -> pd.Series:
    """Plainly written numbers as the nearest floats. pandas's own parser can be off in the last digit."""
    return pd.Series(pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False), index=cells.index)


def convert_numbers(
    cells: pd.DataFrame, decimal: str | None, usual: str, text: str
) -> tuple[pd.DataFrame, str]:
    """The table with its numbers read, and its decimal mark.

    A column such as 1,234 takes the mark that the other columns show, or else the `usual` one.
    `text` is the whole file, in which a doubtful value's line is looked up.
    """
    columns = {name: cells[name] for name in cells}
    undecided = {}
    for name, column in columns.items():
        if mostly(column, NUMBER):
            is_gap = column.isin(MISSING)
            filled = column.mask(is_gap) if is_gap.any() else column
            if (integers := _to_integers(filled)) is not None:
                columns[name] = integers
            else:
                undecided[name] = filled

    marks = {name: decimal or _mark_shown(column) for name, column in undecided.items()}
    shown = {mark for mark in marks.values() if mark}
    common = decimal or (next(iter(shown)) if len(shown) == 1 else usual)
    for name, column in undecided.items():
        if marks[name] is None and len(shown) != 1:
            _refuse_doubtful(column, "[.,]" if shown else f"[{OTHER_MARK[usual]}]", text)
        columns[name] = _to_numbers(column, marks[name] or common)
    return pd.DataFrame(columns, copy=False), common


def _filled(cells: pd.Series) -> pd.Series:
    return cells[cells.notna() & ~cells.isin(MISSING)]


def _in_ascii(cells: pd.Series) -> pd.Series:
    foreign = cells.notna() & ~cells.str.isascii()
    return cells.mask(foreign, cells[foreign].str.translate(TO_ASCII)) if foreign.any() else cells


def _to_integers(cells: pd.Series) -> pd.Series | None:
    """None unless all are whole numbers. Codes such as 007, which a number would change, stay text."""
    first = cells.head(CELLS_JUDGED).dropna()
    if not first.str.fullmatch("[+-]?[0-9]+").all():
        return None
    try:
        integers = pa.array(cells).cast(pa.int64())
    except pa.ArrowInvalid:
        # Arrow takes neither a plus sign nor more than 64 bits: a telephone number, or a long id.
        is_whole = cells.dropna().str.fullmatch("[+-]?[0-9]+").all()
        return cells if is_whole and cells.str.len().max() > 9 else None
    if (cells.str.startswith("0") & (cells != "0")).any():
        return cells
    numbers: pd.Series = integers.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    return numbers if integers.null_count else numbers.astype("int64")


def _mark_shown(cells: pd.Series) -> str | None:
    """The decimal mark, by a vote of the first values that can be read in only one way."""
    start, size = 0, CELLS_JUDGED
    while start < len(cells):
        part = _in_ascii(cells.iloc[start : start + size])
        votes = {mark: part.str.fullmatch(pattern).sum() for mark, pattern in NUMBER_WITH.items()}
        if votes["."] != votes[","]:
            return "." if votes["."] > votes[","] else ","
        start, size = start + size, 4 * size
    return None


def _refuse_doubtful(cells: pd.Series, marks: str, text: str) -> None:
    written = _in_ascii(cells)
    either_way = written.str.fullmatch(NUMBER_WITH["."]) & written.str.fullmatch(NUMBER_WITH[","])
    doubtful = cells[either_way & written.str.contains(marks)]
    if not doubtful.empty:
        value = doubtful.iloc[0]
        found = re.search(rf"(?<![0-9]){re.escape(value)}(?![0-9])", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        whole, fraction = re.sub("[.,]", "", value), value.replace(",", ".")
        raise InputError("reading.doubtful_number", line=line, value=value, whole=whole, fraction=fraction)


def _to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Numbers if all the cells are. Otherwise text, with the numbers in it respelled plainly."""
    if decimal == "." and (floats := _try_floats(cells)) is not None:
        return floats
    written = _in_ascii(cells)
    is_number = written.str.fullmatch(NUMBER_WITH[decimal])
    plain = written.str.replace(f"[{OTHER_MARK[decimal]} ']", "", regex=True).str.replace(",", ".")
    plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^(.*)-$", r"-\1", regex=True)
    respelled = plain.where(is_number, cells)
    for convert in (_to_integers, _try_floats):
        if (numbers := convert(respelled)) is not None:
            return numbers
    return respelled


def _try_floats(cells: pd.Series) -> pd.Series | None:
    try:
        return to_floats(cells)
    except pa.ArrowInvalid:
        return None
