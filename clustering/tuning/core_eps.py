"""The least eps that makes a point a core point: its k-distance, in DBSCAN's own arithmetic."""

import math

import numpy as np

from clustering.geometry.compiled import CORES, Floats, Integers, in_parallel, kernel
from clustering.geometry.kd_tree import LEAF_SIZE, PARALLEL_SIZE, ROOT, Tree, inlined, unsigned
from clustering.geometry.neighbourhoods import (
    LARGEST_ALLOWANCE,
    ROUNDING,
    limit_at,
    point_to_box,
    power_between,
)


def core_eps(tree: Tree, points: Integers, min_pts: int) -> Floats:
    """One value for each of `points`, which are places in the tree. Infinite if the tree has too few."""
    if min_pts > len(tree.rows):
        return np.full(len(points), np.inf)

    def search(part: Integers) -> Floats:
        found = np.empty(len(part))
        _search(tree, part, np.empty(min_pts), np.empty_like(tree.start), found)
        return found

    parts = 1 if len(points) * min_pts < PARALLEL_SIZE else CORES
    return np.concatenate(in_parallel(search, np.array_split(points.astype(np.uint32), parts)))


@kernel
def _search(tree: Tree, points: Integers, heap: Floats, stack: Integers, found: Floats) -> None:
    """Nearer nodes first. `heap` holds the smallest totals so far, with the largest of them on top."""
    for index, point in enumerate(points):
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
            for slot in range(tree.size[node]):
                total = power_between(
                    tree.columns, tree.axes, tree.p, point, unsigned(tree.start[node] + slot)
                )
                if total < heap[0]:
                    _replace_top(heap, total)
        found[index] = _least_eps(tree, point, heap[0], math.sqrt(heap[0]) if tree.p is None else heap[0])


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
def _least_eps(tree: Tree, point: int, total: float, distance: float) -> float:
    """Take DBSCAN's allowance for rounding off the distance, then let DBSCAN's limit settle the last bits."""
    magnitude = 0.0
    for axis in range(len(tree.axes)):
        magnitude += abs(tree.columns[axis, point])
    eps = max(distance - ROUNDING * (magnitude + 4 * distance), distance / (1 + LARGEST_ALLOWANCE))
    eps *= 1 - 2 * ROUNDING
    while limit_at(tree.columns, tree.axes, tree.p, point, eps) < total:
        eps = np.nextafter(eps, np.inf)
    return eps
