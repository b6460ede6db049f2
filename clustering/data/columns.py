"""From a table to points: which columns can be axes, which to start with, and which rows are usable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from clustering.data.dates import days_since_1970, parse_dates
from clustering.data.numbers import mostly
from clustering.data.spelling import AMOUNT, CURRENCY, DATE, PLAIN_NUMBER
from clustering.errors import InputError

ROWS_JUDGED = 5000

# These are matched against a name's words in lower case, so "CustomerID" is "customer id".
ID_OR_CLASS = re.compile(
    r"(.* )?(id|index|idx|class|label|labels|cluster|target|group|category|species|zip|code|phone)( \d+)?"
    r"|no|nr|number|obs|row|rownames|unnamed \d+|.*(编号|序号|学号|类别|标签|标记|好瓜)"
)
AXIS_PAIRS = (
    (r"(.* )?(longitude|long|lon|lng)( deg.*)?|.*经度", r"(.* )?(latitude|lat)( deg.*)?|.*纬度"),
    ("x", "y"),
)
SUMMARY = re.compile(r"((grand )?totals?|sum|average|mean|合计|总计|总和|平均值?)[:：]?", re.IGNORECASE)


@dataclass(frozen=True)
class Points:
    values: NDArray[np.float64]  # one row per point, all finite
    rows: NDArray[np.intp]  # where each point is in the table, from 0
    left_out: NDArray[np.intp]  # where the other rows are


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can be an axis: mostly numbers, or dates."""
    return [name for name in table.columns if _is_axis(table[name])]


def first_choice(table: pd.DataFrame) -> tuple[str, str]:
    """The x and y to start with: named coordinates, or else the first two measurements."""
    names = numeric_columns(table)
    if len(names) < 2:
        if table.shape[1] == 1:
            raise InputError("reading.one_column")
        other = next((name for name in table.columns if name not in names), "")
        example = next((str(cell)[:40] for cell in table.get(other, ()) if pd.notna(cell) and cell != ""), "")
        raise InputError("reading.too_few_numeric", count=len(names), name=other, value=example)
    sample = table.head(ROWS_JUDGED)
    flaws = {name: _flaws(sample[name], is_first=name == table.columns[0]) for name in names}
    for patterns in AXIS_PAIRS:
        xs, ys = ([name for name in names if re.fullmatch(pattern, words_of(name))] for pattern in patterns)
        # "y" is also what a class is called, and "X" is R's name for the row number.
        if xs and ys and (patterns != ("x", "y") or not any(flaws[xs[0]] + flaws[ys[0]])):
            return xs[0], ys[0]
    x, y = sorted(sorted(names, key=flaws.__getitem__)[:2], key=names.index)
    return x, y


def choose_points(table: pd.DataFrame, names: Sequence[str]) -> Points:
    """The chosen columns as points. Dates count days since 1970.

    A row is left out for a gap, an infinity or text in a chosen column, or if it is a closing row of totals.
    """
    if len(names) == 0:
        raise InputError("reading.no_columns")
    check_columns(table, names)
    values = np.column_stack([_positions(table[name]) for name in names])
    usable = np.logical_and.reduce(np.isfinite(values), axis=1)
    usable[len(table) - _summary_rows(table) :] = False
    if not usable.any():
        raise InputError("reading.no_points", names=", ".join(map(str, names)))
    return Points(values if usable.all() else values[usable], np.flatnonzero(usable), np.flatnonzero(~usable))


def check_columns(table: pd.DataFrame, names: Iterable[str]) -> None:
    for name in names:
        if name not in table.columns:
            options = ", ".join(map(str, table.columns[:20]))
            raise InputError("reading.no_such_column", name=name, options=options)


def _is_axis(column: pd.Series) -> bool:
    if is_numeric_dtype(column) or is_datetime64_any_dtype(column):
        return not is_bool_dtype(column) and bool(column.notna().any())
    return mostly(column.astype("str"), f"{AMOUNT}|{DATE}")


def holds_dates(column: pd.Series) -> bool:
    return is_datetime64_any_dtype(column) or (
        not is_numeric_dtype(column) and mostly(column.astype("str"), DATE)
    )


def _positions(column: pd.Series) -> NDArray[np.float64]:
    """A column as floats, with NaN for whatever is not a number or a date."""
    if is_datetime64_any_dtype(column):
        column = days_since_1970(column)
    elif not is_numeric_dtype(column):
        cells = column.astype("str").str.strip().reset_index(drop=True)
        if holds_dates(cells):
            column = days_since_1970(parse_dates(cells))
        else:
            plain = cells.str.replace(CURRENCY, "", regex=True).str.replace("%$", "e-2", regex=True)
            column = plain.where(plain.str.fullmatch(PLAIN_NUMBER)).astype("float64[pyarrow]")
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def words_of(name: object) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)))).lower()


def _flaws(column: pd.Series, is_first: bool) -> tuple[bool, bool, bool]:
    """Why a column makes a poor axis, worst first: it names rows or classes, is half empty, or is coarse."""
    is_named = ID_OR_CLASS.fullmatch(words_of(column.name)) is not None
    if holds_dates(column):
        return is_named, False, True
    positions = _positions(column)
    values = positions[np.isfinite(positions)]
    is_whole = bool((values == values.round()).all())
    steps = np.diff(values.clip(-1e300, 1e300))  # between the largest floats, a step would overflow
    # In the first column, row numbers may have holes where rows were deleted.
    rises_by_one = len(steps) > 1 and bool(
        (steps > 0).all() and np.quantile(steps, 0.5 if is_first else 1) == 1
    )
    is_code = not is_numeric_dtype(column) and mostly(column.astype("str"), r"0[0-9]+|\+?[0-9]{10,}")
    kinds = len(np.unique(values))
    is_coarse = kinds == 1 or (is_whole and kinds <= min(10, len(values) // 3))
    return is_named or (is_whole and rises_by_one) or is_code, 2 * len(values) < len(column), is_coarse


def _summary_rows(table: pd.DataFrame) -> int:
    """How many rows at the end are labelled "Total" or the like, and would be false outliers."""
    count = 0
    for row in table.iloc[:-4:-1].itertuples(index=False):
        at, label = next(
            ((at, cell) for at, cell in enumerate(row) if pd.notna(cell) and cell != ""), (0, "")
        )
        if not SUMMARY.fullmatch(str(label)) or (table.iloc[:, at] == label).sum() > 1:
            break
        count += 1
    return count
