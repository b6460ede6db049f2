"""Clouds of the data in a call of the library. No row is left out, and no column is read anew."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.names import unique_names


def cloud_of_points(points: ArrayLike) -> Cloud:
    values = as_columns(points).T
    usual = ["x", "y"] if values.shape[1] == 2 else [f"x{number + 1}" for number in range(values.shape[1])]
    return _cloud(values, names_of(points.columns) if isinstance(points, pd.DataFrame) else usual, {})


def cloud_of_table(table: pd.DataFrame, numeric: list[int]) -> Cloud:
    """The columns at the positions `numeric` are the axes, and the others are categories."""
    names = names_of(table.columns)
    others = (at for at in range(len(names)) if at not in numeric)
    categories = {names[at]: as_text(*pd.factorize(table.iloc[:, at])) for at in others}
    points = as_columns(table.iloc[:, numeric]).T if numeric else np.empty((len(table), 0))
    return _cloud(points, [names[at] for at in numeric], categories)


def names_of(values: Iterable[object]) -> list[str]:
    """Values that differ stay different, as 1 and "1" do."""
    return unique_names([str(value) for value in values])


def as_text(codes: Integers, values: Iterable[object]) -> pd.Categorical[str]:
    return pd.Categorical.from_codes(codes, pd.Index(names_of(values)))


def _cloud(points: Floats, axes: list[str], categories: dict[str, pd.Categorical[str]]) -> Cloud:
    rows, dates = np.arange(len(points)), (False,) * len(axes)
    details = pd.DataFrame(categories, index=range(len(points)))
    return Cloud(np.ascontiguousarray(points), tuple(axes), rows, details, tuple(categories), dates=dates)
