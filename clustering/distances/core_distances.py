"""The least eps that makes a point a core point: its k-distance, less the allowance for rounding."""

from collections.abc import Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, inlined, unsigned
from clustering.compiled.parallel import CORES, in_parallel
from clustering.distances.kd_tree import LEAF_SIZE, PARALLEL_SIZE, ROOT, Tree, search_counter
from clustering.distances.minkowski import distance_of
from clustering.distances.neighbourhoods import limit_at
from clustering.distances.rounding import magnitude_of, radius_below

type _Scratch = tuple[Floats, Integers, Integers]  # one thread's heap, stack of nodes and work counter


def core_distances(tree: Tree, points: Integers, min_pts_values: Sequence[int]) -> Floats:
    """One search from each point serves every MinPts."""
    table = np.full((len(min_pts_values), len(points)), np.inf)
    possible = np.array([min_pts for min_pts in min_pts_values if min_pts <= len(tree.rows)])
    if len(possible):
        points, most = points.astype(np.uint32), possible[-1]
        shares = np.array_split(np.arange(len(points)), 1 if len(points) * most < PARALLEL_SIZE else CORES)

        def fill(share: Integers) -> None:
            scratch = np.empty(most), np.empty_like(tree.start), search_counter(tree)
            _fill(tree, points, share, possible, table, scratch)

        in_parallel(fill, shares)
    return table


@in_place_kernel
def _fill(
    tree: Tree, points: Integers, share: Integers, ranks: Integers, table: Floats, scratch: _Scratch
) -> None:
    """Fill in some columns of the table, whose rows are for the neighbours of each of `ranks`."""
    heap, stack, counter = scratch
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
    stack[0], waiting, box = ROOT, 1, tree.point_box(point)
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if tree.nearest_in(node, box) >= heap[0]:  # skipping ties keeps duplicates cheap
            continue
        while tree.size[node] > LEAF_SIZE:
            left, right = unsigned(node + 1), unsigned(tree.after[node + 1])
            left_first = tree.nearest_in(left, box) <= tree.nearest_in(right, box)
            node, stack[waiting] = (left, right) if left_first else (right, left)
            waiting += 1
        count_work(counter, 4 * LEAF_SIZE)  # a large heap takes longer than the distances
        for slot in range(tree.size[node]):
            total = tree.point_total(point, unsigned(tree.start[node] + slot), tree.p)
            if total < heap[0]:
                _replace_top(heap, total)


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
    """The least eps whose limit at the point takes in `total`."""
    eps = radius_below(distance_of(total, tree.p), magnitude_of(tree.columns[:, point], tree.axes))
    while limit_at(tree, point, eps) < total:
        eps = np.nextafter(eps, np.inf)
    return eps
