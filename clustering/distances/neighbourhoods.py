"""Which points of a k-d tree are within eps of a point, and how many."""

import numpy as np

from clustering.arrays import Integers, Mask
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, inlined, unsigned
from clustering.compiled.parallel import in_parallel
from clustering.distances.kd_tree import (
    HIGH,
    LEAF_SIZE,
    LOW,
    ROOT,
    Tree,
    box_of,
    search_counter,
    shares_of_leaves,
)
from clustering.distances.minkowski import difference, larger, rough_total, takes_powers, total_of
from clustering.distances.rounding import magnitude_of, reach

type _Scratch = tuple[Integers, Integers]  # one thread's: a list of nodes, and its work counter


def neighbourhoods(tree: Tree, points: Integers, others: Integers, eps: float) -> Mask:
    mask = np.empty((len(points), len(others)), np.bool_)
    _compare_all(tree, points.astype(np.uint32), others.astype(np.uint32), eps, mask, search_counter(tree))
    return mask


@in_place_kernel
def _compare_all(
    tree: Tree, points: Integers, others: Integers, eps: float, mask: Mask, counter: Integers
) -> None:
    for row, point in enumerate(points):
        count_work(counter, len(others))
        limit = limit_at(tree, point, eps)
        for column in range(len(others)):
            mask[row, column] = _is_roughly_within(tree, point, others[column], limit)
        for column in range(len(others) if takes_powers(tree.p) else 0):
            mask[row, column] = mask[row, column] and _is_within_by_powers(tree, point, others[column], limit)


@inlined
def limit_at(tree: Tree, point: int, eps: float) -> float:
    """The largest total that is within eps of a point."""
    return total_of(reach(eps, magnitude_of(tree.columns[:, point], tree.axes)), tree.p)


@inlined
def limits_in(tree: Tree, node: int, eps: float) -> tuple[float, float]:
    """The smallest and the largest limit of a point in a node's box."""
    least = most = 0.0
    for axis in range(len(tree.axes)):
        low, high = tree.boxes[node, LOW, axis], tree.boxes[node, HIGH, axis]
        least += larger(larger(low, -high), 0.0)
        most += larger(-low, high)
    return total_of(reach(eps, least), tree.p), total_of(reach(eps, most), tree.p)


@inlined
def _is_roughly_within(tree: Tree, point: int, other: int, limit: float) -> bool:
    return rough_total(difference, tree.columns[:, point], tree.columns[:, other], tree.axes, tree.p) <= limit


@inlined
def _is_within_by_powers(tree: Tree, point: int, other: int, limit: float) -> bool:
    """Powers are slow, and the distance for p = 1, which is never smaller, settles many pairs."""
    return tree.point_total(point, other, 1.0) <= limit or tree.point_total(point, other, tree.p) <= limit


@inlined
def neighbours_in(tree: Tree, leaf: int, point: int, limit: float) -> int:
    """A point's neighbours in a leaf, one bit each. Always reading a full leaf's worth lets it vectorise."""
    bits: int = unsigned(0)
    for slot in range(LEAF_SIZE):
        bits |= unsigned(_is_roughly_within(tree, point, tree.start[leaf] + slot, limit)) << unsigned(slot)
    beyond: int = unsigned(LEAF_SIZE - tree.size[leaf])
    bits = bits << beyond >> beyond
    for slot in range(tree.size[leaf] if takes_powers(tree.p) else 0):
        bit = unsigned(1) << unsigned(slot)
        if bits & bit and not _is_within_by_powers(tree, point, tree.start[leaf] + slot, limit):
            bits ^= bit
    return bits


@inlined
def bit_count(bits: int) -> int:
    count = 0
    while bits:  # the compiler knows this loop, and makes it one instruction
        bits &= bits - unsigned(1)
        count += 1
    return count


@inlined
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return bit_count(~bits & (bits - unsigned(1)))


def count_neighbours(tree: Tree, eps: float, enough: int | None = None) -> Integers:
    """With `enough`, counting stops as soon as it is clear whether a point has that many."""
    counts = np.empty(len(tree.rows), np.int32)
    exact = (0, len(counts)) if enough is None else (enough, enough)

    def count_in(leaves: Integers) -> None:
        _count(tree, leaves, eps, exact, counts, (np.empty_like(tree.start), search_counter(tree)))

    in_parallel(count_in, shares_of_leaves(tree))
    return counts


@in_place_kernel
def _count(
    tree: Tree, leaves: Integers, eps: float, exact: tuple[int, int], counts: Integers, scratch: _Scratch
) -> None:
    """Fill in `counts` for some leaves. A count is only exact in the range `exact`."""
    (least, most), (doubtful, counter) = exact, scratch
    for leaf in leaves:
        sure, possible, listed = _count_for_leaf(tree, unsigned(leaf), eps, most, doubtful)
        count_work(counter, LEAF_SIZE * (1 + listed))
        for slot in range(tree.size[leaf]):
            point = tree.start[leaf] + slot
            limit = limit_at(tree, point, eps)
            count, searched = sure, 0
            for index in range(listed if possible >= least else 0):
                if count >= most:
                    break
                count += _count_below(tree, unsigned(doubtful[index]), point, limit, most - count)
                searched += tree.size[doubtful[index]]
            counts[point] = count
            count_work(counter, searched)


@inlined
def _count_for_leaf(tree: Tree, leaf: int, eps: float, most: int, doubtful: Integers) -> tuple[int, int, int]:
    """Work that all of a leaf's points share. It goes outward from the leaf, so near nodes come first.

    Returns how many neighbours each point surely has, how many it may have, and the number of nodes
    listed in `doubtful`, which make the difference.
    """
    inner, outer = limits_in(tree, leaf, eps)
    box = box_of(tree.boxes, leaf)
    width = tree.farthest_in(leaf, box)
    sure = unsure = listed = 0
    searched = branch = leaf
    while True:
        node = branch
        while node < tree.after[branch] and sure < most:
            if tree.nearest_in(node, box) > outer:
                pass
            elif tree.farthest_in(node, box) <= inner:
                sure += tree.size[node]
            else:
                if tree.size[node] > LEAF_SIZE and tree.farthest_in(node, box_of(tree.boxes, node)) > width:
                    node = unsigned(node + 1)
                    continue
                unsure += tree.size[node]
                doubtful[listed] = node
                listed += 1
            node = tree.after[node]
        if searched == ROOT or sure >= most:
            return sure, sure + unsure, listed
        branch, searched = tree.sibling(searched), unsigned(tree.parent[searched])


@inlined
def _count_below(tree: Tree, branch: int, point: int, limit: float, most: int) -> int:
    count, node, box = 0, branch, tree.point_box(point)
    while node < tree.after[branch] and count < most:
        if tree.nearest_in(node, box) <= limit:
            if tree.farthest_in(node, box) <= limit:
                count += tree.size[node]
            elif tree.size[node] <= LEAF_SIZE:
                count += bit_count(neighbours_in(tree, node, point, limit))
            else:
                node = unsigned(node + 1)
                continue
        node = tree.after[node]
    return count
