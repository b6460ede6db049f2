"""Who reaches whom in a finished DBSCAN run, in DBSCAN's own arithmetic.

Rows go in and come out. Inside, a "point" is a place in the tree's order.
"""

from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult
from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, kernel, unsigned
from clustering.distances.core_distances import core_eps
from clustering.distances.kd_tree import LEAF_SIZE, ROOT, Tree, search_counter
from clustering.distances.neighbourhoods import (
    LARGEST_ALLOWANCE,
    limit_at,
    limits_in,
    point_to_box,
    total_between,
)
from clustering.distances.space import Space
from clustering.distances.unclaimed import Unclaimed, all_unclaimed, claim, sort_by_row
from clustering.steps import NO_CLUSTER

UNREACHED = -1
FOUR_DIGITS = Context(prec=4, rounding=ROUND_FLOOR)  # as many as the page shows


class Surroundings(NamedTuple):
    """Both are rows, in no particular order."""

    neighbours: Integers  # the point itself included
    reachers: Integers  # the core points that have it in their neighbourhood


class Reachability:
    def __init__(self, tree: Tree, space: Space, eps: float, min_pts: int, result: DbscanResult) -> None:
        self._tree, self._space, self._min_pts, self._result = tree, space, min_pts, result
        self._eps = space.straight(eps)
        self._everyone = np.arange(len(tree.rows), dtype=np.uint32)

    def distances(self, row: int, others: Integers) -> Floats:
        totals, _ = self._compare(row, self._tree.points[others], self._eps)
        return self._space.measured(self._straight(totals))

    def surroundings(self, row: int) -> Surroundings:
        totals, limits = self._compare(row, self._everyone, self._eps)
        rows = self._tree.rows
        # The allowance for rounding is that of the point at the centre, so each direction has its own test.
        holders = rows[totals <= limits]
        return Surroundings(
            rows[totals <= limits[self._tree.points[row]]], holders[self._result.core[holders]]
        )

    def joining_eps(self, row: int) -> float | None:
        """The least eps of four digits at which a noise point is in a cluster, or None if there is none.

        Some point must be core and reach it. Only its MinPts nearest can do so before it is core itself.
        """
        if self._min_pts > len(self._everyone):
            return None
        totals, _ = self._compare(row, self._everyone, self._eps)
        nearest = totals.argpartition(self._min_pts - 1)[: self._min_pts].astype(np.uint32)
        core_from = core_eps(self._tree, nearest, self._min_pts)
        on_paper = np.maximum(core_from, self._straight(totals[nearest])).min()

        # DBSCAN allows for rounding, so start below that and let its own comparison decide.
        eps = FOUR_DIGITS.create_decimal(float(self._space.measured(on_paper * (1 - LARGEST_ALLOWANCE))))
        while eps <= 2 * float(self._space.measured(on_paper)):
            straight = self._space.straight(float(eps))
            totals, limits = self._compare(row, nearest, straight)
            if np.any((core_from <= straight) & (totals <= limits)):
                return float(eps)
            eps = FOUR_DIGITS.next_plus(eps)
        return None

    def chain(self, sources: Integers, goal: int) -> list[int]:
        """A shortest chain of core points from one of the sources to the goal, or an empty one."""
        tree = self._tree
        parents = np.full(len(tree.rows), UNREACHED)
        starts, end = tree.points[sources], int(tree.points[goal])
        core, queue = self._result.core[tree.rows], np.empty_like(tree.rows)
        _search(tree, all_unclaimed(tree), self._eps, core, starts, end, parents, queue)
        if parents[end] == UNREACHED:
            return []
        points = [end]
        while parents[points[-1]] != points[-1]:
            points.append(parents[points[-1]])
        rows: list[int] = tree.rows[points[::-1]].tolist()
        return rows

    def contested(self) -> Integers:
        """The border points that more than one cluster reaches, so that the visiting order decides."""
        tree = self._tree
        labels, core = self._result.labels[tree.rows], self._result.core[tree.rows]
        borders = self._everyone[~core & (labels != NO_CLUSTER)]
        found, counter = np.zeros(len(borders), np.bool_), search_counter(len(tree.axes), tree.p)
        by_node = _clusters_by_node(tree, labels, core)
        _find_rivals(tree, self._eps, labels, core, by_node, borders, found, counter)
        rows: Integers = np.sort(tree.rows[borders[found]])
        return rows

    def _compare(self, row: int, points: Integers, eps: float) -> tuple[Floats, Floats]:
        return _totals_and_limits(self._tree, self._tree.points[row], points, eps)

    def _straight(self, totals: Floats) -> Floats:
        return np.sqrt(totals) if self._tree.p is None else totals


@kernel
def _totals_and_limits(tree: Tree, point: int, others: Integers, eps: float) -> tuple[Floats, Floats]:
    """How far each of the others is from the point, and how far its own neighbourhood goes."""
    totals, limits = np.empty(len(others)), np.empty(len(others))
    for index, other in enumerate(others):
        totals[index] = total_between(tree.columns, tree.axes, tree.p, other, point)
        limits[index] = limit_at(tree.columns, tree.axes, tree.p, other, eps)
    return totals, limits


@in_place_kernel
def _search(
    tree: Tree,
    unclaimed: Unclaimed,
    eps: float,
    core: Mask,
    starts: Integers,
    goal: int,
    parents: Integers,
    queue: Integers,
) -> None:
    """Breadth-first, until the goal has a parent. A start is its own parent."""
    head = tail = 0
    for start in starts:
        parents[start] = queue[tail] = start
        tail += 1
    while head < tail and parents[goal] == UNREACHED:
        point = queue[head]
        neighbours = unclaimed.claimed[: claim(tree, unclaimed, queue[head : head + 1], core, eps)]
        sort_by_row(tree, neighbours, unclaimed.counter)
        head += 1
        for neighbour in neighbours:
            if parents[neighbour] == UNREACHED:
                parents[neighbour] = point
                if core[neighbour]:
                    queue[tail] = neighbour
                    tail += 1


@in_place_kernel
def _find_rivals(
    tree: Tree,
    eps: float,
    labels: Integers,
    core: Mask,
    by_node: tuple[Integers, Integers],
    borders: Integers,
    found: Mask,
    counter: Integers,
) -> None:
    """For each border point, whether a core point of another cluster reaches it."""
    lowest, highest = by_node
    widest = limits_in(tree, ROOT, eps)[1]
    for index, point in enumerate(borders):
        own, node = labels[point], unsigned(ROOT)
        while node < tree.after[ROOT] and not found[index]:
            has_rivals = lowest[node] < own or highest[node] > own
            if not has_rivals or point_to_box(tree, point, node)[0] > widest:
                node = tree.after[node]
                continue
            for slot in range(tree.size[node] if tree.size[node] <= LEAF_SIZE else 0):
                other = unsigned(tree.start[node] + slot)
                if core[other] and labels[other] != own:
                    total = total_between(tree.columns, tree.axes, tree.p, other, point)
                    found[index] |= total <= limit_at(tree.columns, tree.axes, tree.p, other, eps)
            count_work(counter, LEAF_SIZE)
            node += unsigned(1)


@kernel
def _clusters_by_node(tree: Tree, labels: Integers, core: Mask) -> tuple[Integers, Integers]:
    """The lowest and the highest cluster of each node's core points. With none, the lowest is the higher."""
    lowest, highest = np.full(len(tree.size), len(labels)), np.full(len(tree.size), NO_CLUSTER)
    for point, leaf in enumerate(tree.leaf):
        if core[point]:
            lowest[leaf], highest[leaf] = min(lowest[leaf], labels[point]), max(highest[leaf], labels[point])
    for node in range(len(tree.size) - 1, ROOT, -1):
        parent = tree.parent[node]
        lowest[parent] = min(lowest[parent], lowest[node])
        highest[parent] = max(highest[parent], highest[node])
    return lowest, highest
