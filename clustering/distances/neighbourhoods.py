"""What "within eps" means, and how many points of a k-d tree are within eps of each.

Distances are compared as "totals": squared if Euclidean, or else as they are. All their arithmetic is in
`_add_axis` and `_limit`. A box is measured with the same steps as a point, so the two agree.
"""

import math

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, inlined, unsigned
from clustering.compiled.parallel import in_parallel
from clustering.distances.kd_tree import (
    HIGH,
    LEAF_SIZE,
    LOW,
    ROOT,
    Axes,
    Power,
    Tree,
    as_power,
    search_counter,
    shares_of_leaves,
    sibling,
)

ROUNDING = 2 * float(np.finfo(np.float64).eps)  # of two coordinates, each rounded twice
LARGEST_ALLOWANCE = 0.01  # of eps: a huge value in one column must not blur the others


@inlined
def _add_axis(total: float, difference: float, p: Power) -> float:
    if p is None:
        return total + difference * difference
    if p == 1:
        return total + abs(difference)
    if p == np.inf:
        return max(total, abs(difference))
    return _combine(total, abs(difference), p)


@inlined
def _combine(a: float, b: float, p: float) -> float:
    """(aᵖ + bᵖ)^(1/p), in a form that no p can overflow."""
    small, large = min(a, b), max(a, b)
    return large * math.pow(1 + math.pow(small / large, p), 1 / p) if small else large


@inlined
def total_of(distance: float, p: Power) -> float:
    return _add_axis(0.0, distance, p)


@inlined
def _limit(eps: float, magnitude: float, p: Power) -> float:
    """The largest total that is within eps of a point whose coordinates' sizes add up to `magnitude`.

    In binary, 0.8 - 0.7 is above 0.1. The allowance for that depends only on the point at the centre, so a
    far outlier does not widen anyone else's neighbourhood.
    """
    return total_of(eps + min(ROUNDING * (magnitude + 4 * eps), LARGEST_ALLOWANCE * eps), p)


def neighbourhoods(columns: Floats, eps: float, p: float = 2.0) -> Mask:
    """An n×n mask, for small n: row i marks the neighbours of point i, itself included."""
    mask = np.empty((columns.shape[1], columns.shape[1]), np.bool_)
    columns = np.array(columns, np.float64, order="C")
    counter = search_counter(len(columns), p)
    _compare_all(columns, np.arange(len(columns)), as_power(p), float(eps), mask, counter)
    return mask


@in_place_kernel
def _compare_all(columns: Floats, axes: Axes, p: Power, eps: float, mask: Mask, counter: Integers) -> None:
    for point in range(len(mask)):
        count_work(counter, len(mask))
        limit = limit_at(columns, axes, p, point, eps)
        for other in range(len(mask)):
            mask[point, other] = _is_within(columns, axes, p, point, other, limit)


@inlined
def limit_at(columns: Floats, axes: Axes, p: Power, point: int, eps: float) -> float:
    return _limit(eps, magnitude_at(columns, axes, point), p)


@inlined
def magnitude_at(columns: Floats, axes: Axes, point: int) -> float:
    magnitude = 0.0
    for axis in range(len(axes)):
        magnitude += abs(columns[axis, point])
    return magnitude


@inlined
def limits_in(tree: Tree, node: int, eps: float) -> tuple[float, float]:
    """The smallest and the largest limit of a point in a node's box."""
    least = most = 0.0
    for axis in range(len(tree.axes)):
        low, high = tree.boxes[node, LOW, axis], tree.boxes[node, HIGH, axis]
        least += _gap(low, -high)
        most += max(-low, high)
    return _limit(eps, least, tree.p), _limit(eps, most, tree.p)


@inlined
def total_between(columns: Floats, axes: Axes, p: Power, point: int, other: int) -> float:
    total = 0.0
    for axis in range(len(axes)):
        total = _add_axis(total, columns[axis, other] - columns[axis, point], p)
    return total


@inlined
def _is_within(columns: Floats, axes: Axes, p: Power, point: int, other: int, limit: float) -> bool:
    if p is not None and 1 < p < np.inf:
        # Powers are slow, and the distances for p = ∞ and p = 1, which lie on either side, settle most pairs.
        if total_between(columns, axes, np.inf, point, other) > limit:
            return False
        if total_between(columns, axes, 1.0, point, other) <= limit:
            return True
    return total_between(columns, axes, p, point, other) <= limit


@inlined
def _gap(ahead: float, behind: float) -> float:
    """max(ahead, behind, 0), spelled so that it compiles to two instructions."""
    larger = ahead if ahead > behind else behind
    return larger if larger > 0.0 else 0.0


@inlined
def point_to_box(tree: Tree, point: int, node: int) -> tuple[float, float]:
    """The totals from a point to the nearest and the farthest place in a node's box."""
    return _point_to(tree, point, tree.boxes, node)


@inlined
def _point_to(tree: Tree, point: int, boxes: Floats, box: int) -> tuple[float, float]:
    nearest = farthest = 0.0
    for axis in range(len(tree.axes)):
        ahead = boxes[box, LOW, axis] - tree.columns[axis, point]
        behind = tree.columns[axis, point] - boxes[box, HIGH, axis]
        nearest = _add_axis(nearest, _gap(ahead, behind), tree.p)
        farthest = _add_axis(farthest, min(ahead, behind), tree.p)
    return nearest, farthest


@inlined
def between_boxes(tree: Tree, boxes: Floats, box: int, node: int) -> tuple[float, float]:
    """The smallest and the largest total between places in one of `boxes` and in a node's box."""
    nearest = farthest = 0.0
    for axis in range(len(tree.axes)):
        ahead = tree.boxes[node, LOW, axis] - boxes[box, HIGH, axis]
        behind = boxes[box, LOW, axis] - tree.boxes[node, HIGH, axis]
        nearest = _add_axis(nearest, _gap(ahead, behind), tree.p)
        farthest = _add_axis(farthest, min(ahead, behind), tree.p)
    return nearest, farthest


@inlined
def neighbours_in(tree: Tree, leaf: int, point: int, limit: float) -> int:
    """A point's neighbours in a leaf, one bit each. Always reading a full leaf's worth lets it vectorise."""
    bits: int = unsigned(0)
    for slot in range(LEAF_SIZE):
        near = _is_within(tree.columns, tree.axes, tree.p, point, tree.start[leaf] + slot, limit)
        bits |= unsigned(near) << unsigned(slot)
    beyond: int = unsigned(LEAF_SIZE - tree.size[leaf])
    return bits << beyond >> beyond


@inlined
def near_box_in(tree: Tree, leaf: int, boxes: Floats, box: int, limit: float) -> int:
    """The points from a leaf's start on that are in reach of one of `boxes`, one bit each."""
    bits: int = unsigned(0)
    for slot in range(LEAF_SIZE):
        bits |= unsigned(_point_to(tree, tree.start[leaf] + slot, boxes, box)[0] <= limit) << unsigned(slot)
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
    """The size of each point's neighbourhood, itself included.

    With `enough`, counting stops as soon as it is clear whether the size reaches that number.
    """
    counts = np.empty(len(tree.rows), np.int32)
    least, most = (0, len(counts)) if enough is None else (enough, enough)

    def count_in(leaves: Integers) -> None:
        counter = search_counter(len(tree.axes), tree.p)
        _count(tree, leaves, eps, least, most, np.empty_like(tree.start), counts, counter)

    in_parallel(count_in, shares_of_leaves(tree))
    return counts


@in_place_kernel
def _count(
    tree: Tree,
    leaves: Integers,
    eps: float,
    least: int,
    most: int,
    doubtful: Integers,
    counts: Integers,
    counter: Integers,
) -> None:
    """Fill in `counts` for some leaves. A count is exact between `least` and `most`."""
    for leaf in leaves:
        sure, possible, listed = _survey(tree, unsigned(leaf), eps, most, doubtful)
        count_work(counter, LEAF_SIZE * (1 + listed))
        for slot in range(tree.size[leaf]):
            point = tree.start[leaf] + slot
            limit = limit_at(tree.columns, tree.axes, tree.p, point, eps)
            count, searched = sure, 0
            for index in range(listed if possible >= least else 0):
                if count >= most:
                    break
                count += _count_below(tree, unsigned(doubtful[index]), point, limit, most - count)
                searched += tree.size[doubtful[index]]
            counts[point] = count
            count_work(counter, searched)


@inlined
def _survey(tree: Tree, leaf: int, eps: float, most: int, doubtful: Integers) -> tuple[int, int, int]:
    """Work that all of a leaf's points share. It goes outward from the leaf, so near nodes come first.

    Returns how many neighbours each point surely has, how many it may have, and the number of nodes
    listed in `doubtful`, which make the difference.
    """
    inner, outer = limits_in(tree, leaf, eps)
    width = between_boxes(tree, tree.boxes, leaf, leaf)[1]
    sure = unsure = listed = 0
    searched = branch = leaf
    while True:
        node = branch
        while node < tree.after[branch] and sure < most:
            nearest, farthest = between_boxes(tree, tree.boxes, leaf, node)
            if farthest <= inner:
                sure += tree.size[node]
            elif nearest <= outer:
                if tree.size[node] > LEAF_SIZE and between_boxes(tree, tree.boxes, node, node)[1] > width:
                    node = unsigned(node + 1)
                    continue
                unsure += tree.size[node]
                doubtful[listed] = node
                listed += 1
            node = tree.after[node]
        if searched == ROOT or sure >= most:
            return sure, sure + unsure, listed
        branch, searched = sibling(tree, searched), unsigned(tree.parent[searched])


@inlined
def _count_below(tree: Tree, branch: int, point: int, limit: float, most: int) -> int:
    count = 0
    node = branch
    while node < tree.after[branch] and count < most:
        nearest, farthest = point_to_box(tree, point, node)
        if nearest <= limit:
            if farthest <= limit:
                count += tree.size[node]
            elif tree.size[node] <= LEAF_SIZE:
                count += bit_count(neighbours_in(tree, node, point, limit))
            else:
                node = unsigned(node + 1)
                continue
        node = tree.after[node]
    return count
