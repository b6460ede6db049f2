"""Dunn's two distances without measuring every pair, by branch and bound over pairs of k-d tree nodes."""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, inlined, signed
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, ROOT, Tree, box_of, build_tree
from clustering.distances.minkowski import distance_of, greatest_total, least_total
from clustering.distances.space import Space, fill_distances
from clustering.metrics.partition import Partition

ROW_COST = 50  # distances that could be measured in the time it takes to start on a point or a node


class Extreme(NamedTuple):
    distance: float  # the best that is known
    proven: bool  # whether the search ended within its budget of distances


def separation(partition: Partition, budget: float = math.inf) -> Extreme:
    """The least distance between points of different clusters."""
    space = partition.space._replace(globe_radius=0.0)
    to_first = np.empty(len(partition) - partition.starts[1])
    fill_distances(space, space.columns[:, 0], partition.starts[1], to_first)
    return _improve(partition, build_tree(space.columns), to_first.min(), False, budget)


def diameter(partition: Partition, budget: float = math.inf) -> Extreme:
    """The greatest distance between points of one cluster."""
    columns, firsts = partition.space.columns, partition.starts[:-1]
    extents = np.maximum.reduceat(columns, firsts, axis=1) - np.minimum.reduceat(columns, firsts, axis=1)
    diagonals, longest_side = np.empty(partition.k), extents.max()
    fill_distances(Space(extents, partition.space.p), np.zeros(len(columns)), 0, diagonals)
    # A cluster's diameter lies between the longest side of its box and the diagonal.
    may_be_widest = np.maximum(diagonals, extents.max(axis=0)) >= longest_side  # a diagonal can underflow
    wide = partition.take(np.flatnonzero(may_be_widest[partition.cluster]))
    # An extra axis, longer than any other, makes the tree part the clusters first.
    tree = build_tree(np.vstack([wide.space.columns, wide.cluster * 2 * np.ptp(columns, axis=1).max()]))
    return _improve(wide, tree, longest_side, True, budget)


def _improve(partition: Partition, tree: Tree, known: float, widest: bool, budget: float) -> Extreme:
    space = Space(tree.columns[: len(partition.space.columns)], partition.space.p)
    tree = tree._replace(axes=np.arange(len(tree.axes)))  # one compiled version serves every width
    ranges = np.empty((len(tree.start), 2), np.intp)  # by node, LOW or HIGH: of its points' clusters
    pending = np.empty((4 * len(tree.start), 2), np.intp)
    scratch = ranges, pending, np.empty(LEAF_SIZE), work_counter(space.work_each)
    best, proven = _search(space, partition.cluster[tree.rows], tree, known, widest, float(budget), *scratch)
    return Extreme(float(partition.space.measured(np.array(best))), proven)


@in_place_kernel
def _search(
    space: Space,
    cluster: Integers,
    tree: Tree,
    known: float,
    widest: bool,
    budget: float,
    ranges: Integers,
    pending: Integers,
    scratch: Floats,
    counter: Integers,
) -> tuple[float, bool]:
    """Beat a known distance: by the widest pair in one cluster, or else the closest pair in two.

    Wide distances are negated, so that both searches are for a minimum.
    """
    _fill_cluster_ranges(tree, cluster, ranges)
    sign = -1.0 if widest else 1.0
    best, top = sign * known, 1
    pending[0, 0] = pending[0, 1] = ROOT
    while top > 0 and budget > 0:
        top -= 1
        budget -= ROW_COST
        count_work(counter, ROW_COST)
        a, b = pending[top, 0], pending[top, 1]
        if _bound(space, tree, ranges, a, b, widest) >= best:
            continue
        if tree.size[a] < tree.size[b]:
            a, b = b, a
        if tree.size[a] <= LEAF_SIZE:
            distances, theirs = scratch[: tree.size[a]], cluster[tree.start[a] :]
            for point in range(tree.start[b], tree.start[b] + tree.size[b]):
                fill_distances(space, space.columns[:, point], signed(tree.start[a]), distances)
                for i in range(len(distances)):
                    if sign * distances[i] < best and (theirs[i] == cluster[point]) == widest:
                        best = sign * distances[i]
                budget -= len(distances) + ROW_COST
            count_work(counter, signed(tree.size[b]) * (len(distances) + ROW_COST))
            continue

        first, second = a + 1, signed(tree.after[a + 1])
        if a == b:
            pending[top, 0], pending[top, 1] = first, second
            pending[top + 1, 0] = pending[top + 1, 1] = second
            pending[top + 2, 0] = pending[top + 2, 1] = first
            top += 3
        else:
            if _bound(space, tree, ranges, second, b, widest) < _bound(space, tree, ranges, first, b, widest):
                first, second = second, first
            pending[top, 0], pending[top, 1] = second, b
            pending[top + 1, 0], pending[top + 1, 1] = first, b
            top += 2
    return sign * best, top == 0


@inlined
def _fill_cluster_ranges(tree: Tree, cluster: Integers, ranges: Integers) -> None:
    for node in range(len(ranges) - 1, -1, -1):
        if tree.size[node] <= LEAF_SIZE:
            low = high = cluster[tree.start[node]]
            for point in range(tree.start[node], tree.start[node] + tree.size[node]):
                low, high = min(low, cluster[point]), max(high, cluster[point])
        else:
            left, right = node + 1, tree.after[node + 1]
            low = min(ranges[left, LOW], ranges[right, LOW])
            high = max(ranges[left, HIGH], ranges[right, HIGH])
        ranges[node, LOW], ranges[node, HIGH] = low, high


@inlined
def _bound(space: Space, tree: Tree, ranges: Integers, a: int, b: int, widest: bool) -> float:
    """The best that a point of node `a` and a point of node `b` could do."""
    if widest and (ranges[a, HIGH] < ranges[b, LOW] or ranges[b, HIGH] < ranges[a, LOW]):
        return np.inf
    if not widest and ranges[a, LOW] == ranges[a, HIGH] == ranges[b, LOW] == ranges[b, HIGH]:
        return np.inf

    box, other = box_of(tree.boxes, a), box_of(tree.boxes, b)
    if widest:
        return -distance_of(greatest_total(box, other, space.columns, space.p), space.p)
    return distance_of(least_total(box, other, space.columns, space.p), space.p)
