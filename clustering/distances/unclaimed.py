"""The points of a k-d tree that no search has returned yet.

A search that skips what earlier ones took returns n points in all, however large eps is. Many points can
search at once, which spares the work of all those that others hide from the unclaimed points.
"""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import count_work
from clustering.compiled.jit import inlined, unsigned
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, ROOT, Tree, search_counter, widened
from clustering.distances.neighbourhoods import (
    between_boxes,
    bit_count,
    limit_at,
    limits_in,
    lowest_bit,
    near_box_in,
    neighbours_in,
    total_of,
)

SORTING_WORK = 8  # distances that take as long as a point's turn in one pass of the sort


class Unclaimed(NamedTuple):
    """A "party" is the points of one leaf that search together."""

    bits: Integers  # by node: a bit for each unclaimed point of a leaf; above leaves, 0 when none is left
    claimed: Integers  # the points that the last `claim` took
    home: Integers  # by party: its leaf
    members: Integers  # by party: a bit for each of its points
    boxes: Floats  # by party, LOW or HIGH, and axis
    limits: Floats  # by party: the largest of its points'
    parties: Integers  # those in reach of the node being searched come first
    in_reach: Integers  # by node: how many parties
    counter: Integers  # for `count_work`, so only an `in_place_kernel` may `claim`


def all_unclaimed(tree: Tree) -> Unclaimed:
    nodes = len(tree.size)
    return Unclaimed(
        bits=~unsigned(0) >> (LEAF_SIZE - np.minimum(tree.size, LEAF_SIZE)),
        claimed=np.empty_like(tree.rows),
        home=np.empty(nodes, np.uint32),
        members=np.empty(nodes, np.uint64),
        boxes=np.empty_like(tree.boxes),
        limits=np.empty(nodes),
        parties=np.empty(nodes, np.uint32),
        in_reach=np.empty(nodes, np.int64),
        counter=search_counter(len(tree.axes), tree.p),
    )


@inlined
def claim(tree: Tree, unclaimed: Unclaimed, points: Integers, core: Mask, eps: float) -> int:
    """Take the unclaimed points within eps of any core point among `points`. Returns how many.

    They are put in `claimed` in the tree's order. So must `points` be, or there is no room for the parties.
    """
    parties = _form_parties(tree, unclaimed, points, core, eps)
    top = unsigned(tree.leaf[points[0]])
    for party in range(parties):
        while top != ROOT and not _encloses(tree, top, unclaimed.boxes, party, unclaimed.limits[party]):
            top = unsigned(tree.parent[top])
    unclaimed.in_reach[tree.parent[top]] = parties

    count, node = 0, top
    while node < tree.after[top]:
        in_reach = 0
        if unclaimed.bits[node]:
            in_reach = _keep_in_reach(tree, unclaimed, node, unclaimed.in_reach[tree.parent[node]], eps)
            count_work(unclaimed.counter, unclaimed.in_reach[tree.parent[node]])
        if not in_reach:
            node = unsigned(tree.after[node])
            continue
        unclaimed.in_reach[node] = in_reach
        if tree.size[node] <= LEAF_SIZE:
            taken = _reached_in(tree, unclaimed, node, eps)
            _remove(tree, unclaimed.bits, node, taken)
            while taken:
                unclaimed.claimed[unsigned(count)] = tree.start[node] + lowest_bit(taken)
                count += 1
                taken &= taken - unsigned(1)
        node += unsigned(1)
    return count


@inlined
def _form_parties(tree: Tree, unclaimed: Unclaimed, points: Integers, core: Mask, eps: float) -> int:
    """Group the core points by leaf, and count the groups."""
    count = end = 0
    while end < len(points):
        begin, home, members = end, tree.leaf[points[end]], unsigned(0)
        while end < len(points) and tree.leaf[points[unsigned(end)]] == home:
            point = points[unsigned(end)]
            members |= unsigned(core[point]) << unsigned(point - tree.start[home])
            end += 1
        for axis in range(len(tree.axes)):
            low, high = np.inf, -np.inf
            for index in range(begin, end):
                low, high = widened(low, high, tree.columns[axis, points[unsigned(index)]])
            unclaimed.boxes[count, LOW, axis], unclaimed.boxes[count, HIGH, axis] = low, high
        unclaimed.home[count], unclaimed.members[count], unclaimed.parties[count] = home, members, count
        unclaimed.limits[count] = limits_in(tree, home, eps)[1]
        count += members != 0
    return count


@inlined
def _encloses(tree: Tree, node: int, boxes: Floats, box: int, limit: float) -> bool:
    """Whether one of `boxes` is so deep inside a node's that no other node's point can be in its reach."""
    depth = np.inf
    for axis in range(len(tree.axes)):
        depth = min(depth, boxes[box, LOW, axis] - tree.boxes[node, LOW, axis])
        depth = min(depth, tree.boxes[node, HIGH, axis] - boxes[box, HIGH, axis])
    return depth > 0 and total_of(depth, tree.p) > limit


@inlined
def _keep_in_reach(tree: Tree, unclaimed: Unclaimed, node: int, count: int, eps: float) -> int:
    """Of the first `count` parties, move those that may reach a node to the front, and count them."""
    parties, kept = unclaimed.parties, 0
    for index in range(count):
        party = parties[index]
        nearest, farthest = between_boxes(tree, unclaimed.boxes, party, node)
        if farthest <= total_of(eps, tree.p):  # it takes the whole node, so no other is needed
            parties[index], parties[0] = parties[0], party
            return 1
        # Swapping always and advancing sometimes avoids a branch that the processor could not predict.
        parties[index], parties[unsigned(kept)] = parties[unsigned(kept)], party
        kept += nearest <= unclaimed.limits[party]
    return kept


@inlined
def _reached_in(tree: Tree, unclaimed: Unclaimed, leaf: int, eps: float) -> int:
    """The unclaimed points of a leaf that its parties reach, one bit each."""
    before: int = unclaimed.bits[leaf]
    left = before
    for index in range(unclaimed.in_reach[leaf]):
        party = unclaimed.parties[index]
        home, members, limit = unclaimed.home[party], unclaimed.members[party], unclaimed.limits[party]
        # Trying the points of each side against the other's box spares most pairs, and all of a dense rim
        # that is just out of reach.
        wanted = left & near_box_in(tree, leaf, unclaimed.boxes, unsigned(party), limit)
        if wanted:
            members &= near_box_in(tree, unsigned(home), tree.boxes, leaf, limit)
        count_work(unclaimed.counter, LEAF_SIZE * (2 + (bit_count(members) if wanted else 0)))
        while members and wanted & left:
            point = tree.start[home] + lowest_bit(members)
            left &= ~neighbours_in(tree, leaf, point, limit_at(tree.columns, tree.axes, tree.p, point, eps))
            members &= members - unsigned(1)
        if not left:
            break
    return before ^ left


@inlined
def _remove(tree: Tree, bits: Integers, node: int, taken: int) -> None:
    bits[node] ^= taken
    while node != ROOT and not bits[node]:
        node = tree.parent[node]
        bits[node] = bits[node + 1] | bits[tree.after[node + 1]]


@inlined
def sort_by_row(tree: Tree, points: Integers, counter: Integers) -> None:
    """Shell's sort, as one search can take every point. Numba's own sorts take seconds to compile."""
    gap = len(points)
    while gap > 1:
        gap = gap // 3 + 1
        count_work(counter, SORTING_WORK * len(points))
        for index in range(gap, len(points)):
            point, place = points[index], index
            while place >= gap and tree.rows[points[place - gap]] > tree.rows[point]:
                points[place] = points[place - gap]
                place -= gap
            points[place] = point
