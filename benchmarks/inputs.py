"""Points in the plane for the benchmarks: plain blobs, and awkward kinds that no kernel was tuned to."""

import math
from collections.abc import Callable

import numpy as np

from clustering.arrays import Floats

BLOBS = 30
DISTINCT_POINTS = 200


def overlapping_blobs(n: int) -> Floats:
    rng = np.random.default_rng(0)
    return rng.uniform(0, 100, (BLOBS, 2))[rng.integers(BLOBS, size=n)] + rng.normal(0, 5, (n, 2))


def skewed(n: int) -> Floats:
    """Like incomes: most points crowd into one corner, and a few are thousands of times as far out."""
    return np.random.default_rng(0).lognormal(2, 2, (n, 2))


def duplicated(n: int) -> Floats:
    return overlapping_blobs(DISTINCT_POINTS)[np.random.default_rng(1).integers(DISTINCT_POINTS, size=n)]


def gridded(n: int) -> Floats:
    """In reading order, and full of equal distances."""
    side = math.ceil(math.sqrt(n))
    places: Floats = np.column_stack(np.divmod(np.arange(n), side)) * (100 / side)
    return places


def far_from_origin(n: int) -> Floats:
    """As timestamps in seconds are."""
    return overlapping_blobs(n) + 1.7e9


def one_far_outlier(n: int) -> Floats:
    points = overlapping_blobs(n)
    points[n // 2] = 1e12
    return points


AWKWARD: dict[str, Callable[[int], Floats]] = {
    "Skewed": skewed,
    "Duplicated": duplicated,
    "Gridded": gridded,
    "Far from the origin": far_from_origin,
    "One far outlier": one_far_outlier,
}
