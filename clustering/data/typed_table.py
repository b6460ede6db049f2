"""A grid of cells becomes a DataFrame, with named columns and numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from clustering.data.grid import TEXT, Grid
from clustering.data.names import unique_names
from clustering.data.numbers import convert_numbers
from clustering.errors import InputError

UNKNOWN_CATEGORY = pa.array(["", "?"], TEXT)


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. A setting that does not apply to the file's format is None."""

    table: pd.DataFrame
    spelling: dict[str, pa.ChunkedArray]  # for `cells`
    decimal: str | None
    header: bool
    skipped: int = 0  # how many titles, notes, comments and further header rows were left out
    separator: str | None = None
    skip: int | None = None
    header_rows: int | None = None
    comments: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The columns as the file spells them, but for numbers with decimal commas and in binary formats."""
        return _as_table(self.spelling, len(self.table))


def read_grid(grid: Grid, decimal: str | None, usual: str, data: bytes) -> Reading:
    """`usual` is the decimal mark that doubtful numbers take, and `data` the text that messages quote."""
    names = _column_names(grid)
    columns = {name: grid.columns[at] for at, name in names.items()}
    cells = {name: column for name, column in columns.items() if column.type == TEXT}
    declared = {name: _as_categories(cells[name]) for at, name in names.items() if at in grid.categories}
    undeclared = {name: column for name, column in cells.items() if name not in declared}
    converted, with_fractions, decimal = convert_numbers(undeclared, decimal, usual, data)
    if decimal == ",":  # a download is comma-separated, so these numbers are spelt anew
        cells = {name: each for name, each in cells.items() if name not in with_fractions}
    table = _as_table(columns | converted | declared, len(grid.columns[0]))
    if grid.classes in names:
        table.attrs["class"] = names[grid.classes]
    return Reading(table, cells, decimal, grid.names is not None)


def _column_names(grid: Grid) -> dict[int, str]:
    """By position. A separator at the edge of each line makes a column with neither a name nor values."""
    given = [" ".join(name.split()) for name in grid.names or [""] * len(grid.columns)]

    def is_used(at: int) -> bool:
        column = grid.columns[at]
        return bool(given[at]) or column.type != TEXT or compute.any(compute.not_equal(column, "")).as_py()

    places = range(len(given))
    first, last = (next(filter(is_used, order), None) for order in (places, reversed(places)))
    if first is None or last is None or not len(grid.columns[0]):
        raise InputError("reading.no_rows")
    given = given[first : last + 1]
    positions = unique_names([str(place) for place in range(1, len(given) + 1)], taken=given)
    names = unique_names([name or position for name, position in zip(given, positions, strict=True)])
    return dict(enumerate(names, first))


def _as_categories(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return compute.if_else(compute.is_in(cells, UNKNOWN_CATEGORY), None, cells).dictionary_encode()


def _as_table(columns: dict[str, pa.ChunkedArray], rows: int) -> pd.DataFrame:
    """Column by column, which copies less than Arrow's own conversion and lets any type have gaps."""
    text = pd.StringDtype(na_value=np.nan)

    def as_array(column: pa.ChunkedArray) -> Any:
        if column.type == TEXT:
            return pd.arrays.ArrowStringArray(column, dtype=text)  # type: ignore[call-arg]
        if pa.types.is_dictionary(column.type):
            return column.to_pandas().array
        if pa.types.is_integer(column.type) and column.null_count:
            return pd.arrays.IntegerArray(np.array(column.fill_null(0)), np.array(column.is_null()))
        if pa.types.is_boolean(column.type) and column.null_count:
            return pd.arrays.BooleanArray(np.array(column.fill_null(False)), np.array(column.is_null()))
        return np.require(column.to_numpy(), requirements="W")

    return pd.DataFrame({name: as_array(each) for name, each in columns.items()}, range(rows), copy=False)
