"""Longitudes go round in a circle, which a plane has to cut somewhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.coordinates import LATITUDE, LONGITUDE, first_named
from clustering.data.columns import positions

NARROWEST_CUT = 2  # degrees. Places that leave no wider gap go all round the Earth, and no cut is better


def longitude_among(table: pd.DataFrame, names: Sequence[str]) -> str | None:
    """The column of longitudes, if `names` has one, and one of latitudes, and both are in degrees."""
    known = [name for name in names if name in table.columns]
    longitude, latitude = first_named(LONGITUDE, known), first_named(LATITUDE, known)
    if longitude is None or latitude is None:
        return None
    for name, limit in ((longitude, 360), (latitude, 90)):
        degrees = positions(table[name])
        if (np.abs(degrees[np.isfinite(degrees)]) > limit).any():
            return None
    return longitude


def with_unbroken_longitudes(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The table, with the longitudes among `names` made `unbroken`."""
    name = longitude_among(table, names)
    if name is None:
        return table
    written = positions(table[name])
    known = np.isfinite(written)
    degrees = written.copy()
    degrees[known] = unbroken(written[known])
    if (degrees == written)[known].all():
        return table
    table = table.copy(deep=False)
    table[name] = degrees
    return table


def unbroken(degrees: Floats) -> Floats:
    """Cut the circle at the widest gap between places, so that 179.9 and -179.9 become 179.9 and 180.1.

    The file's own cut stays if its gap is at least half as wide.
    """
    if len(degrees) == 0 or np.ptp(degrees) <= 180:
        return degrees
    around = np.sort(degrees % 360)
    gaps = np.diff(around, append=around[0] + 360)
    widest = gaps.argmax()
    if gaps[widest] <= max(2 * (360 - np.ptp(degrees)), NARROWEST_CUT):
        return degrees
    turns = np.floor((degrees - (around[widest] + gaps[widest] / 2)) / 360)
    turns -= turns.max()
    if (degrees - 360 * turns).max() > 360:
        turns += 1
    moved: Floats = degrees - 360 * turns
    return moved


def in_range_of(written: Floats, degrees: Floats) -> Floats:
    """The same meridians as the file would write them: from -180 to 180, or from 0 to 360."""
    low, high = written.min(), written.max()
    west = 0 if high > 180 else -180
    return np.where((low <= degrees) & (degrees <= high), degrees, (degrees - west) % 360 + west)
