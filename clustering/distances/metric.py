"""The distances that k-medoids, DBSCAN and AGNES can use.

Each one places the rows in a `Space` where it is a plain Minkowski distance, so the kernels know just that.
"""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol, runtime_checkable

import numpy as np

from clustering import checks
from clustering.arrays import Floats
from clustering.coordinates import latitude_column
from clustering.distances.space import Space
from clustering.errors import InputError

EARTH_RADIUS_KM = 6371.0088  # the mean radius


@runtime_checkable
class Distance(Protocol):
    def space(self, points: Any, /) -> Space: ...


@dataclass(frozen=True)
class Minkowski:
    """(Σ wᵤ·|xᵤ − yᵤ|ᵖ)^(1/p). At p = ∞ it is the largest difference among columns of positive weight."""

    p: float = 2.0
    weights: Sequence[float] | None = None

    def space(self, points: Any) -> Space:
        columns = checks.as_columns(points)
        if self.weights is not None:
            columns = checks.as_columns(columns.T * self.scales(len(columns)))
        return Space(columns, check_p(self.p))

    def scales(self, columns: int) -> Floats:
        """Stretching each column by this much does what its weight does."""
        given = np.ones(columns) if self.weights is None else np.array(self.weights, dtype=object, ndmin=1)
        weights = np.array([checks.not_negative("weights", weight) for weight in given])
        if len(weights) != columns or not weights.any():
            raise InputError("metric.weights", columns=columns)
        return np.where(weights > 0, weights ** (1 / check_p(self.p)), 0)


@dataclass(frozen=True)
class GreatCircle:
    """Kilometres over the Earth, for two columns of degrees.

    `latitude` says which column that is. Without it the columns' names tell, or else it is the first.
    """

    latitude: int | None = None

    def latitude_in(self, points: Any) -> int:
        return latitude_column(points) if self.latitude is None else self.latitude

    def space(self, points: Any) -> Space:
        columns = checks.as_columns(points)
        if len(columns) != 2 or self.latitude not in (None, 0, 1):
            raise InputError("metric.not_degrees")
        north, east = columns[::-1] if self.latitude_in(points) else columns
        if np.abs(north).max() > 90 or np.abs(east).max() > 360:
            raise InputError("metric.not_degrees")
        # One place must be one point: 180° east is 180° west, and a pole has no longitude.
        east = np.select([np.abs(north) == 90, east >= 180, east < -180], [0, east - 360, east + 360], east)
        north, east = np.radians(north), np.radians(east)
        # In three dimensions the date line and the poles are like anywhere else.
        on_globe = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        return Space(EARTH_RADIUS_KM * on_globe, 2.0, EARTH_RADIUS_KM)


Metric = str | Distance
METRICS: dict[str, Minkowski | GreatCircle] = {
    "euclidean": Minkowski(2),
    "manhattan": Minkowski(1),
    "chebyshev": Minkowski(math.inf),
    "great_circle": GreatCircle(),
}


def as_space(points: Any, metric: Metric) -> Space:
    if not isinstance(metric, Distance):
        metric = METRICS[checks.one_of("metric", str(metric), METRICS)]
    return metric.space(points)


def check_p(p: object) -> float:
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError("metric.p", value=reprlib.repr(p))
    return float(p)
