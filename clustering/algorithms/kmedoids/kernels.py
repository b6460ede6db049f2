"""Points and medoids: which medoid is nearest, and which member of a cluster is most central.

Distances, and sums of them, tie by `rounding.distance_error`.
"""

from typing import Any, NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, kernel
from clustering.compiled.vectorised import row_sum, whole_turns
from clustering.distances.rounding import distance_error, slack_by_point
from clustering.distances.space import Space, fill_distances, fill_distances_inline
from clustering.pauses import pieces

FIRST, SECOND, ERROR = range(3)


class _State(NamedTuple):
    columns: Floats
    p: float
    globe_radius: float
    rounding: Floats
    medoids: Integers
    labels: Integers
    nearest: Floats  # by FIRST, SECOND or ERROR, and row


class Assignment:
    """The medoids, each point's cluster, and its distances to the `first` and `second` nearest medoid.

    `error` is how much of the `cost` may be rounding. `touched` has the rows that the last swap could affect.
    """

    def __init__(self, space: Space, medoids: Integers) -> None:
        count = space.columns.shape[1]
        self.space, self.medoids, self.labels = space, medoids.copy(), np.zeros(count, np.intp)
        self.first, self.second, self._errors = nearest = np.zeros((3, count))
        self.touched: Integers = np.arange(count)
        # Numba takes a plain tuple from Python much faster than a named one.
        self.state = tuple(_State(*space, slack_by_point(space), self.medoids, self.labels, nearest))
        for start, end in pieces(count, len(medoids) * space.work_each):
            _, self.cost, self.error = _reassign(self.state, self.touched[start:end])

    def swap(self, cluster: int, row: int) -> Integers:
        """Make `row` this cluster's medoid, and assign the points again. Returns those that changed."""
        self.touched, changed, self.cost, self.error = _swap(self.state, cluster, row)
        return changed

    def most_central_members(self) -> tuple[Integers, float]:
        """One for each cluster, and the cost with those as its medoids."""
        rows, totals = zip(*map(self._most_central_of, range(len(self.medoids))), strict=True)
        return np.array(rows, np.intp), sum(totals)

    def _most_central_of(self, cluster: int) -> tuple[int, float]:
        """The member with the least total distance to the others, and that total. A tied medoid stays."""
        members = np.flatnonzero(self.labels == cluster)
        space = self.space._replace(columns=self.space.columns.take(members, axis=1))
        member, total, error = -1, float(self.first[members].sum()), self._errors[members].sum()
        at_least = np.zeros(len(members))
        for start, end in pieces(len(members), space.work):
            member, total = _most_central(space, start, end, at_least, member, total, error)
        return int(self.medoids[cluster] if member < 0 else members[member]), total


@kernel
def _swap(fields: Any, cluster: int, row: int) -> tuple[Integers, Integers, float, float]:
    columns, p, globe_radius, _, medoids, labels, nearest = fields
    space, to_old, to_new = Space(columns, p, globe_radius), np.empty(len(labels)), np.empty(len(labels))
    fill_distances(space, columns[:, medoids[cluster]].copy(), 0, to_old)
    fill_distances(space, columns[:, row].copy(), 0, to_new)
    medoids[cluster] = row

    touched, count = np.empty(len(labels), np.intp), 0
    for i in range(len(labels)):
        touched[count] = i  # kept only if it is near either medoid: a branch would be mispredicted
        count += min(to_old[i], to_new[i]) <= nearest[SECOND, i] + nearest[ERROR, i]
    changed, cost, error = _reassign(fields, touched[:count])
    return touched[:count], changed, cost, error


@kernel
def _reassign(fields: Any, rows: Integers) -> tuple[Integers, float, float]:
    """Give these rows to their nearest medoids. Returns those that changed, the cost, and its error."""
    state, count = _State(*fields), len(rows)
    width = whole_turns(count)
    part, place = np.zeros((len(state.columns), width)), np.empty(len(state.columns))
    labels, scratch = np.zeros(width, np.intp), np.full((4, width), np.inf)
    first, second, rounding, distances = scratch[0], scratch[1], scratch[2], scratch[3]
    for i in range(count):
        rounding[i] = state.rounding[rows[i]]
        for axis in range(len(part)):
            part[axis, i] = state.columns[axis, rows[i]]

    _find_nearest_two(state, part, place, rounding, distances, labels, first, second)

    nearest, changed, changes = state.nearest, np.empty(count, np.intp), 0
    for i, row in enumerate(rows):
        changed[changes] = row
        changes += state.labels[row] != labels[i]
        state.labels[row], nearest[ERROR, row] = labels[i], _error(first[i], rounding[i])
        nearest[FIRST, row], nearest[SECOND, row] = first[i], second[i]
    size = len(state.labels)
    return changed[:changes].copy(), row_sum(nearest, FIRST, size), row_sum(nearest, ERROR, size)


@inlined
def _find_nearest_two(
    state: _State,
    part: Floats,
    place: Floats,
    rounding: Floats,
    distances: Floats,
    labels: Integers,
    first: Floats,
    second: Floats,
) -> None:
    for cluster in range(len(state.medoids) - 1, -1, -1):  # the lowest comes last, and so wins a tie
        for axis in range(len(part)):
            place[axis] = state.columns[axis, state.medoids[cluster]]
        fill_distances_inline(Space(part, state.p, state.globe_radius), place, 0, distances)
        for i in range(len(labels)):
            least, farther = min(first[i], distances[i]), max(first[i], distances[i])
            first[i], second[i] = least, min(farther, second[i])
            labels[i] = cluster if distances[i] <= least + _error(least, rounding[i]) else labels[i]


@inlined
def _error(distance: float, rounding: float) -> float:
    """A distance's rounding error. A distance of 0 has none, so a medoid keeps the point it stands on."""
    return distance_error(distance, rounding) if distance > 0 else 0.0


@kernel
def _most_central(
    members: Space, start: int, end: int, at_least: Floats, best: int, to_beat: float, error: float
) -> tuple[int, float]:
    """Of these members, the first with the least total distance, or `best` if none beats it; and the total.

    By the triangle inequality one member's total bounds every other's, so few need to be summed
    (Newling and Fleuret's trimed, 2017).
    """
    width, count = members.columns.shape
    distances, place = np.empty(count), np.empty(width)
    for member in range(start, end):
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
