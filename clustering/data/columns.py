"""From a table to points: which columns can be axes, and which rows are usable."""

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

FLAG = "(?i:true|false)"
SUMMARY = re.compile(r"((grand )?totals?|sum|average|mean|合计|总计|总和|平均值?)[:：]?", re.IGNORECASE)


@dataclass(frozen=True)
class Points:
    values: NDArray[np.float64]  # one row per point, all finite
    rows: NDArray[np.intp]  # where each point is in the table, from 0
    left_out: NDArray[np.intp]  # where the other rows are


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can be an axis: mostly numbers, dates, or True and False."""
    return [name for name in table.columns if is_numeric(table[name])]


def check_enough_numbers(table: pd.DataFrame) -> None:
    """Fewer than two columns of numbers mostly means a wrong separator or decimal mark, so show a cell."""
    names = numeric_columns(table)
    if len(names) >= 2:
        return
    if table.shape[1] == 1:
        raise InputError("reading.one_column")
    other = next((name for name in table.columns if name not in names), "")
    example = next((str(cell)[:40] for cell in table.get(other, ()) if pd.notna(cell) and cell != ""), "")
    raise InputError("reading.too_few_numeric", count=len(names), name=other, value=example)


def choose_points(table: pd.DataFrame, names: Sequence[str]) -> Points:
    """The chosen columns as points. Dates count days since 1970.

    A row is left out for a gap, an infinity or text in a chosen column, or if it is a closing row of totals.
    """
    if len(names) == 0:
        raise InputError("reading.no_columns")
    check_columns(table, names)
    values = np.column_stack([positions(table[name]) for name in names])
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


def is_numeric(column: pd.Series) -> bool:
    if is_numeric_dtype(column) or is_datetime64_any_dtype(column):
        return bool(column.notna().any())
    if isinstance(column.dtype, pd.CategoricalDtype):  # declared so, as ARFF's {1,2,3} is
        return False
    return mostly(column.astype("str"), f"{AMOUNT}|{DATE}|{FLAG}")


def holds_flags(column: pd.Series) -> bool:
    return is_bool_dtype(column) or (not is_numeric_dtype(column) and mostly(column.astype("str"), FLAG))


def holds_dates(column: pd.Series) -> bool:
    return is_datetime64_any_dtype(column) or (
        not is_numeric_dtype(column) and mostly(column.astype("str"), DATE)
    )


def positions(column: pd.Series) -> NDArray[np.float64]:
    """A column as floats, with NaN for whatever is not a number or a date. True is 1 and False is 0."""
    if is_datetime64_any_dtype(column):
        column = days_since_1970(column)
    elif not is_numeric_dtype(column):
        cells = column.astype("str").str.strip().reset_index(drop=True)
        if holds_dates(cells):
            column = days_since_1970(parse_dates(cells))
        elif holds_flags(cells):
            column = cells.str.lower().map({"true": 1.0, "false": 0.0})
        else:
            plain = cells.str.replace(CURRENCY, "", regex=True).str.replace("%$", "e-2", regex=True)
            column = plain.where(plain.str.fullmatch(PLAIN_NUMBER)).astype("float64[pyarrow]")
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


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
