"""Telling measurements from ids, codes, dates and the class, by each column's name and values."""

import re
from collections.abc import Sequence
from enum import Enum

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from clustering.arrays import Floats
from clustering.coordinates import LATITUDE, LONGITUDE, first_named, words_of
from clustering.data.columns import holds_dates, holds_flags, is_numeric, positions
from clustering.data.numbers import mostly

ROWS_JUDGED = 5000
MOST_KINDS = 30  # a column with more different values is not taken for a category or a class
ROWS_TO_KEEP = 0.9  # no column is given up for its gaps while this share of the rows is complete


class Role(Enum):
    MEASUREMENT = "measurement"
    ID = "id"
    CODE = "code"
    DATE = "date"
    CLASS = "class"
    TEXT = "text"
    GAPS = "gaps"  # a measurement whose gaps would cost too many rows
    EMPTY = "empty"


# All of these are matched against `words_of(name)`.
_THING = (
    "cust|customer|client|user|member|account|acct|order|invoice|product|item|store|shop|employee|emp|student"
    "|patient|person|subject|sample|case|record|row|serial|ticket|card|policy|roll|transaction|session"
)
ID_NAME = re.compile(
    r"(.* )?(id|ids|uid|idx|identifier|key|sku|isbn|ean|upc|ssn)( \d+)?|id .*|.+ (no|nr|nbr)"
    rf"|(.* )?({_THING}) ?(id|key|no|nr|num|number)|{_THING}"
    r"|(s|sl|sr)no|row ?names?|unnamed \d+|.*(编号|序号|学号|工号|单号|账号|卡号|[^a-z]id)"
)
# These also name measurements (price index, Mach number, NO, lipid), so the values must agree.
PERHAPS_ID_NAME = re.compile(r"index|no|nr|obs|(.* )?(num|number)|.*id|.*号")
CODE_NAME = re.compile(
    r"(?!.* of )(.*code|(.* )?(zip|postal|plz|fips|(tele)?phone|tel|cluster)( ?\d+)?)"
    r"|.*(邮编|编码|代码|电话|手机号)"
)
CATEGORY_NAME = re.compile(
    r"(.* )?(sex|gender|region|channel|status|state|country|city|district|race|ethnicity|department|dept"
    r"|brand|colou?r|occupation|site|batch|season|weekday)|month|.*(性别|地区)"
)
CLASS_NAME = re.compile(
    r"(?!.*\b(per|of|in) )(.* )?(class|label|labels|target|species|type|group|category|variety|cultivar"
    r"|kind|diagnosis|outcome|segment|churn)( \d+)?|good|.*(类别|标签|标记|好瓜)"
)
DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp)( .*)?|.*日期")
COUNT_NAME = re.compile(
    r"(n|nb|num|no|number) .+|.*[a-z]{2}[^isu ]s"  # a plural: rooms, but not status
    r"|(.* )?(count|qty|quantity|size|children|rating|score)|.*[数量]"
)
QUANTITY_NAME = re.compile(
    r"(.* )?(age|year|height|weight|mass|length|width|depth|area|volume|distance|mileage|odometer|time"
    r"|duration|temp|temperature|speed|price|cost|value|amount|total|income|salary|wage|pay|revenue"
    r"|balance|budget|loan|spend|spent|gdp|pop|population|profit|usd|eur|km|kg|mpg"
    r"|paid|bid|aid|acid|lipid|fluid)s?( .*)?|.*(年龄|年份|收入|工资|金额|价格|人口|面积)"
)
_POSITION = "(coord|coordinate|pos|position|utm)"
X, Y, Z = (re.compile(f"({_POSITION} ?)?{axis}( ?({_POSITION}|m|km|坐标))?") for axis in "xyz")
EASTING, NORTHING = (re.compile(f"(.* )?{name}s?( m)?") for name in ("easting", "northing"))


def coordinate_names(names: Sequence[str]) -> tuple[str, ...]:
    """Longitude and latitude; or x, y and any z; or easting and northing; or nothing."""
    for patterns in ((LONGITUDE, LATITUDE), (X, Y, Z), (EASTING, NORTHING)):
        found = [first_named(pattern, names) for pattern in patterns]
        if found[0] and found[1]:
            return tuple(filter(None, found))
    return ()


def is_named_as_label(name: str) -> bool:
    """Whether the name alone says that the column labels its rows and does not measure them."""
    patterns = (ID_NAME, PERHAPS_ID_NAME, CODE_NAME, CATEGORY_NAME, CLASS_NAME)
    return any(pattern.fullmatch(words_of(name)) for pattern in patterns)


def judged_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Runs of rows from all along a long table, which may be sorted by its class."""
    if len(table) <= ROWS_JUDGED:
        return table
    starts = np.linspace(0, len(table) - 50, ROWS_JUDGED // 50).astype(int)
    return table.take((starts[:, None] + np.arange(50)).ravel())


def repeats(kinds: int, rows: int) -> bool:
    """Whether a column with this many different values could be a category."""
    return 1 < kinds <= min(MOST_KINDS, 0.6 * rows)


class _Numbers:
    """The facts about a column of numbers that decide its role."""

    def __init__(self, column: pd.Series) -> None:
        cells = positions(column)
        self.words = words_of(column.name)
        self.is_unnamed = not re.search(r"[^\d ]", self.words)
        self.is_filled = np.isfinite(cells)
        self.values: Floats = cells[self.is_filled].clip(-1e100, 1e100)  # so that no difference overflows
        self.kinds = np.unique(self.values)
        self.is_whole = bool((self.kinds % 1 == 0).all() and (np.abs(self.kinds) < 1e20).all())
        self.is_few = self.is_whole and repeats(len(self.kinds), len(self.values))
        self.is_flag = holds_flags(column)

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self.words))

    @property
    def is_run(self) -> bool:
        """Whether its few values are consecutive, as numbered categories are."""
        return self.is_few and self.kinds[-1] - self.kinds[0] == len(self.kinds) - 1


def column_roles(table: pd.DataFrame) -> dict[str, Role]:
    """What each column is. At most one is the class."""
    rows = judged_rows(table)
    roles: dict[str, Role] = {}
    numbers: dict[str, _Numbers] = {}
    for name in table.columns:
        column = rows[name]
        if not is_numeric(column):
            has_cells = table[name].notna().any() and (column.astype("str") != "").any()
            roles[name] = Role.TEXT if has_cells else Role.EMPTY
        elif holds_dates(column):
            roles[name] = Role.DATE
        elif not is_numeric_dtype(column) and mostly(column.astype("str"), r"0[0-9]+|\+?[0-9]{10,}"):
            roles[name] = Role.CODE  # the reader kept 007 as text
        else:
            numbers[name], roles[name] = _Numbers(column), Role.MEASUREMENT

    # Where most columns hold a few whole numbers, as ratings and pixels do, that is no sign of a code.
    few_is_rare = 2 * sum(column.is_few for column in numbers.values()) <= len(numbers)
    for place, (name, each) in enumerate(numbers.items()):
        if len(each.values) == 0:
            roles[name] = Role.EMPTY
        elif role := _role_by_name(each):
            roles[name] = role
        elif _holds_ids(each, list(numbers.values())[1:] if place == 0 else None):
            roles[name] = Role.ID
        elif few_is_rare and _holds_codes(each):
            roles[name] = Role.CODE

    if (classes := _class_column(rows, roles, numbers)) is not None:
        roles[classes] = Role.CLASS
    filled = {name: numbers[name].is_filled for name in numbers if roles[name] is Role.MEASUREMENT}
    return roles | dict.fromkeys(_too_gappy(filled), Role.GAPS)


def _role_by_name(column: _Numbers) -> Role | None:
    """A name counts only if the values fit it: an "ID" of 2.54 is an inner diameter."""
    is_distinct = len(column.kinds) >= 0.9 * len(column.values)
    if column.is_named(DATE_NAME) and column.kinds[0] >= 10_000:  # 20240131, or days or seconds since then
        return Role.DATE
    if column.is_named(CLASS_NAME) and (column.is_few or " " not in column.words):
        return Role.CODE  # the class is picked from these later
    if not column.is_whole or column.is_flag:
        return None
    if column.is_named(ID_NAME):
        return Role.ID
    if column.is_named(CODE_NAME):
        return Role.CODE
    if column.is_named(QUANTITY_NAME):  # "price by region", "amount paid"
        return None
    if column.is_named(CATEGORY_NAME) and (column.is_few or " " not in column.words):
        return Role.CODE
    if column.is_named(PERHAPS_ID_NAME):
        is_bare = " " not in column.words and not column.words.endswith("id")
        return Role.ID if is_distinct or (is_bare and (np.diff(column.values) >= 0).all()) else None
    return None


def _holds_ids(column: _Numbers, later: list[_Numbers] | None) -> bool:
    """`later` has the other columns of numbers if this is the first, where ids usually stand."""
    values, kinds = column.values, column.kinds
    if not column.is_whole or len(values) < 3 or kinds[0] < 0 or len(kinds) < 0.9 * len(values):
        return False
    if column.is_named(QUANTITY_NAME) or column.is_named(COUNT_NAME):
        return False
    steps = np.diff(values)
    if (steps > 0).all() and np.median(steps) == 1:  # row numbers, with holes where rows were deleted
        return later is not None or kinds[0] <= 1
    # Among so many values in so narrow a range, a measurement would repeat some, as birthdays do.
    repeats_expected = len(values) ** 2 / (2 * (kinds[-1] - kinds[0] + 1))
    is_sorted = (steps > 0).all() or (steps < 0).all()
    if len(kinds) == len(values) and repeats_expected > 7 and not is_sorted:
        return True
    # Long numbers of one length, which are not round and are like no other column.
    digits = np.floor(np.log10(np.maximum(values, 1))) + 1
    length = np.median(digits)
    if np.mean(digits == length) < (0.85 if column.is_unnamed else 1) or np.mean(values % 10 == 0) > 0.5:
        return False
    if later is None:
        return bool(length >= 9 and (digits == length).all())
    middle = np.median(values)
    has_a_like = any(
        other.is_whole and len(other.values) and middle / 10 < np.median(other.values) < middle * 10
        for other in later
        if other.is_unnamed == column.is_unnamed and not other.is_named(QUANTITY_NAME)
    )
    return bool(length >= 6 and not has_a_like)


def _holds_codes(column: _Numbers) -> bool:
    """1, 2 and 3 number categories, and so do blocks of rows numbered in turn. Counts start at 0."""
    if not column.is_run or column.is_flag or column.is_named(COUNT_NAME):
        return False
    in_blocks = column.kinds[0] in (0, 1) and (np.diff(column.values) >= 0).all()
    is_short = len(column.kinds) <= 3 and column.kinds[0] > 0 and len(column.values) >= 10
    return bool(is_short or (in_blocks and not column.is_named(QUANTITY_NAME)))


def _class_column(rows: pd.DataFrame, roles: dict[str, Role], numbers: dict[str, _Numbers]) -> str | None:
    """The last column that is named as a class; or else the last column, which by custom holds it."""
    if rows.attrs.get("class") in roles:  # the file declares it
        return str(rows.attrs["class"])
    for name in reversed(roles):
        if CLASS_NAME.fullmatch(words_of(name)) and repeats(rows[name].nunique(), len(rows)):
            return name
    names = [name for name in roles if roles[name] is not Role.EMPTY and rows[name].notna().mean() > 0.5]
    if len(names) < 3 or not repeats(rows[names[-1]].nunique(), len(rows)):
        return None
    last, before = numbers.get(names[-1]), numbers.get(names[-2])
    if last is None:
        return names[-1] if numbers and roles[names[-1]] is Role.TEXT and str(names[-1]).isdigit() else None
    if not last.is_few or last.is_flag or len(numbers) < 3:
        return None
    if last.words == "y":  # the usual name of a class too
        x = first_named(X, numbers)
        return None if x and roles[x] is Role.MEASUREMENT and len(last.kinds) > 2 else names[-1]
    if before and before.is_whole and len(before.kinds) and last.kinds[-1] == before.kinds[-1]:
        return None  # one more of a series
    is_only_yes_or_no = last.kinds.tolist() == [0, 1] and not last.is_named(COUNT_NAME)
    is_plain = roles[names[-1]] is Role.MEASUREMENT
    is_numbered = len(last.kinds) <= 3 or (last.is_run and last.kinds[0] <= 1)
    return names[-1] if (last.is_unnamed and is_numbered) or (is_only_yes_or_no and is_plain) else None


def _too_gappy(filled: dict[str, np.ndarray]) -> list[str]:
    """A row with a gap is left out, so give up the emptiest columns if that leaves more cells to cluster."""
    names = sorted(filled, key=lambda name: -filled[name].sum())
    if len(names) <= 2:
        return []
    complete = np.logical_and.accumulate([filled[name] for name in names]).mean(axis=1)
    cells = np.arange(1, len(names) + 1) * np.minimum(complete, ROWS_TO_KEEP * complete[0])
    return names[2 + cells[1:].argmax() :]
