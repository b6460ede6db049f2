"""The allowances for rounding. What is equal on paper stays equal when the data is shifted or rescaled.

Error has two sources: storing a coordinate, which grows with its size, and arithmetic, which grows with the
distance. There is one rule for each kind of comparison:

- A distance is within a radius if it is at most the radius's `reach`.
- Two distances tie if the larger is at most the `tie_limit` of the smaller.
- Two squared distances to centres tie if they differ by at most the sum of their `squared_error`s.
"""

from collections.abc import Sized

import numpy as np

from clustering.arrays import Floats
from clustering.compiled.jit import inlined
from clustering.distances.space import Space

COORDINATE_ERROR = 2 * float(np.finfo(np.float64).eps)  # relative: two coordinates, each rounded twice
ARITHMETIC_ERROR = 1e-12  # relative: a centre or a linkage comes from a long sum
LARGEST_ALLOWANCE = 0.01  # of a radius: a huge value in one column must not blur the others
OUTLIER_RATIO = 1000


@inlined
def magnitude_of(place: Floats, axes: Sized) -> float:
    magnitude = 0.0
    for axis in range(len(axes)):
        magnitude += abs(place[axis])
    return magnitude


@inlined
def reach(radius: float, magnitude: float) -> float:
    """The largest distance that is within `radius` of a centre of this magnitude.

    In binary, 0.8 - 0.7 is above 0.1. The allowance for that depends only on the centre, so a far outlier
    widens no other point's neighbourhood.
    """
    return radius + min(COORDINATE_ERROR * (magnitude + 4 * radius), LARGEST_ALLOWANCE * radius)


@inlined
def radius_below(distance: float, magnitude: float) -> float:
    """A few bits less than the least radius whose `reach` is `distance`."""
    radius = max(distance - COORDINATE_ERROR * (magnitude + 4 * distance), distance / (1 + LARGEST_ALLOWANCE))
    return radius * (1 - 2 * COORDINATE_ERROR)


@inlined
def tie_limit(distance: float, slack: float) -> float:
    """The largest distance that ties with this one, given a `slack_by_point` or the `rounding_slack`."""
    return distance + distance_error(distance, slack)


@inlined
def distance_error[Distance: (float, Floats)](distance: Distance, slack: Distance) -> Distance:
    return slack + ARITHMETIC_ERROR * distance


def slack_by_point(space: Space) -> Floats:
    """For each point, how far storing the coordinates can part two equal distances from it."""
    varying = space.columns[np.ptp(space.columns, axis=1) > 0]
    slack: Floats = 2 * COORDINATE_ERROR * np.abs(varying).sum(axis=0)
    return slack


def rounding_slack(space: Space) -> float:
    """One slack for all the points, to compare distances that have no point in common, as linkages do."""
    magnitudes = np.abs(space.columns).max(axis=0)
    if not magnitudes.any():
        return 0.0
    # One far outlier must not turn all the other distances into ties.
    magnitude = min(magnitudes.max(), OUTLIER_RATIO * np.median(magnitudes[magnitudes > 0]))
    return float(2 * COORDINATE_ERROR * magnitude * len(space.columns) ** (1 / space.p))


@inlined
def axis_error(here: float, there: float) -> float:
    """One axis's part of `squared_error`. It is this pair's alone, so a far outlier blurs no other."""
    return abs(here - there) * (abs(here) + abs(there))


@inlined
def squared_error(squared_distance: float, axis_errors: float) -> float:
    return COORDINATE_ERROR * axis_errors + ARITHMETIC_ERROR * squared_distance
