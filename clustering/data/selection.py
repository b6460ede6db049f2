"""Which columns of a table play which part, and the cloud that they make."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from clustering.data.cloud import Cloud
from clustering.data.columns import (
    AXIS_PAIRS,
    ROWS_JUDGED,
    check_columns,
    choose_points,
    first_choice,
    holds_dates,
    numeric_columns,
    words_of,
)
from clustering.errors import InputError
from clustering.geometry.compiled import Floats

CLASS_NAME = re.compile(
    r"(.* )?(class|label|labels|target|species|type|group|category)|good|.*(类别|标签|标记|好瓜)"
)
MOST_KINDS = 30  # a column with more different values is not offered as a category or class at first
MOST_CODES = 8  # whole numbers with this few values are taken as codes for categories

# Each gives a column's origin and unit.
SCALINGS: dict[str, Callable[[Floats], tuple[Floats, Floats]] | None] = {
    "none": None,
    "zscore": lambda points: (points.mean(axis=0), points.std(axis=0)),
    "minmax": lambda points: (points.min(axis=0), np.ptp(points, axis=0)),
}


class Needs(Flag):
    """The kinds of column that an algorithm cannot do without."""

    NUMBERS = auto()
    CATEGORIES = auto()
    CLASSES = auto()


@dataclass(frozen=True)
class Selection:
    numbers: tuple[str, ...]  # x, y and any more
    categories: tuple[str, ...] = ()
    classes: str | None = None
    names: str | None = None
    scaling: str = "none"


def first_selection(table: pd.DataFrame) -> Selection:
    """A sensible part for each column, from its name and its values."""
    head = table.head(ROWS_JUDGED)
    numeric = numeric_columns(table)
    kinds = {name: head[name].nunique() for name in table.columns}
    repeating = [name for name in kinds if 1 < kinds[name] <= min(MOST_KINDS, 0.6 * len(head))]
    classes = next((name for name in reversed(repeating) if CLASS_NAME.fullmatch(words_of(name))), None)
    numbers = first_choice(table) if len(numeric) >= 2 else ()
    # Without a header to say so, a last column of a few repeated values is by custom the class.
    last = table.columns[-1]
    if last == str(table.shape[1]) and last in repeating and last not in numbers and numbers:
        classes = classes or last
    words = [name for name in repeating if name not in numeric and name != classes]
    few = [name for name in repeating if kinds[name] <= MOST_CODES and name != classes]
    codes = [name for name in few if is_numeric_dtype(head[name]) and (head[name].dropna() % 1 == 0).all()]
    names = next((name for name in kinds if name not in numeric and kinds[name] > 0.6 * len(head)), None)
    categories = words if len(words) >= len(codes) else [name for name in kinds if name in (*words, *codes)]
    return Selection(numbers, tuple(categories), classes, names)


def choose(
    table: pd.DataFrame,
    numbers: Sequence[str] = (),
    *,
    categories: Sequence[str] = (),
    classes: str | None = None,
    labelled_only: bool = False,
    scaling: str = "none",
) -> Cloud:
    """Some of a table's columns, ready to cluster, as the app prepares them.

    The result has `points`, `classes`, `table` (numbers and categories), and the `rows` that were kept.
    """
    if scaling not in SCALINGS:
        raise InputError("checks.one_of", name="scaling", options=", ".join(SCALINGS), value=repr(scaling))
    needs = Needs.NUMBERS if numbers or not categories else Needs.CATEGORIES
    selection = Selection(tuple(numbers), tuple(categories), classes, scaling=scaling)
    return make_cloud(table, selection, needs | Needs.CLASSES if labelled_only else needs)


def make_cloud(table: pd.DataFrame, selection: Selection, needs: Needs, numbered: bool = False) -> Cloud:
    """Leaves out the rows with a gap in a needed number or class. A gap in a category is a category."""
    named = (*selection.numbers, *selection.categories, selection.classes, selection.names)
    check_columns(table, filter(None, named))
    axes = selection.numbers if Needs.NUMBERS in needs else ()
    categories = tuple(name for name in dict.fromkeys(selection.categories) if name not in axes)
    if Needs.NUMBERS in needs:
        axes = axes or first_choice(table)  # which says why, if there is no choice
        chosen = choose_points(table, axes)
        points, rows = chosen.values, chosen.rows
    else:
        points, rows = np.empty((len(table), 0)), np.arange(len(table))
    if Needs.CATEGORIES in needs and not categories:
        raise InputError("selection.no_categories")

    described = dict.fromkeys(filter(None, (*categories, selection.classes, selection.names)))
    details = pd.DataFrame(
        {name: _as_text(table[name].iloc[rows]) for name in described}, index=table.index[rows]
    )
    if Needs.CLASSES in needs:
        known = details[selection.classes].notna().to_numpy() if selection.classes else np.zeros(0, bool)
        if not known.any():
            raise InputError("selection.no_classes")
        points, rows, details = points[known], rows[known], details[known]

    scaling = _origin_and_unit(points, axes, selection.scaling)
    if scaling:
        points = (points - scaling[0]) / scaling[1]
    latitude = None if scaling else _latitude_axis(axes, points)
    dates = tuple(holds_dates(table[name]) for name in axes)
    parts = (categories, selection.classes, selection.names)
    return Cloud(points, axes, rows, details, *parts, scaling, latitude, dates, numbered=numbered)


def _origin_and_unit(points: Floats, axes: tuple[str, ...], scaling: str) -> tuple[Floats, Floats] | None:
    measure = SCALINGS[scaling]
    if not measure or not axes:
        return None
    with np.errstate(all="ignore"):
        origin, unit = measure(points)
        unit = np.where(np.ptp(points, axis=0) > 0, unit, 1.0)
    is_measured = np.isfinite(origin) & np.isfinite(unit) & (unit > 0)
    if not is_measured.all():
        raise InputError("selection.cannot_scale", name=axes[is_measured.argmin()])
    return origin, unit


def _as_text(column: pd.Series) -> pd.Series:
    """Categories of text, where 3.0 is "3" and a gap stays a gap."""
    codes, values = pd.factorize(column, sort=column.dtype.kind in "iuf")
    texts = [
        str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip() for value in values
    ]
    merged, kinds = pd.factorize(pd.Series([text or None for text in texts], dtype="str"))
    return pd.Series(pd.Categorical.from_codes(np.append(merged, -1)[codes], kinds), index=column.index)


def _latitude_axis(axes: tuple[str, ...], points: Floats) -> int | None:
    longitude, latitude = (
        [bool(re.fullmatch(pattern, words_of(axis))) for axis in axes] for pattern in AXIS_PAIRS[0]
    )
    if len(axes) != 2 or not any(longitude) or not any(latitude):
        return None
    axis = latitude.index(True)
    return axis if np.abs(points[:, axis]).max() <= 90 and np.abs(points[:, 1 - axis]).max() <= 360 else None
