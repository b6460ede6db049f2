"""The points of a k-d tree that no search has returned yet.

A search that skips what earlier ones took returns n points in all, however large eps is. Many points can
search at once, which spares the searches of those that have no unclaimed point near them.
"""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import FOR_GENERATOR, count_work
from clustering.compiled.jit import inlined, unsigned
from clustering.compiled.methods import inlined_methods
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, ROOT, Tree, box_of, search_counter, widened
from clustering.distances.minkowski import Box, gap, rough_total, total_of
from clustering.distances.neighbourhoods import bit_count, limit_at, limits_in, lowest_bit, neighbours_in

SORTING_WORK = 8  # distances that take as long as a point's turn in one pass of the sort


@inlined_methods
class Search(NamedTuple):
    """The `Unclaimed` of a tree. A "batch" is the core points of one leaf that search together."""

    tree: Tree
    eps: float
    core: Mask
    in_row_order: bool
    bits: Integers  # by node: a bit for each unclaimed point of a leaf; above leaves, 0 when none is left
    claimed: Integers  # the points that the last `claim` took
    leaves: Integers  # by batch
    members: Integers  # by batch: a bit for each of its points
    boxes: Floats  # by batch, LOW or HIGH, and axis
    limits: Floats  # by batch: the largest of its points'
    batches: Integers  # those in reach of the node being searched come first
    in_reach: Integers  # by node: how many batches
    counter: Integers  # for `count_work`, so a plain `kernel` may not `claim`

    def claim(self, points: Integers) -> int:
        """Fill in `claimed`, and count them. The search starts at the lowest node that can hold them all."""
        tree, batches = self.tree, _form_batches(self.tree, self, points)
        top = unsigned(tree.leaf[points[0]])
        for batch in range(batches):
            while top != ROOT and not _encloses(tree, top, self.boxes, batch, self.limits[batch]):
                top = unsigned(tree.parent[top])
        self.in_reach[tree.parent[top]] = batches

        count, node = 0, top
        while node < tree.after[top]:
            in_reach = 0
            if self.bits[node]:
                in_reach = _keep_in_reach(tree, self, node, self.in_reach[tree.parent[node]])
                count_work(self.counter, self.in_reach[tree.parent[node]])
            if not in_reach:
                node = unsigned(tree.after[node])
                continue
            self.in_reach[node] = in_reach
            if tree.size[node] <= LEAF_SIZE:
                taken = _reached_in(tree, self, node)
                _remove(tree, self.bits, node, taken)
                while taken:
                    self.claimed[unsigned(count)] = tree.start[node] + lowest_bit(taken)
                    count += 1
                    taken &= taken - unsigned(1)
            node += unsigned(1)
        if self.in_row_order:
            _sort_by_row(tree, self.claimed[:count], self.counter)
        return count


def all_unclaimed(tree: Tree, eps: float, core: Mask, in_row_order: bool) -> Search:
    nodes = len(tree.size)
    return Search(
        *(tree, eps, core, in_row_order),
        bits=~unsigned(0) >> (LEAF_SIZE - np.minimum(tree.size, LEAF_SIZE)),
        claimed=np.empty_like(tree.rows),
        leaves=np.empty(nodes, np.uint32),
        members=np.empty(nodes, np.uint64),
        boxes=np.empty_like(tree.boxes),
        limits=np.empty(nodes),
        batches=np.empty(nodes, np.uint32),
        in_reach=np.empty(nodes, np.int64),
        counter=search_counter(tree) // FOR_GENERATOR,
    )


@inlined
def _form_batches(tree: Tree, search: Search, points: Integers) -> int:
    """Group the core points by leaf, and count the groups."""
    count = end = 0
    while end < len(points):
        begin, leaf, members = end, tree.leaf[points[end]], unsigned(0)
        while end < len(points) and tree.leaf[points[unsigned(end)]] == leaf:
            point = points[unsigned(end)]
            members |= unsigned(search.core[point]) << unsigned(point - tree.start[leaf])
            end += 1
        for axis in range(len(tree.axes)):
            low, high = np.inf, -np.inf
            for index in range(begin, end):
                low, high = widened(low, high, tree.columns[axis, points[unsigned(index)]])
            search.boxes[count, LOW, axis], search.boxes[count, HIGH, axis] = low, high
        search.leaves[count], search.members[count], search.batches[count] = leaf, members, count
        search.limits[count] = limits_in(tree, leaf, search.eps)[1]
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
def _keep_in_reach(tree: Tree, search: Search, node: int, count: int) -> int:
    """Of the first `count` batches, move those that may reach a node to the front, and count them."""
    batches, kept = search.batches, 0
    for index in range(count):
        batch = batches[index]
        box = box_of(search.boxes, batch)
        if tree.farthest_in(node, box) <= total_of(search.eps, tree.p):  # this one takes the whole node
            batches[index], batches[0] = batches[0], batch
            return 1
        # Swapping always and advancing sometimes avoids a branch that the processor could not predict.
        batches[index], batches[unsigned(kept)] = batches[unsigned(kept)], batch
        kept += tree.nearest_in(node, box) <= search.limits[batch]
    return kept


@inlined
def _reached_in(tree: Tree, search: Search, leaf: int) -> int:
    """The unclaimed points of a leaf that its batches reach, one bit each."""
    before: int = search.bits[leaf]
    left = before
    for index in range(search.in_reach[leaf]):
        batch = search.batches[index]
        home, members, limit = unsigned(search.leaves[batch]), search.members[batch], search.limits[batch]
        # Trying the points of each side against the other's box spares most pairs, and all of a dense rim
        # that is just out of reach.
        wanted = left & _near_box(tree, leaf, box_of(search.boxes, batch), limit)
        if wanted:
            members &= _near_box(tree, home, box_of(tree.boxes, leaf), limit)
        count_work(search.counter, LEAF_SIZE * (2 + (bit_count(members) if wanted else 0)))
        while members and wanted & left:
            point = tree.start[home] + lowest_bit(members)
            left &= ~neighbours_in(tree, leaf, point, limit_at(tree, point, search.eps))
            members &= members - unsigned(1)
        if not left:
            break
    return before ^ left


@inlined
def _near_box(tree: Tree, leaf: int, box: Box, limit: float) -> int:
    """The points from a leaf's start on that may be in reach of a box, one bit each."""
    bits: int = unsigned(0)
    for slot in range(LEAF_SIZE):
        total = rough_total(gap, tree.point_box(tree.start[leaf] + slot), box, tree.axes, tree.p)
        bits |= unsigned(total <= limit) << unsigned(slot)
    return bits


@inlined
def _remove(tree: Tree, bits: Integers, node: int, taken: int) -> None:
    bits[node] ^= taken
    while node != ROOT and not bits[node]:
        node = tree.parent[node]
        bits[node] = bits[node + 1] | bits[tree.after[node + 1]]


@inlined
def _sort_by_row(tree: Tree, points: Integers, counter: Integers) -> None:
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
