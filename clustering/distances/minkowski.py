"""The Minkowski distance, between points and between boxes.

Searches compare "totals": the squared distance if it is Euclidean, or else the distance itself. Boxes are
measured with the same arithmetic as points, so a box's bounds hold for the points in it.

`axes` is anything with an item for each axis. If it is a tuple, the loops over it are unrolled.
"""

import math
from collections.abc import Callable, Sized

from clustering.arrays import Floats
from clustering.compiled.jit import inlined

# p, or None for 2. None is a type of its own, so a kernel that is given it compiles with no other case.
Power = float | None
Box = tuple[Floats, Floats]  # its lowest and highest corners. A point is both corners of its own box.


def as_power(p: float) -> Power:
    return None if p == 2 else float(p)


@inlined
def add_axis(total: float, difference: float, p: Power) -> float:
    """For a p that `takes_powers`, this only finds the largest difference."""
    if p is None or p == 2:
        return total + difference * difference
    return total + abs(difference) if p == 1 else max(total, abs(difference))


@inlined
def takes_powers(p: Power) -> bool:
    return p is not None and p != 1 and p != 2 and p != math.inf


@inlined
def total_of(distance: float, p: Power) -> float:
    return add_axis(0.0, distance, p)


@inlined
def distance_of(total: float, p: Power) -> float:
    return math.sqrt(total) if p is None or p == 2 else total


@inlined
def total_between(place: Floats, other: Floats, axes: Sized, p: Power) -> float:
    return _total(difference, place, other, axes, p)


@inlined
def least_total(box: Box, other: Box, axes: Sized, p: Power) -> float:
    """Between the nearest places of two boxes."""
    return _total(gap, box, other, axes, p)


@inlined
def greatest_total(box: Box, other: Box, axes: Sized, p: Power) -> float:
    """Between the farthest places of two boxes."""
    return _total(span, box, other, axes, p)


@inlined
def rough_total[T](along: Callable[[T, T, int], float], one: T, other: T, axes: Sized, p: Power) -> float:
    """Exact, unless p `takes_powers`: then it is a lower bound. A loop over points can vectorise it."""
    total = 0.0
    for axis in range(len(axes)):
        total = add_axis(total, along(one, other, axis), p)
    return total


@inlined
def _total[T](along: Callable[[T, T, int], float], one: T, other: T, axes: Sized, p: Power) -> float:
    total = rough_total(along, one, other, axes, p)
    if p is None:
        return total
    if takes_powers(p) and total > 0:
        powers = 0.0  # of shares of the largest difference, so that a high p cannot overflow
        for axis in range(len(axes)):
            powers += _power(abs(along(one, other, axis)) / total, p)
        total *= math.pow(powers, 1 / p)
    return total


@inlined
def difference(place: Floats, other: Floats, axis: int) -> float:
    along: float = other[axis] - place[axis]
    return along


@inlined
def gap(box: Box, other: Box, axis: int) -> float:
    return larger(larger(other[0][axis] - box[1][axis], box[0][axis] - other[1][axis]), 0.0)


@inlined
def span(box: Box, other: Box, axis: int) -> float:
    return larger(other[1][axis] - box[0][axis], box[1][axis] - other[0][axis])


@inlined
def larger(one: float, other: float) -> float:
    """`max`, spelled so that it compiles to one instruction."""
    return one if one > other else other


@inlined
def _power(share: float, p: float) -> float:
    """`share ** p`. Repeated squaring is faster than `pow`, and gives the same bits compiled or not."""
    if p >= 100 or p != int(p):
        return 1.0 if share == 1 else math.pow(share, p)
    power, exponent = 1.0, int(p)
    while exponent:
        power *= share if exponent & 1 else 1.0
        share, exponent = share * share, exponent >> 1
    return power
