"""The points of a k-d tree that no search has returned yet.

A search that skips what earlier ones took returns n points in all, however large eps is.
"""

from typing import NamedTuple

import numpy as np

from clustering.geometry.compiled import Integers
from clustering.geometry.kd_tree import LEAF_SIZE, ROOT, Tree, inlined, unsigned
from clustering.geometry.neighbourhoods import (
    bit_count,
    box_to_box,
    limit_at,
    limits_in,
    near_box_in,
    neighbours_in,
    point_to_box,
)

MOST_NEARBY = 32
NOT_LISTED = -1
FEW = 32  # up to here, insertion sort beats radix sort


class Unclaimed(NamedTuple):
    bits: Integers  # by node: a bit for each unclaimed point of a leaf; above leaves, 0 when none is left
    nearby: Integers  # by leaf: the leaves that its points may still claim from
    nearby_count: Integers  # by leaf
    claimed: Integers  # the points that the last `claim` took
    leaves: Integers  # scratch: the leaves in reach of one point
    spare: Integers  # scratch for sorting
    tally: Integers  # scratch for sorting


def all_unclaimed(tree: Tree) -> Unclaimed:
    nodes = len(tree.size)
    return Unclaimed(
        bits=~unsigned(0) >> (LEAF_SIZE - np.minimum(tree.size, LEAF_SIZE)),
        nearby=np.empty((nodes, MOST_NEARBY), np.uint32),
        nearby_count=np.full(nodes, NOT_LISTED),
        claimed=np.empty_like(tree.rows),
        leaves=np.empty(nodes, np.uint32),
        spare=np.empty_like(tree.rows),
        tally=np.empty(257, np.uint32),
    )


@inlined
def claim(tree: Tree, unclaimed: Unclaimed, point: int, eps: float) -> int:
    """Take the unclaimed points within eps of `point`. Puts them in `claimed` by row, and counts them."""
    limit = limit_at(tree.columns, tree.axes, tree.p, point, eps)
    home = tree.leaf[point]
    if unclaimed.nearby_count[home] == NOT_LISTED:
        unclaimed.nearby_count[home] = _list_nearby(tree, unclaimed, home, eps)
    if unclaimed.nearby_count[home] == NOT_LISTED:
        in_reach = _search_tree(tree, unclaimed, point, limit)
    else:
        in_reach = _search_nearby(tree, unclaimed, point, limit)

    count = 0
    for index in range(in_reach):
        leaf = unclaimed.leaves[index]
        taken = neighbours_in(tree, leaf, point, limit) & unclaimed.bits[leaf]
        if taken:
            _remove(tree, unclaimed.bits, leaf, taken)
        while taken:
            slot = bit_count(~taken & (taken - unsigned(1)))  # of the lowest bit
            unclaimed.claimed[unsigned(count)] = tree.start[leaf] + slot
            count += 1
            taken &= taken - unsigned(1)

    if count <= FEW:
        _insertion_sort(unclaimed.claimed, count, tree.rows)
    else:
        _radix_sort(unclaimed.claimed, count, tree.rows, unclaimed.spare, unclaimed.tally)
    return count


@inlined
def _list_nearby(tree: Tree, unclaimed: Unclaimed, home: int, eps: float) -> int:
    """List the leaves with unclaimed points in reach of the leaf `home`, unless there are too many."""
    limit = limits_in(tree, home, eps)[1]
    count = 0
    node = unsigned(ROOT)
    while node < tree.after[ROOT]:
        if not unclaimed.bits[node] or box_to_box(tree, home, node)[0] > limit:
            node = tree.after[node]
            continue
        # Trying the leaf's points, not just its box, keeps a dense rim just out of reach off the list.
        if tree.size[node] <= LEAF_SIZE and near_box_in(tree, node, home, limit) & unclaimed.bits[node]:
            if count == MOST_NEARBY:
                return NOT_LISTED
            unclaimed.nearby[home, count] = node
            count += 1
        node += unsigned(1)
    return count


@inlined
def _search_tree(tree: Tree, unclaimed: Unclaimed, point: int, limit: float) -> int:
    """Put the leaves with unclaimed points in reach of `point` in `leaves`, and count them."""
    count = 0
    node = unsigned(ROOT)
    while node < tree.after[ROOT]:
        if not unclaimed.bits[node] or point_to_box(tree, point, node)[0] > limit:
            node = tree.after[node]
            continue
        if tree.size[node] <= LEAF_SIZE:
            unclaimed.leaves[count] = node
            count += 1
        node += unsigned(1)
    return count


@inlined
def _search_nearby(tree: Tree, unclaimed: Unclaimed, point: int, limit: float) -> int:
    """The same from the list of the point's leaf, which sheds the leaves that have been emptied."""
    home = tree.leaf[point]
    count = kept = 0
    for index in range(unclaimed.nearby_count[home]):
        # Writing always and advancing sometimes avoids branches that the processor could not predict.
        leaf = unclaimed.nearby[home, index]
        unclaimed.nearby[home, unsigned(kept)] = unclaimed.leaves[unsigned(count)] = leaf
        any_left = unclaimed.bits[leaf] != 0
        kept += any_left
        count += any_left & (point_to_box(tree, point, leaf)[0] <= limit)
    unclaimed.nearby_count[home] = kept
    return count


@inlined
def _remove(tree: Tree, bits: Integers, node: int, taken: int) -> None:
    bits[node] ^= taken
    while node != ROOT and not bits[node]:
        node = tree.parent[node]
        bits[node] = bits[node + 1] | bits[tree.after[node + 1]]


@inlined
def _insertion_sort(points: Integers, count: int, rows: Integers) -> None:
    for index in range(1, count):
        point, place = points[index], index
        while place and rows[points[unsigned(place - 1)]] > rows[point]:
            points[unsigned(place)] = points[unsigned(place - 1)]
            place -= 1
        points[unsigned(place)] = point


@inlined
def _radix_sort(points: Integers, count: int, rows: Integers, spare: Integers, tally: Integers) -> None:
    """Sort by row, a byte at a time: one search can take every point."""
    shift = 0
    while len(rows) >> shift:
        for byte in range(len(tally)):
            tally[byte] = 0
        for index in range(count):
            spare[index] = points[index]
            tally[(rows[points[index]] >> shift & 255) + 1] += 1
        for byte in range(256):
            tally[byte + 1] += tally[byte]
        for index in range(count):
            byte = rows[spare[index]] >> shift & 255
            points[tally[byte]] = spare[index]
            tally[byte] += 1
        shift += 8
