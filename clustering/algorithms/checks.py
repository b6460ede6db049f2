"""Checks of what callers pass in. Each returns the value in the one form that the kernels take."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from clustering.errors import InputError
from clustering.geometry.compiled import Floats

# Between these, even the fourth power of a distance fits in a float64.
LARGEST_VALUE = 1e60
SMALLEST_SCALE = 1e-60


def as_columns(points: ArrayLike, name: str = "points") -> Floats:
    """A private copy of the points, with one contiguous array per coordinate: shape (columns, points).

    A flat list is one column.
    """
    try:
        rows = np.asarray(points)
        if rows.dtype.kind in "cmM" or rows.ndim not in (1, 2):  # complex numbers and times cast silently
            raise InputError("checks.not_a_table", name=name)
        columns = np.array(rows.T, dtype=np.float64, order="C", ndmin=2)
    except (TypeError, ValueError, OverflowError):
        raise InputError("checks.not_a_table", name=name) from None
    if columns.size == 0:
        raise InputError("checks.no_points")

    magnitude = np.maximum(columns.max(), -columns.min())
    if not np.isfinite(magnitude):
        raise InputError("checks.not_finite", name=name, row=np.isfinite(columns).all(axis=0).argmin() + 1)
    if magnitude > LARGEST_VALUE:
        raise InputError("checks.too_large", name=name, limit=LARGEST_VALUE)
    if 0 < magnitude < SMALLEST_SCALE:
        raise InputError("checks.too_small", name=name, limit=SMALLEST_SCALE)
    return columns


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
