"""DIANA's clusters, with no matrix of all distances. A cluster goes by its lowest row.

Each cluster is one run of `rows`, in ascending order, and a "point" is a place in that array. A point keeps
its total distance to its cluster and to the splinter group, so a move costs one pass over the cluster.
"""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.hierarchy.merges import HEIGHT, NONE, SIZE
from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import FOR_GENERATOR, count_work, work_counter
from clustering.compiled.jit import inlined, unsigned
from clustering.compiled.methods import inlined_methods
from clustering.distances.rounding import rounding_slack, tie_limit
from clustering.distances.space import Space, fill_distances

SPLITS, IN_GROUP, NEW_REST, NEW_GROUP = range(4)  # the entries of `state`


@inlined_methods
class Clusters(NamedTuple):
    rows: Integers  # by point, as are the next four
    space: Space
    to_cluster: Floats
    to_group: Floats
    in_group: Mask
    start: Integers  # by cluster, as are the next four
    size: Integers
    diameter: Floats  # -inf if it cannot split; its parent's until it is measured
    link: Integers  # the two rows that are a diameter apart
    slot: Integers  # the row and column where `merges` names it as a child
    merges: Floats
    state: Integers  # how many splits; how many points in the group; the two clusters not yet measured
    last_means: Floats  # of the point moved last: to the rest, and to the group
    slack: float
    values: Floats  # scratch
    counter: Integers  # for `count_work`

    def can_split(self) -> bool:
        return bool(self.state[SPLITS] < len(self.merges))

    def widest(self) -> int:
        for cluster in self.state[NEW_REST:]:
            if cluster != NONE and self.size[cluster] > 1:
                _measure(self, cluster)
        count_work(self.counter, len(self.diameter))
        return _first_largest(self.diameter, 0.0, self.slack)

    def remotest(self, cluster: int) -> int:
        """The point with the largest mean distance to the others: with no group yet, that is its gain."""
        return _largest_gain(self, cluster)

    def nearer_to_group(self, cluster: int) -> int:
        """The point that is nearer on average to the group than to the rest by the most, or NONE."""
        if self.state[IN_GROUP] == self.size[cluster] - 1:
            return NONE
        point = _largest_gain(self, cluster)
        to_rest, to_group = _means(self, cluster, point)
        return point if to_rest > tie_limit(to_group, self.slack) else NONE

    def move_to_group(self, cluster: int, point: int) -> None:
        self.last_means[0], self.last_means[1] = _means(self, cluster, point)
        self.in_group[point] = True
        self.state[IN_GROUP] += 1
        _fill_distances_from(self, cluster, point)
        to_group = self.to_group[self.start[cluster] :]
        for other in range(self.size[cluster]):
            to_group[other] += self.values[other]

    def split_off_group(self, cluster: int) -> int:
        """Record the split in `merges`, from the last row up. Returns the group's name as a cluster."""
        start, size, moved = self.start[cluster], self.size[cluster], self.state[IN_GROUP]
        merge, diameter = len(self.merges) - 1 - self.state[SPLITS], self.diameter[cluster]
        self.merges[merge, HEIGHT], self.merges[merge, SIZE] = diameter, size
        if self.state[SPLITS]:
            self.merges[merge, HEIGHT] = min(diameter, self.merges[merge + 1, HEIGHT])  # a tie may round up
            self.merges[self.slot[cluster, 0], self.slot[cluster, 1]] = len(self.rows) + merge
        self.state[SPLITS], self.state[IN_GROUP] = self.state[SPLITS] + 1, 0

        _put_group_last(self, cluster, self.rows)
        for axis in range(len(self.space.columns)):
            _put_group_last(self, cluster, self.space.columns[axis])
        for side, (first, count) in enumerate(((start, size - moved), (start + size - moved, moved))):
            part = self.state[NEW_REST + side] = self.rows[first]
            self.start[part], self.size[part] = first, count
            self.diameter[part] = diameter if count > 1 else -np.inf
            self.slot[part, 0], self.slot[part, 1] = merge, side
            self.merges[merge, side] = part  # until it splits too
        return int(self.state[NEW_GROUP])


def one_cluster(columns: Floats) -> Clusters:
    dimensions, count = columns.shape
    return Clusters(
        rows=np.arange(count),
        space=Space(columns.copy()),
        to_cluster=np.empty(count),
        to_group=np.empty(count),
        in_group=np.empty(count, np.bool_),
        start=np.zeros(count, np.intp),
        size=np.full(count, count),
        diameter=np.append(np.inf, np.full(count - 1, -np.inf)),
        link=np.empty((count, 2), np.intp),
        slot=np.empty((count, 2), np.intp),
        merges=np.empty((count - 1, 4)),
        state=np.array([0, 0, 0, NONE]),
        last_means=np.empty(2),
        slack=rounding_slack(Space(columns)),
        values=np.empty(count),
        counter=work_counter(FOR_GENERATOR * dimensions),
    )


def members_of(clusters: Clusters, cluster: int) -> Integers:
    start = clusters.start.item(cluster)
    return clusters.rows[start : start + clusters.size.item(cluster)].copy()


@inlined
def _measure(clusters: Clusters, cluster: int) -> None:
    """Find a new cluster's diameter and each point's total distance, and give it an empty group."""
    start, size, distances = clusters.start[cluster], clusters.size[cluster], clusters.values
    totals, farthest = clusters.to_cluster[start:], clusters.to_group[start:]  # the second is free until then
    for other in range(size):
        totals[other] = farthest[other] = 0.0
    first, second = 0, 1
    if clusters.diameter[cluster] > 0:  # copies leave one at a time, and measuring each time would be cubic
        for point in range(start, start + size):
            _fill_distances_from(clusters, cluster, point)
            for other in range(size):
                totals[other] += distances[other]
                farthest[other] = max(farthest[other], distances[other])
        first = _first_largest(farthest[:size], 0.0, 0.0)
        _fill_distances_from(clusters, cluster, start + first)
        second = _first_largest(distances[:size], 0.0, 0.0)
    clusters.diameter[cluster] = farthest[first]
    link, rows = clusters.link[cluster], clusters.rows[start:]
    link[0], link[1] = rows[first], rows[second]
    for point in range(start, start + size):
        clusters.to_group[point], clusters.in_group[point] = 0.0, False


@inlined
def _fill_distances_from(clusters: Clusters, cluster: int, point: int) -> None:
    """To each point of the cluster, in `values`."""
    space, size = clusters.space, clusters.size[cluster]
    fill_distances(space, space.columns[:, point], clusters.start[cluster], clusters.values[:size])
    count_work(clusters.counter, size)


@inlined
def _means(clusters: Clusters, cluster: int, point: int) -> tuple[float, float]:
    """The mean distances of a point outside the group: to the rest, and to the group."""
    moved, to_group = clusters.state[IN_GROUP], clusters.to_group[unsigned(point)]
    per_other, per_member = 1 / (clusters.size[cluster] - moved - 1), 1 / max(moved, 1)
    return (clusters.to_cluster[unsigned(point)] - to_group) * per_other, to_group * per_member


@inlined
def _largest_gain(clusters: Clusters, cluster: int) -> int:
    start, size, gains = clusters.start[cluster], clusters.size[cluster], clusters.values
    for other in range(size):
        to_rest, to_group = _means(clusters, cluster, start + other)
        gains[other] = -np.inf if clusters.in_group[unsigned(start + other)] else to_rest - to_group
    return int(start + _first_largest(gains[:size], clusters.to_cluster[start] / size, clusters.slack))


@inlined
def _first_largest(values: Floats, scale: float, slack: float) -> int:
    """The first value that ties with the largest. They may be differences of distances as big as `scale`."""
    largest = -np.inf
    for index in range(len(values)):
        largest = max(largest, values[index])
    magnitude = abs(largest) + scale
    least = largest - (tie_limit(magnitude, slack) - magnitude)
    index = 0
    while values[index] < least:
        index += 1
    return index


@inlined
def _put_group_last(clusters: Clusters, cluster: int, by_point: Floats | Integers) -> None:
    """A stable partition of the cluster's run."""
    start, size, moved = clusters.start[cluster], clusters.size[cluster], 0
    for point in range(start, start + size):
        if clusters.in_group[point]:
            clusters.values[moved] = by_point[point]
            moved += 1
        else:
            by_point[point - moved] = by_point[point]
    for index in range(moved):
        by_point[start + size - moved + index] = clusters.values[index]
