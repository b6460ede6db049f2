"""A table of numbers and categories as arrays that kernels take, and back to its own values."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustering import checks
from clustering.algorithms.kmodes.kernels import Prototypes, Rows
from clustering.arrays import Floats
from clustering.errors import InputError

Cells = NDArray[np.object_]  # in the table's own values and order of columns; a missing category is None

NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True)
class Coding:
    """Which columns hold what, by position."""

    numeric: list[int]
    kinds: dict[int, Cells]  # a column's categories in order of appearance, so that a code is an index

    def decode(self, prototypes: Prototypes) -> Cells:
        cells = np.empty((len(prototypes.modes), len(self.numeric) + len(self.kinds)), dtype=object)
        cells[:, self.numeric] = prototypes.means
        for codes, (column, kinds) in zip(prototypes.modes.T, self.kinds.items(), strict=True):
            cells[:, column] = kinds[codes]
        return cells

    def encode_start(self, init: Any, k: int) -> Prototypes:
        table, width = as_table(init, "init"), len(self.numeric) + len(self.kinds)
        if table.shape != (k, width):
            raise InputError("kmodes_errors.init_shape", k=k, columns=width)
        modes = np.empty((k, len(self.kinds)), np.int32)
        for place, (column, kinds) in enumerate(self.kinds.items()):
            codes, wanted = _factorize(table.iloc[:, column], "init")
            known = {kind: code for code, kind in enumerate(kinds)}
            if unknown := [kind for kind in wanted if kind not in known]:
                value = reprlib.repr(unknown[0])
                raise InputError("kmodes_errors.init_category", value=value, column=column + 1)
            modes[:, place] = np.array([known[kind] for kind in wanted])[codes]
        return Prototypes(_numbers(table, self.numeric, "init").T.copy(), modes)


def as_table(table: object, name: str = "table") -> pd.DataFrame:
    """A flat list is one column, and masked cells are gaps. A list's cells keep their own types."""
    if not isinstance(table, pd.DataFrame):
        try:
            cells = np.asarray(table, dtype=None if isinstance(table, np.ndarray) else object)
        except ValueError:
            raise InputError("kmodes_errors.not_a_table", name=name) from None
        if cells.ndim not in (1, 2) or (cells.shape[1:] == () and _has_rows(cells)):
            raise InputError("kmodes_errors.not_a_table", name=name)
        table = pd.DataFrame(table if isinstance(table, np.ma.MaskedArray) else cells)
    if table.empty:
        raise InputError("kmodes_errors.empty", name=name)
    return table


def numeric_positions(table: pd.DataFrame, categorical: Any) -> list[int]:
    """The columns that `categorical` leaves; without it, those that hold nothing but numbers and gaps."""
    columns = range(table.shape[1])
    if categorical is None:
        numeric = [each for each in columns if pd.api.types.infer_dtype(table.iloc[:, each]) in NUMBER_TYPES]
    else:
        is_list = isinstance(categorical, Iterable) and not isinstance(categorical, str)
        named = {_position(table, each) for each in (categorical if is_list else [categorical])}
        numeric = [each for each in columns if each not in named]
    if not numeric:
        raise InputError("kmodes_errors.no_numbers")
    if len(numeric) == len(columns):
        raise InputError("kmodes_errors.no_categories")
    return numeric


def encode(table: pd.DataFrame, numeric: list[int]) -> tuple[Rows, Coding]:
    """Every column but the `numeric` ones is taken as categories."""
    others = sorted(set(range(table.shape[1])) - set(numeric))
    codes, kinds = np.empty((len(others), len(table)), np.int32), {}
    for place, column in enumerate(others):
        codes[place], kinds[column] = _factorize(table.iloc[:, column], "table")
    return Rows(_numbers(table, numeric, "table"), codes), Coding(numeric, kinds)


def _has_rows(cells: NDArray[Any]) -> bool:
    """NumPy turns rows of unequal length into a flat array of them."""
    return cells.dtype == object and any(isinstance(cell, list | tuple | np.ndarray) for cell in cells)


def _position(table: pd.DataFrame, column: Any) -> int:
    names = list(table.columns)
    if pd.api.types.is_hashable(column) and not isinstance(column, bool | np.bool_):  # True is not column 1
        if column in names:
            return names.index(column)
        if isinstance(column, Integral) and 0 <= int(column) < len(names):
            return int(column)
    raise InputError("kmodes_errors.no_such_column", value=reprlib.repr(column))


def _factorize(column: pd.Series, name: str) -> tuple[NDArray[np.intp], Cells]:
    try:
        codes, values = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # a cell that holds a list, say
        raise InputError("kmodes_errors.not_a_table", name=name) from None
    return codes, np.where(pd.isna(values), np.array(None), values.to_numpy(dtype=object))


def _numbers(table: pd.DataFrame, numeric: list[int], name: str) -> Floats:
    numbers = np.empty((len(numeric), len(table)))
    for place, position in enumerate(numeric):
        column = table.iloc[:, position]
        not_numbers = InputError("kmodes_errors.not_numbers", name=name, column=reprlib.repr(column.name))
        if column.dtype.kind in "cmM":  # complex numbers and times cast silently
            raise not_numbers
        try:
            numbers[place] = column.to_numpy(float, na_value=np.nan)
        except TypeError, ValueError, OverflowError:
            raise not_numbers from None
    return checks.as_columns(numbers.T, name) if numeric else numbers
