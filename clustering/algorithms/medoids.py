"""Points and medoids: which medoid is nearest, and which member of a cluster is most central.

Two distances, or two sums of them, that differ by no more than their rounding errors are a tie, so that a
tie on paper is still one after the data is shifted or its unit is changed.
"""

import numpy as np

from clustering.geometry.centers import ARITHMETIC_ERROR, COORDINATE_ERROR
from clustering.geometry.compiled import Floats, Integers, kernel
from clustering.geometry.distances import Space, distances_from, fill_distances


class Assignment:
    """The medoids, each point's cluster, and its distances to the `first` and `second` nearest medoid."""

    def __init__(self, space: Space, medoids: Integers) -> None:
        self.space, self.medoids = space, medoids.copy()
        self._rounding = coordinate_rounding(space)
        self.labels, self.first, self.second = self._nearest_two(np.arange(len(self._rounding)))

    @property
    def cost(self) -> float:
        return float(self.first.sum())

    @property
    def errors(self) -> Floats:
        """How much of each point's cost may be rounding. An outlier that is a medoid blurs nobody else."""
        return self._rounding * (self.first > 0) + ARITHMETIC_ERROR * self.first

    def swap(self, cluster: int, row: int) -> Integers:
        """Make `row` this cluster's medoid. Returns the rows that change cluster."""
        old, new = distances_from(self.space, self.medoids[cluster]), distances_from(self.space, row)
        self.medoids[cluster] = row
        rows = np.flatnonzero(np.minimum(old, new) <= self.second + self.errors)  # the rest notice neither
        before = self.labels[rows]
        self.labels[rows], self.first[rows], self.second[rows] = self._nearest_two(rows)
        changed: Integers = rows[self.labels[rows] != before]
        return changed

    def most_central(self, cluster: int) -> tuple[int, float]:
        """The member with the least total distance to the others, and that total. A tied medoid stays."""
        members = np.flatnonzero(self.labels == cluster)
        total, error = self.first[members].sum(), self.errors[members].sum()
        member, total = _most_central(_part(self.space, members), total, error)
        return int(self.medoids[cluster] if member < 0 else members[member]), total

    def _nearest_two(self, rows: Integers) -> tuple[Integers, Floats, Floats]:
        labels, first, second = np.empty(len(rows), np.intp), *np.full((2, len(rows)), np.inf)
        places = np.ascontiguousarray(self.space.columns.T[self.medoids])
        _fill_nearest_two(_part(self.space, rows), places, self._rounding[rows], labels, first, second)
        return labels, first, second


def coordinate_rounding(space: Space) -> Floats:
    """For each point, how far storing the coordinates can part two equal distances from it."""
    varying = space.columns[np.ptp(space.columns, axis=1) > 0]
    rounding: Floats = 2 * COORDINATE_ERROR * np.abs(varying).sum(axis=0)
    return rounding


def _part(space: Space, rows: Integers) -> Space:
    return space._replace(columns=space.columns.take(rows, axis=1))


@kernel
def _fill_nearest_two(
    space: Space, places: Floats, rounding: Floats, labels: Integers, first: Floats, second: Floats
) -> None:
    distances = np.empty(len(labels))
    for cluster in range(len(places) - 1, -1, -1):  # the lowest comes last, and so wins a tie
        fill_distances(space, places[cluster], 0, distances)
        for i in range(len(labels)):
            distance = distances[i]
            second[i] = min(second[i], max(first[i], distance))
            first[i] = least = min(first[i], distance)
            # A medoid keeps the point it stands on, however close another one is.
            error = rounding[i] + ARITHMETIC_ERROR * least if least > 0 else 0.0
            labels[i] = cluster if distance <= least + error else labels[i]


@kernel
def _most_central(members: Space, to_beat: float, error: float) -> tuple[int, float]:
    """The first member with the least total distance, or -1 if none has less than `to_beat`, and the total.

    By the triangle inequality one member's total bounds every other's, so few need to be summed
    (Newling and Fleuret's trimed, 2017).
    """
    width, count = members.columns.shape
    best, at_least, distances, place = -1, np.zeros(count), np.empty(count), np.empty(width)
    for member in range(count):
        if at_least[member] >= to_beat - error:
            continue
        for axis in range(width):
            place[axis] = members.columns[axis, member]
        fill_distances(members, place, 0, distances)
        total = 0.0
        for other in range(count):
            total += distances[other]
        if total < to_beat - error:
            best, to_beat = member, total
        for other in range(count):
            at_least[other] = max(at_least[other], abs(total - count * distances[other]))
    return best, to_beat
