"""Who reaches whom in a finished DBSCAN run, with DBSCAN's own allowance for rounding.

Rows go in and come out. Inside, a "point" is a position in the index's order.
"""

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult
from clustering.algorithms.dbscan.kernels import Queue, empty_queue
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import in_place_kernel
from clustering.distances.neighbours import NeighbourIndex, Unclaimed
from clustering.distances.rounding import LARGEST_ALLOWANCE
from clustering.distances.space import Space

UNREACHED = -1
FOUR_DIGITS = Context(prec=4, rounding=ROUND_FLOOR)  # as many as the page shows


class Surroundings(NamedTuple):
    """Both are rows, in no particular order."""

    neighbours: Integers  # the point itself included
    reachers: Integers  # the core points that have it in their neighbourhood


class Reachability:
    def __init__(
        self, index: NeighbourIndex, space: Space, eps: float, min_pts: int, result: DbscanResult
    ) -> None:
        self._index, self._space, self._min_pts, self._result = index, space, min_pts, result
        self._eps = space.straight(eps)

    def distances(self, row: int, others: Integers) -> Floats:
        points = self._index.points
        return self._space.measured(self._index.distances(points[row])[points[others]])

    def surroundings(self, row: int) -> Surroundings:
        index = self._index
        point, everyone = index.points[[row]], np.arange(len(index.rows))
        # The allowance for rounding is that of the point at the centre, so each direction has its own test.
        neighbours = index.rows[index.within(point, everyone, self._eps).ravel()]
        holders = index.rows[index.within(everyone, point, self._eps).ravel()]
        return Surroundings(neighbours, holders[self._result.core[holders]])

    def joining_eps(self, row: int) -> float | None:
        """The least eps of four digits at which a noise point is in a cluster, or None if there is none.

        Some point must be core and reach it. Only its MinPts nearest can do so before it is core itself.
        """
        index = self._index
        if self._min_pts > len(index.rows):
            return None
        distances = index.distances(index.points[row])
        nearest = distances.argpartition(self._min_pts - 1)[: self._min_pts]
        (core_from,) = index.core_distances(nearest, [self._min_pts])
        on_paper = np.maximum(core_from, distances[nearest]).min()

        # DBSCAN allows for rounding, so start below that and let its own comparison decide.
        eps = FOUR_DIGITS.create_decimal(float(self._space.measured(on_paper * (1 - LARGEST_ALLOWANCE))))
        while eps <= 2 * float(self._space.measured(on_paper)):
            straight = self._space.straight(float(eps))
            if index.within(nearest[core_from <= straight], index.points[[row]], straight).any():
                return float(eps)
            eps = FOUR_DIGITS.next_plus(eps)
        return None

    def chain(self, sources: Integers, goal: int) -> list[int]:
        """A shortest chain of core points from one of the sources to the goal, or an empty one."""
        index = self._index
        parents, end = np.full(len(index.rows), UNREACHED), int(index.points[goal])
        unclaimed = index.unclaimed(self._eps, self._result.core[index.rows], in_row_order=True)
        _search(
            unclaimed, empty_queue(len(parents), by_generation=False), index.points[sources], end, parents
        )
        if parents[end] == UNREACHED:
            return []
        points = [end]
        while parents[points[-1]] != points[-1]:
            points.append(parents[points[-1]])
        rows: list[int] = index.rows[points[::-1]].tolist()
        return rows

    def contested(self) -> Integers:
        """The border points that more than one cluster reaches: the reverse order gives them to another."""
        index = self._index
        labels, core = self._result.labels[index.rows], self._result.core[index.rows]
        cores = np.flatnonzero(core).astype(np.uint32)
        cores = cores[labels[cores].argsort(kind="stable")]
        bounds = labels[cores].searchsorted(np.arange(labels.max() + 2))
        reversed_labels = labels.copy()
        _claim_in_reverse(
            index.unclaimed(self._eps, core, in_row_order=False), cores, bounds, reversed_labels
        )
        rows: Integers = np.sort(index.rows[~core & (reversed_labels != labels)])
        return rows


@in_place_kernel
def _search(unclaimed: Unclaimed, queue: Queue, starts: Integers, goal: int, parents: Integers) -> None:
    """Breadth-first, until the goal has a parent. A start is its own parent."""
    for start in starts:
        parents[start] = start
        queue.append(start)
    while queue.length() and parents[goal] == UNREACHED:
        point = queue.popleft()
        for neighbour in unclaimed.claimed[: queue.search_from_popped(unclaimed)]:
            if parents[neighbour] == UNREACHED:
                parents[neighbour] = point
                queue.append(neighbour)


@in_place_kernel
def _claim_in_reverse(unclaimed: Unclaimed, cores: Integers, bounds: Integers, labels: Integers) -> None:
    """Each cluster, from the last, takes what its core points reach. `bounds` cuts `cores` into clusters."""
    for cluster in range(len(bounds) - 2, -1, -1):
        for point in unclaimed.claimed[: unclaimed.claim(cores[bounds[cluster] : bounds[cluster + 1]])]:
            labels[point] = cluster
