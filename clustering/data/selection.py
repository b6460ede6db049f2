"""Which columns of a table play which part, and the cloud that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from clustering.coordinates import LonLat
from clustering.data.cloud import Cloud
from clustering.data.columns import (
    check_columns,
    check_enough_numbers,
    choose_points,
    holds_dates,
    holds_flags,
    numeric_columns,
)
from clustering.data.longitudes import longitude_among, with_unbroken_longitudes
from clustering.data.roles import (
    Role,
    column_roles,
    coordinate_names,
    is_named_as_label,
    judged_rows,
    repeats,
)
from clustering.data.scaling import AUTOMATIC, SCALINGS, needed_scaling, scale
from clustering.errors import InputError

MOST_CODES = 8  # whole numbers with this few values can serve as categories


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
    scaling: str = "none"  # a key of `SCALINGS`, or `AUTOMATIC`


def first_selection(table: pd.DataFrame, taken: Sequence[str] = ()) -> Selection:
    """A part for each column, from its name and its values. Those that are `taken` are not for numbers."""
    roles, rows = column_roles(table), judged_rows(table)
    numeric = numeric_columns(table)
    classes = next((name for name, role in roles.items() if role is Role.CLASS), None)
    free = {name: roles[name] for name in numeric if name not in taken}
    numbers = _first_numbers(free) if len(numeric) >= 2 else ()

    kinds = {name: rows[name].nunique() for name in table.columns}
    repeating = [name for name in kinds if repeats(kinds[name], len(rows)) and name != classes]
    words = [name for name in repeating if roles[name] is Role.TEXT or holds_flags(rows[name])]
    few = [name for name in repeating if kinds[name] <= MOST_CODES and name not in words]
    codes = [name for name in few if is_numeric_dtype(rows[name]) and (rows[name].dropna() % 1 == 0).all()]
    if len(words) >= len(codes):  # beside columns of words, a few small numbers are more likely counts
        codes = []
    categories = [name for name in repeating if name in (*words, *codes) or roles[name] is Role.CODE]
    names = next((name for name in kinds if roles[name] is Role.TEXT and kinds[name] > 0.6 * len(rows)), None)
    return Selection(numbers, tuple(categories), classes, names, AUTOMATIC)


def _first_numbers(roles: dict[str, Role]) -> tuple[str, ...]:
    """The coordinates if there are any, or else every measurement."""
    measurements = [name for name, role in roles.items() if role is Role.MEASUREMENT]
    gappy = [name for name, role in roles.items() if role is Role.GAPS]
    if coordinates := coordinate_names(measurements + gappy):
        return coordinates
    if len(measurements) >= 2:
        return tuple(measurements)
    # A plot is better for a second axis: a date, or numbers that only looked like ids or codes.
    spare = [name for name, role in roles.items() if role is Role.DATE or _is_doubtful(name, role)]
    chosen = [*measurements, *spare][:2] or list(roles)[:2]
    return coordinate_names(chosen) or tuple(name for name in roles if name in chosen)


def _is_doubtful(name: str, role: Role) -> bool:
    return role in (Role.ID, Role.CODE) and not is_named_as_label(name)


def choose(
    table: pd.DataFrame,
    numbers: Sequence[str] = (),
    *,
    categories: Sequence[str] = (),
    classes: str | None = None,
    labelled_only: bool = False,
    scaling: str | None = None,
) -> Cloud:
    """A table's columns, ready to cluster, as the app prepares them.

    With no columns named, these are its measurements, scaled if they need it. Columns that are named keep
    their units. `scaling` overrides either.

    The result has `points`, their `axes`, `classes`, `table` (numbers and categories), and the `rows` kept.
    """
    if scaling is not None and scaling not in SCALINGS:
        raise InputError("checks.one_of", name="scaling", options=", ".join(SCALINGS), value=repr(scaling))
    table = _as_table(table)
    selection = Selection(tuple(numbers), tuple(categories), classes, scaling=scaling or "none")
    if not selection.numbers and not selection.categories:
        first = first_selection(table, taken=() if classes is None else [classes])
        classes = first.classes if classes is None else classes
        selection = Selection(first.numbers, classes=classes, scaling=scaling or AUTOMATIC)
    needs = Needs.NUMBERS if selection.numbers or not selection.categories else Needs.CATEGORIES
    table = with_unbroken_longitudes(table, selection.numbers)
    cloud = make_cloud(table, selection, needs | Needs.CLASSES if labelled_only else needs)
    return replace(cloud, points=cloud.points.view(LonLat)) if cloud.latitude == 1 else cloud


def _as_table(table: object) -> pd.DataFrame:
    """An array will do too, and a masked one's masked cells become gaps."""
    try:
        given = pd.DataFrame(table)  # type: ignore[call-overload]
    except TypeError, ValueError:
        raise InputError("checks.not_a_table", name="table") from None
    if given.columns.has_duplicates:
        raise InputError("selection.same_name", name=given.columns[given.columns.duplicated()][0])
    return given  # type: ignore[no-any-return]


def make_cloud(table: pd.DataFrame, selection: Selection, needs: Needs, numbered: bool = False) -> Cloud:
    """Leaves out the rows with a gap in a needed number or class. A gap in a category is a category."""
    named = (*selection.numbers, *selection.categories, selection.classes, selection.names)
    check_columns(table, filter(None, named))
    axes, categories = _axes_and_categories(selection, needs)
    if Needs.NUMBERS in needs:
        if not axes:
            check_enough_numbers(table)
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

    longitude = longitude_among(table, axes)
    method = needed_scaling(points, axes) if selection.scaling == AUTOMATIC else selection.scaling
    points, scaling = scale(points, axes, method)
    latitude = 1 - axes.index(longitude) if longitude and len(axes) == 2 and not scaling else None
    dates = tuple(holds_dates(table[name]) for name in axes)
    parts = (categories, selection.classes, selection.names)
    return Cloud(points, axes, rows, details, *parts, scaling, latitude, dates, numbered=numbered)


def _axes_and_categories(selection: Selection, needs: Needs) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A column that is chosen as both is a number, unless that leaves no category where one is needed."""
    axes = selection.numbers if Needs.NUMBERS in needs else ()
    categories = tuple(dict.fromkeys(selection.categories))
    if Needs.CATEGORIES in needs and set(categories) < set(axes):
        return tuple(name for name in axes if name not in categories), categories
    return axes, tuple(name for name in categories if name not in axes)


def _as_text(column: pd.Series) -> pd.Series:
    """Categories of text, where 3.0 is "3" and a gap stays a gap."""
    codes, values = pd.factorize(column, sort=column.dtype.kind in "iuf")
    texts = [
        str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip() for value in values
    ]
    merged, kinds = pd.factorize(pd.Series([text or None for text in texts], dtype="str"))
    return pd.Series(pd.Categorical.from_codes(np.append(merged, -1)[codes], kinds), index=column.index)
