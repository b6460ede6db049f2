"""The least eps that makes a point a core point: its k-distance, in DBSCAN's own arithmetic."""

import math
from collections.abc import Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, inlined, unsigned
from clustering.compiled.parallel import CORES, in_parallel
from clustering.distances.kd_tree import LEAF_SIZE, PARALLEL_SIZE, ROOT, Tree, search_counter
from clustering.distances.neighbourhoods import (
    LARGEST_ALLOWANCE,
    ROUNDING,
    limit_at,
    magnitude_at,
    point_to_box,
    total_between,
)


def core_eps(tree: Tree, points: Integers, min_pts: int) -> Floats:
    """One value for each of `points`, which are places in the tree. Infinite if the tree has too few."""
    values: Floats = core_eps_table(tree, points, [min_pts])[0]
    return values


def core_eps_table(tree: Tree, points: Integers, min_pts_values: Sequence[int]) -> Floats:
    """A row of `core_eps` for each MinPts, in rising order, for little more than the cost of the last."""
    table = np.full((len(min_pts_values), len(points)), np.inf)
    possible = np.array([min_pts for min_pts in min_pts_values if min_pts <= len(tree.rows)])
    if len(possible):
        points, most = points.astype(np.uint32), possible[-1]
        shares = np.array_split(np.arange(len(points)), 1 if len(points) * most < PARALLEL_SIZE else CORES)

        def fill(share: Integers) -> None:
            counter = search_counter(len(tree.axes), tree.p)
            _fill(tree, points, share, possible, np.empty(most), np.empty_like(tree.start), table, counter)

        in_parallel(fill, shares)
    return table


@in_place_kernel
def _fill(
    tree: Tree,
    points: Integers,
    share: Integers,
    ranks: Integers,
    heap: Floats,
    stack: Integers,
    table: Floats,
    counter: Integers,
) -> None:
    """Fill in some columns of the table, whose rows are for the neighbours of each of `ranks`."""
    for index in share:
        _find_nearest(tree, points[index], heap, stack, counter)
        rank = len(heap)  # of the total on top
        for row in range(len(ranks) - 1, -1, -1):
            while rank > ranks[row]:
                _replace_top(heap, 0.0)
                rank -= 1
            table[row, index] = _least_eps(tree, points[index], heap[0])


@inlined
def _find_nearest(tree: Tree, point: int, heap: Floats, stack: Integers, counter: Integers) -> None:
    """Fill `heap` with the smallest totals from a point, the largest on top. Nearer nodes go first."""
    for slot in range(len(heap)):
        heap[slot] = np.inf
    stack[0], waiting = ROOT, 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if point_to_box(tree, point, node)[0] >= heap[0]:  # skipping ties keeps duplicates cheap
            continue
        while tree.size[node] > LEAF_SIZE:
            node, stack[waiting] = _nearer_and_farther_child(tree, node, point)
            waiting += 1
        count_work(counter, 4 * LEAF_SIZE)  # a large heap takes longer than the distances
        for slot in range(tree.size[node]):
            total = total_between(tree.columns, tree.axes, tree.p, point, unsigned(tree.start[node] + slot))
            if total < heap[0]:
                _replace_top(heap, total)


@inlined
def _nearer_and_farther_child(tree: Tree, node: int, point: int) -> tuple[int, int]:
    left, right = unsigned(node + 1), unsigned(tree.after[node + 1])
    if point_to_box(tree, point, left)[0] <= point_to_box(tree, point, right)[0]:
        return left, right
    return right, left


@inlined
def _replace_top(heap: Floats, total: float) -> None:
    slot, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += heap[unsigned(child + 1)] > heap[unsigned(child)]
        if heap[unsigned(child)] <= total:
            break
        heap[unsigned(slot)] = heap[unsigned(child)]
        slot, child = child, 2 * child + 1
    heap[unsigned(slot)] = total


@inlined
def _least_eps(tree: Tree, point: int, total: float) -> float:
    """Take DBSCAN's allowance for rounding off the distance, then let DBSCAN's limit settle the last bits."""
    distance = math.sqrt(total) if tree.p is None else total
    magnitude = magnitude_at(tree.columns, tree.axes, point)
    eps = max(distance - ROUNDING * (magnitude + 4 * distance), distance / (1 + LARGEST_ALLOWANCE))
    eps *= 1 - 2 * ROUNDING
    while limit_at(tree.columns, tree.axes, tree.p, point, eps) < total:
        eps = np.nextafter(eps, np.inf)
    return eps
