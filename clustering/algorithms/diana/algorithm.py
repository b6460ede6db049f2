"""DIANA: all the points start as one cluster, and the widest cluster splits until each point is alone."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.hierarchy.merges import Hierarchy, cut
from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.jit import kernel
from clustering.distances.centers import check_k
from clustering.distances.space import Space, fill_distances
from clustering.distances.ties import rounding_slack, tie_limit
from clustering.pauses import pause, piece_size, pieces


@dataclass(frozen=True, slots=True)
class Chosen:
    """The cluster with the largest diameter, which is the distance between the two points of `link`."""

    rows: Integers
    link: tuple[int, int]
    diameter: float


@dataclass(frozen=True, slots=True)
class Splintered:
    """A point joined the splinter group, or several did in turn. The mean distances are the last one's."""

    rows: Integers
    to_rest: float
    to_splinter: float | None  # None for the point that starts the group


@dataclass(frozen=True, slots=True)
class Split:
    """One split, or several folded together. The arrays list the changes in order, so a row can recur."""

    rows: Integers
    labels: Integers  # the splinter group of the i-th split is cluster i
    diameter: float  # of the cluster split last
    clusters: int  # so far


DianaStep = Chosen | Splintered | Split


class _Cluster(NamedTuple):
    rows: Integers  # ascending
    totals: Floats  # each point's distances to the others, summed
    link: tuple[int, int]
    diameter: float
    place: tuple[int, int] | None  # where its parent's row of the linkage matrix names it


def diana(points: ArrayLike, k: int, *, max_steps: int = 400) -> Generator[DianaStep, None, Hierarchy]:
    """Split the cluster with the largest diameter until every point is alone, then cut the tree at `k`.

    The point farthest on average from the others starts a splinter group. Then, one at a time, the point
    that is most clearly nearer on average to the group than to the rest joins it, until none is nearer.
    A node's height is its diameter. Past `max_steps`, moves fold together, and so do the late splits.

    Reference: Macnaughton-Smith and others (1964); Kaufman and Rousseeuw (1990), chapter 6.
    Cost: O(m²) time to split m points, so O(n²) in all when splits are even; O(n) memory.
    Ties: the cluster with the lowest first row, and the lowest row. A point as near to both sides stays.
    """
    columns = checks.as_columns(points)
    count, k = columns.shape[1], check_k(columns, k)
    max_steps = checks.whole_number("max_steps", max_steps)
    slack = rounding_slack(Space(columns))

    # step: ready
    clusters = {0: _survey(columns, np.arange(count), np.inf, None)}  # by first row
    diameters = np.full(count, -np.inf)
    diameters[0] = height = clusters[0].diameter
    merges = np.empty((count - 1, 4))
    pace, piece = _Pace(count, max_steps), piece_size(columns.size)
    for merge in reversed(range(count - 1)):  # step: split_many
        first = _first_largest(diameters, 0.0, slack)  # step: chosen
        cluster, diameters[first] = clusters.pop(first), -np.inf
        if detailed := pace.can_detail(len(cluster.rows)):
            yield Chosen(cluster.rows.copy(), cluster.link, cluster.diameter)

        inside = np.zeros(len(cluster.rows), dtype=bool)
        for step in _grow_splinter(columns, cluster, inside, slack, pace.moves if detailed else piece):
            if detailed:
                pace.steps += 1
                yield step

        height = min(height, cluster.diameter)  # ties may round up
        merges[merge, 2:] = height, len(cluster.rows)
        if cluster.place:
            merges[cluster.place] = count + merge
        splinter = cluster.rows[inside]  # step: split split_one_left
        for side, rows in enumerate((cluster.rows[~inside], splinter)):  # step: split split_one_left
            if len(rows) == 1:
                merges[merge, side] = rows[0]
            else:
                part = clusters[int(rows[0])] = _survey(columns, rows, cluster.diameter, (merge, side))
                diameters[rows[0]] = part.diameter
        yield from pace.split(splinter, height, count - merge)

    merges[:, :2].sort(axis=1)
    return cut(merges, k)  # step: hierarchy.cut*


class _Pace:
    """Keeps a run within `max_steps`: early splits are told in detail, and the rest share what is left."""

    def __init__(self, count: int, max_steps: int) -> None:
        self.count, self.max_steps = count, max_steps
        self.moves = -(-4 * count // max_steps)  # in one step
        self.steps = 0
        self.folding = False
        self.untold: list[Integers] = []

    def can_detail(self, size: int) -> bool:
        self.folding |= self.steps + 4 + size // self.moves > 0.75 * self.max_steps
        self.steps += not self.folding
        return not self.folding

    def split(self, splinter: Integers, diameter: float, clusters: int) -> Generator[Split]:
        self.untold.append(splinter)
        steps_after = self.max_steps - self.steps - 1
        if not self.folding or self.count - clusters <= steps_after * len(self.untold):
            labels = np.arange(clusters - len(self.untold), clusters).repeat(list(map(len, self.untold)))
            yield Split(np.concatenate(self.untold), labels, diameter, clusters)
            self.steps, self.untold = self.steps + 1, []


def _grow_splinter(
    columns: Floats, cluster: _Cluster, inside: Mask, slack: float, most: int
) -> Generator[Splintered]:
    """Mark the splinter group in `inside`: first its founder, then up to `most` points in each step."""
    own = columns.take(cluster.rows, axis=1)
    to_group, moved = np.zeros(len(inside)), np.empty(len(inside), np.intp)
    count, to_rest, _ = _move_points(own, cluster.totals, to_group, inside, slack, moved[:1])  # step: founded
    yield Splintered(cluster.rows[moved[:count]], to_rest, None)
    while count:
        pause()
        count, to_rest, to_splinter = _move_points(own, cluster.totals, to_group, inside, slack, moved[:most])
        if count:
            yield Splintered(cluster.rows[moved[:count]], to_rest, to_splinter)


@kernel
def _move_points(
    columns: Floats, totals: Floats, to_group: Floats, inside: Mask, slack: float, moved: Integers
) -> tuple[int, float, float]:
    """Move points until `moved` is full or none gains. Returns how many, and the last one's two means."""
    size, members = len(inside), 0
    for point in range(size):
        members += inside[point]
    gains, distances = np.empty(size), np.empty(size)
    count, to_rest, to_splinter = 0, 0.0, 0.0
    while count < len(moved) and members < size - 1:
        per_other, per_member = 1 / (size - members - 1), 1 / max(members, 1)
        for point in range(size):
            gain = (totals[point] - to_group[point]) * per_other - to_group[point] * per_member
            gains[point] = -np.inf if inside[point] else gain
        point = _first_largest(gains, totals[0] / size, slack)  # step: moved*
        stay, go = (totals[point] - to_group[point]) * per_other, to_group[point] * per_member
        if members and stay <= tie_limit(go, slack):
            break
        inside[point], moved[count], to_rest, to_splinter = True, point, stay, go  # step: moved*
        members, count = members + 1, count + 1
        fill_distances(Space(columns, 2.0, 0.0), columns[:, point].copy(), 0, distances)
        for point in range(size):
            to_group[point] += distances[point]
    return count, to_rest, to_splinter


@kernel
def _first_largest(values: Floats, scale: float, slack: float) -> int:
    """The first value that ties with the largest. They may be differences of distances as big as `scale`."""
    largest = -np.inf
    for value in values:
        largest = max(largest, value)
    magnitude = abs(largest) + scale
    least = largest - (tie_limit(magnitude, slack) - magnitude)
    index = 0
    while values[index] < least:
        index += 1
    return index


def _survey(columns: Floats, rows: Integers, at_most: float, place: tuple[int, int] | None) -> _Cluster:
    if at_most == 0:  # copies of one point leave one at a time, and measuring them each time would be cubic
        return _Cluster(rows, np.zeros(len(rows)), (int(rows[0]), int(rows[1])), 0.0, place)
    own, totals, farthest = columns.take(rows, axis=1), np.zeros(len(rows)), np.zeros(len(rows))
    for start, end in pieces(len(rows), own.size):
        _measure(own, start, end, totals, farthest)
    first, second = _widest_pair(own, farthest)
    return _Cluster(rows, totals, (rows.item(first), rows.item(second)), farthest.item(first), place)


@kernel
def _measure(columns: Floats, start: int, end: int, totals: Floats, farthest: Floats) -> None:
    """Count these points toward each point's total and largest distance to the others."""
    space, distances = Space(columns, 2.0, 0.0), np.empty(len(totals))
    for point in range(start, end):
        fill_distances(space, columns[:, point].copy(), 0, distances)
        for other in range(len(totals)):
            totals[other] += distances[other]
            farthest[other] = max(farthest[other], distances[other])


@kernel
def _widest_pair(columns: Floats, farthest: Floats) -> tuple[int, int]:
    first, distances = _first_largest(farthest, 0.0, 0.0), np.empty(len(farthest))
    fill_distances(Space(columns, 2.0, 0.0), columns[:, first].copy(), 0, distances)
    return first, _first_largest(distances, 0.0, 0.0)
