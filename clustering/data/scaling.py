"""Putting columns on one scale, and telling when they need it."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from clustering.arrays import Floats
from clustering.coordinates import words_of
from clustering.data.roles import coordinate_names
from clustering.errors import InputError

# Each gives the columns' origins and units.
SCALINGS: dict[str, Callable[[Floats], tuple[Floats, Floats]] | None] = {
    "none": None,
    "zscore": lambda points: (points.mean(axis=0), points.std(axis=0)),
    "minmax": lambda points: (points.min(axis=0), np.ptp(points, axis=0)),
}
AUTOMATIC = "automatic"  # stands for `needed_scaling` until the columns are known

# A column with a fifth of another's standard deviation adds 4% as much to a squared distance.
WIDEST_RATIO = 5
ROUNDING = 16 * np.finfo(float).eps
# In a name's words: a unit at its end, or one of a numbered series that has a single scale.
UNIT = re.compile(r".+ (mm|cm|km|kg|mg|usd|eur|gbp)|(pixel|px|pc|dim|umap|tsne|emb|embedding)[ \d]+")


def needed_scaling(points: Floats, names: Sequence[str]) -> str:
    """z-scores if the widest columns would drown others, unless all the columns share a unit."""
    varying = points[:, ~_is_constant(points)]
    if varying.shape[1] < 2 or _named_in_one_unit(names) or _have_one_range(varying):
        return "none"
    spreads = (varying / np.abs(varying).max()).std(axis=0)  # divided first, so that no square overflows
    narrow = np.quantile(spreads, 0.1, method="lower")  # among many columns, a few quiet ones are normal
    return "zscore" if spreads.max() > WIDEST_RATIO * narrow else "none"


def scale(points: Floats, names: Sequence[str], scaling: str) -> tuple[Floats, tuple[Floats, Floats] | None]:
    """The scaled points, and the (origin, unit) that undoes it. A constant column becomes 0."""
    measure = SCALINGS[scaling]
    if not measure or not names:
        return points, None
    is_constant = _is_constant(points)
    with np.errstate(all="ignore"):
        origin, unit = measure(points)
    unit[is_constant] = 1
    is_measured = np.isfinite(origin) & np.isfinite(unit) & (unit > 0)
    if not is_measured.all():
        raise InputError("selection.cannot_scale", name=names[int(is_measured.argmin())])
    scaled = (points - origin) / unit
    scaled[:, is_constant] = 0
    return scaled, (origin, unit)


def _is_constant(points: Floats) -> np.ndarray:
    """For each column, whether it varies only by rounding, which scaling must not blow up."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(-low, high)
    is_constant: np.ndarray = high <= low + ROUNDING * np.where(low < 1e300, size, 0)
    # Where a - b should be 0, rounding leaves a few bits. A true measurement that small has all its digits.
    for column in np.flatnonzero(size <= ROUNDING):
        is_constant[column] |= (np.ldexp(points[:, column], 64) % 1 == 0).all()
    return is_constant


def _named_in_one_unit(names: Sequence[str]) -> bool:
    matches = [UNIT.fullmatch(words_of(name)) for name in names]
    units = {match and match[match.lastindex or 0] for match in matches}
    return len(coordinate_names(names)) == len(names) or (len(units) == 1 and None not in units)


def _have_one_range(points: Floats) -> bool:
    """Whether most columns run between the same limits and none goes beyond, as pixels and ratings do."""
    low, high = points.min(axis=0), points.max(axis=0)
    return bool(np.mean((low == low.min()) & (high == high.max())) > 0.5)
