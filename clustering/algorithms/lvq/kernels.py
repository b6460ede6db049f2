"""Moving one prototype, a coordinate at a time, so that a draw makes no new array."""

import numpy as np

from clustering.arrays import Floats
from clustering.compiled.jit import inlined


def fence_around(columns: Floats) -> Floats:
    low, high = columns.min(axis=1), columns.max(axis=1)
    margin = (high - low).max()
    return np.array([low - margin, high + margin])


@inlined
def move(centers: Floats, p: int, rate: float, columns: Floats, x: int) -> None:
    """p ← p + rate·(x − p)"""
    for axis in range(len(columns)):
        centers[p, axis] += rate * (columns[axis, x] - centers[p, axis])


@inlined
def keep_inside(fence: Floats, centers: Floats, p: int) -> bool:
    """Returns whether the prototype was outside."""
    was_outside = False
    for axis in range(centers.shape[1]):
        place = centers[p, axis]
        centers[p, axis] = min(max(place, fence[0, axis]), fence[1, axis])
        was_outside |= centers[p, axis] != place
    return was_outside
