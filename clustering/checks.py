"""Checks of what callers pass in. Each returns the value in the one form that the kernels take."""

import math
import reprlib
from collections.abc import Collection
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.errors import InputError

# Between these, even the fourth power of a distance fits in a float64.
LARGEST_VALUE = 1e60
SMALLEST_SCALE = 1e-60


def as_columns(points: ArrayLike, name: str = "points") -> Floats:
    """A private copy of the points, with one contiguous array per coordinate: shape (columns, points).

    A flat list is one column, and a masked array's masked cells are gaps.
    """
    rows = _table_as_rows(points, name) if hasattr(points, "iloc") and np.ndim(points) == 2 else points
    try:
        rows = np.asarray(rows)
        if rows.dtype.kind in "cmM" or rows.ndim not in (1, 2):  # complex numbers and times cast silently
            raise InputError("checks.not_a_table", name=name)
        columns = np.array(rows.T, dtype=np.float64, order="C", ndmin=2)
    except TypeError, ValueError, OverflowError:
        raise InputError("checks.not_a_table", name=name) from None
    if columns.size == 0:
        raise InputError("checks.no_points")
    if isinstance(points, np.ma.MaskedArray):
        columns[np.atleast_2d(np.ma.getmaskarray(points).T)] = np.nan

    magnitude = np.maximum(columns.max(), -columns.min())
    if not np.isfinite(magnitude):
        raise InputError("checks.not_finite", name=name, row=np.isfinite(columns).all(axis=0).argmin() + 1)
    if magnitude > LARGEST_VALUE:
        raise InputError("checks.too_large", name=name, limit=LARGEST_VALUE)
    if 0 < magnitude < SMALLEST_SCALE:
        raise InputError("checks.too_small", name=name, limit=SMALLEST_SCALE)
    return columns


def _table_as_rows(table: Any, name: str) -> Floats:
    """A DataFrame's cells as floats. A column that is not numbers is refused by its name."""
    columns = np.empty(table.shape[::-1])
    for place, (title, column) in enumerate(table.items()):
        not_numbers = InputError("checks.not_numbers", name=name, column=str(title)[:60])
        if column.dtype.kind in "cmM":  # complex numbers and times cast silently
            raise not_numbers
        try:
            columns[place] = column.to_numpy(float, na_value=np.nan)
        except TypeError, ValueError, OverflowError:
            raise not_numbers from None
    return columns.T


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError("checks.whole_number", name=name, least=least, value=reprlib.repr(value))
    return int(value)


def positive(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError("checks.positive", name=name, value=reprlib.repr(value))
    return float(value)


def not_negative(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError("checks.not_negative", name=name, value=reprlib.repr(value))
    return float(value)


def one_of(name: str, value: str, options: Collection[str]) -> str:
    if value not in options:
        raise InputError("checks.one_of", name=name, options=", ".join(options), value=reprlib.repr(value))
    return value


def random_source(seed: object) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed, least=0))


def listed_rows(value: Any, count: int) -> Integers | None:
    """The value as row numbers below `count`, or None if it is not a flat list of those."""
    with suppress(ValueError):  # a ragged list
        rows = np.asarray(value)
        if rows.shape == (0,):
            return np.empty(0, np.intp)
        if rows.ndim == 1 and rows.dtype.kind in "iu" and 0 <= rows.min() <= rows.max() < count:
            return rows.astype(np.intp)
    return None


def is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True
