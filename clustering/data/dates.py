"""Dates as positions on an axis."""

import re

import numpy as np
import pandas as pd

from clustering.data.spelling import DATE
from clustering.errors import InputError

EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{2}|[0-9]{4})(?:[ T].*)?")


def days_since_1970(dates: pd.Series) -> pd.Series:
    """Times without a zone count as UTC, so that the result does not depend on the computer."""
    days: pd.Series = (pd.to_datetime(dates, utc=True) - EPOCH) / np.timedelta64(1, "D")
    return days


def parse_dates(cells: pd.Series) -> pd.Series:
    """Text as times, and NaT where it is not a date."""
    written = (
        cells.where(cells.str.fullmatch(DATE)).str.replace("[年月]", "-", regex=True).str.replace("日", "")
    )
    dates = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
    others = written[dates.isna()].dropna()
    if others.empty:
        return dates
    year_first = others.str.match("[0-9]{4}")
    # Each spelling is parsed on its own, and pandas would apply "day first" even to 2024/1/2.
    parts = [
        pd.to_datetime(part, format="mixed", dayfirst=day_first, errors="coerce", utc=True).dt.as_unit("us")
        for part, day_first in ((others[year_first], False), (others[~year_first], _is_day_first(others)))
    ]
    return dates.dt.as_unit("us").fillna(pd.concat(parts))


def _is_day_first(cells: pd.Series) -> bool:
    """Whether 01/02/2024 is in February. A number above 12 tells, and dots are only used day first."""
    dates = [match for cell in cells.unique() if (match := YEAR_LAST.fullmatch(cell))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    if day_first == month_first:
        for date in dates:
            if int(date[1]) != int(date[3]) and max(int(date[1]), int(date[3])) <= 12:
                row = cells.index[cells == date[0]][0] + 1
                raise InputError("reading.doubtful_date", name=cells.name, row=row, value=date[0])
    return day_first
