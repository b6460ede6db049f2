"""Distances between points, under any metric."""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats
from clustering.compiled.jit import inlined, kernel, unsigned
from clustering.distances.minkowski import add_axis, distance_of, takes_powers, total_between
from clustering.pauses import pieces

POWER_WORK = 30  # raising a difference to a power takes as long as squaring this many


class Space(NamedTuple):
    """Points as (d, n) columns, a Minkowski distance apart; or on a globe, and measured over its surface."""

    columns: Floats
    p: float = 2.0
    globe_radius: float = 0.0

    @property
    def work_each(self) -> int:
        """Of measuring one distance, in comparisons of coordinates."""
        return distance_work(len(self.columns), self.p)

    @property
    def work(self) -> int:
        """Of measuring from one place to all the points."""
        return int(self.columns.shape[1]) * self.work_each

    def straight(self, distance: float) -> float:
        """The Minkowski distance between points that are `distance` apart. It differs only on a globe."""
        diameter = 2 * self.globe_radius
        return diameter * math.sin(min(distance / diameter, math.pi / 2)) if diameter else distance

    def measured(self, straight: Floats) -> Floats:
        """The reverse of `straight`."""
        diameter = 2 * self.globe_radius
        return diameter * np.arcsin(np.minimum(straight / diameter, 1)) if diameter else straight


def distance_work(dimensions: int, p: float) -> int:
    return dimensions * (POWER_WORK if takes_powers(p) else 1)


def rough_space(columns: Floats, p: float) -> Space:
    """A distance that needs no powers, and is never above Minkowski's for `p`."""
    return Space(columns, 1.0 if p == 1 else 2.0 if p <= 2 else math.inf)


def distances_from(space: Space, point: int) -> Floats:
    """From one of the points to all of them."""
    distances, place = np.empty(space.columns.shape[1]), space.columns[:, point].copy()
    for start, end in pieces(len(distances), space.work_each):
        fill_distances(space, place, start, distances[start:end])
    return distances


@kernel
def fill_distances(space: Space, place: Floats, start: int, out: Floats) -> None:
    """The distances from `place` to the `len(out)` points from `start` on."""
    fill_distances_inline(space, place, start, out)


@inlined
def fill_distances_inline(space: Space, place: Floats, start: int, out: Floats) -> None:
    """For kernels that take so few points at a time that a call would cost more. Each loop is vectorised."""
    columns, p, globe_radius = space
    count = len(out)
    if takes_powers(p):
        for i in range(count):
            out[i] = total_between(place, columns[:, start + i], columns, p)
        return
    for i in range(count):
        out[i] = 0.0
    for axis in range(len(columns)):
        values, here = columns[axis, start:], place[axis]
        if p == 2:  # tested outside the loop, so that the usual case has a loop of its own
            for i in range(count):
                out[i] = add_axis(out[i], values[i] - here, None)
        else:
            for i in range(count):
                out[i] = add_axis(out[i], values[i] - here, p)
    for i in range(count if p == 2 else 0):
        out[i] = distance_of(out[i], None)
    for i in range(count if globe_radius else 0):
        out[i] = _over_globe(out[i], globe_radius)


@inlined
def distance_between(space: Space, first: int, second: int) -> float:
    """One of the distances that `fill_distances` gives."""
    columns, p, globe_radius = space
    total = total_between(columns[:, unsigned(first)], columns[:, unsigned(second)], columns, p)
    return _over_globe(distance_of(total, p), globe_radius) if globe_radius else distance_of(total, p)


@inlined
def _over_globe(straight: float, radius: float) -> float:
    return 2 * radius * math.asin(min(straight / (2 * radius), 1.0))
