"""Which columns are coordinates, going by their names."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

# Matched against `words_of(name)`.
LONGITUDE = re.compile(r"(.* )?(longitude|long|lon|lng)( (deg.*|dd|e|east|wgs ?84))?|.*(经度|經度)")
LATITUDE = re.compile(r"(.* )?(latitude|lat)( (deg.*|dd|n|north|wgs ?84))?|.*(纬度|緯度)")


def words_of(name: object) -> str:
    """A column's name as words in lower case: "CustomerID" and "customer_id" are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()


def first_named[Name](pattern: re.Pattern[str], names: Iterable[Name]) -> Name | None:
    return next((name for name in names if pattern.fullmatch(words_of(name))), None)


class LonLat(np.ndarray):
    """Rows of longitude and latitude, in that order. A plain array has no names to tell a metric so.

    Copies and selections of rows keep this type. Other indexing and arithmetic give plain arrays.
    """

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        columns = key[-1] if isinstance(key, tuple) and len(key) > 1 else slice(None)
        has_whole_rows = isinstance(columns, slice) and columns == slice(None) and np.ndim(part) == 2
        return np.asarray(part) if isinstance(part, LonLat) and not has_whole_rows else part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def latitude_column(points: Any) -> int:
    """Which of two columns is the latitude. With no name to tell, it is the first."""
    if isinstance(points, LonLat):
        return 1
    names = list(getattr(points, "columns", ()))
    return int(bool(first_named(LATITUDE, names[1:]) or first_named(LONGITUDE, names[:1])))
