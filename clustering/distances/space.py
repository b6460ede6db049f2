"""Distances between points, under any metric."""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats
from clustering.compiled.jit import inlined, kernel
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
    return dimensions * (1 if p in (1, 2, math.inf) else POWER_WORK)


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
    for i in range(count):
        out[i] = 0.0
    for axis in range(len(columns)):
        values, here = columns[axis, start:], place[axis]
        if p == 2:
            for i in range(count):
                out[i] += (values[i] - here) * (values[i] - here)
        elif p == 1:
            for i in range(count):
                out[i] += abs(values[i] - here)
        else:
            for i in range(count):
                out[i] = max(out[i], abs(values[i] - here))

    if p == 2:
        for i in range(count):
            out[i] = math.sqrt(out[i])
    elif 1 < p < math.inf:
        for i in range(count):
            largest = out[i]
            if largest > 0:  # dividing by it keeps a high power from overflowing
                total = 0.0
                for axis in range(len(columns)):
                    total += power_of(abs(columns[axis, start + i] - place[axis]) / largest, p)
                out[i] = largest * total ** (1 / p)
    if globe_radius:
        for i in range(count):
            out[i] = 2 * globe_radius * math.asin(min(out[i] / (2 * globe_radius), 1.0))


@inlined
def power_of(share: float, p: float) -> float:
    """`share ** p`, for a share of at most 1. The general routine is slow, and often not needed."""
    if p < 100 and p == int(p):
        return share ** int(p)
    return 1.0 if share == 1 else float(share**p)
