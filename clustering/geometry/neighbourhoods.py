"""Which points are within eps of a point: the one comparison, and the searches of a k-d tree that use it."""

from typing import NamedTuple

import numpy as np

from clustering.geometry.compiled import CORES, Floats, Integers, Mask, in_parallel, kernel
from clustering.geometry.kd_tree import HIGH, LEAF_SIZE, LOW, PARALLEL_SIZE, Tree, unsigned

ROUNDING = 2 * float(np.finfo(np.float64).eps)
LARGEST_ALLOWANCE = 0.01
NEARBY_NODES = 31


@kernel
def _add_axis(total, difference):
    return total + difference * difference


@kernel
def _limit(eps, magnitude):
    return _add_axis(0.0, eps + min(ROUNDING * (magnitude + 4 * eps), LARGEST_ALLOWANCE * eps))


def neighbourhoods(columns: Floats, eps: float) -> Mask:
    """An n×n mask, for small n: row i marks the neighbours of point i, itself included."""
    mask = np.empty((columns.shape[1],) * 2, np.bool_)
    _compare_all(columns, float(eps), mask)
    return mask


@kernel
def _compare_all(columns, eps, mask):
    for point in range(len(mask)):
        magnitude = 0.0
        for axis in range(len(columns)):
            magnitude += abs(columns[axis, point])
        for other in range(len(mask)):
            total = 0.0
            for axis in range(len(columns)):
                total = _add_axis(total, columns[axis, other] - columns[axis, point])
            mask[point, other] = total <= _limit(eps, magnitude)


@kernel
def _point_limit(tree, point, eps):
    magnitude = 0.0
    for axis in range(len(tree.axes)):
        magnitude += abs(tree.columns[axis, point])
    return _limit(eps, magnitude)


@kernel
def _box_limit(tree, node, eps):
    magnitude = 0.0
    for axis in range(len(tree.axes)):
        magnitude += max(-tree.boxes[node, LOW, axis], tree.boxes[node, HIGH, axis])
    return _limit(eps, magnitude)


@kernel
def _point_to_box(tree, point, node):
    total = 0.0
    for axis in range(len(tree.axes)):
        value = tree.columns[axis, point]
        total = _add_axis(
            total, max(tree.boxes[node, LOW, axis] - value, value - tree.boxes[node, HIGH, axis], 0.0)
        )
    return total


@kernel
def _box_to_box(tree, a, b):
    nearest = farthest = 0.0
    for axis in range(len(tree.axes)):
        ahead = tree.boxes[b, LOW, axis] - tree.boxes[a, HIGH, axis]
        behind = tree.boxes[a, LOW, axis] - tree.boxes[b, HIGH, axis]
        nearest = _add_axis(nearest, max(ahead, behind, 0.0))
        farthest = _add_axis(farthest, min(ahead, behind))
    return nearest, farthest


@kernel
def _scan(tree, point, leaf, limit):
    start = tree.start[leaf]
    bits = unsigned(0)
    for slot in range(tree.size[leaf]):
        total = 0.0
        for axis in range(len(tree.axes)):
            total = _add_axis(total, tree.columns[axis, start + slot] - tree.columns[axis, point])
        bits |= unsigned(total <= limit) << unsigned(slot)
    return bits


@kernel
def _bit_count(bits):
    count = 0
    while bits:
        bits &= bits - unsigned(1)
        count += 1
    return count


def count_neighbours(tree, eps, least, most):
    counts = np.empty(len(tree.rows), np.int32)
    leaves = np.flatnonzero(tree.size <= LEAF_SIZE).astype(np.uint32)
    parts = np.array_split(leaves, 1 if len(counts) < PARALLEL_SIZE else CORES)
    in_parallel(lambda part: _count(tree, eps, least, most, part, np.empty_like(leaves), counts), parts)
    return counts


@kernel
def _count(tree, eps, least, most, leaves, doubtful, counts):
    for leaf in leaves:
        outer, inner = _box_limit(tree, leaf, eps), _limit(eps, 0.0)
        sure = possible = found = 0
        top = branch = np.int64(leaf)
        while True:
            node = branch
            while node < tree.after[branch] and sure < most:
                nearest, farthest = _box_to_box(tree, leaf, unsigned(node))
                if nearest <= outer:
                    if farthest <= inner:
                        sure += tree.size[node]
                    elif tree.size[node] > LEAF_SIZE:
                        node += 1
                        continue
                    else:
                        doubtful[found] = node
                        found += 1
                        possible += tree.size[node]
                node = np.int64(tree.after[node])
            if top == 0 or sure >= most:
                break
            parent = np.int64(tree.parent[top])
            branch = np.int64(tree.after[top]) if top == parent + 1 else parent + 1
            top = parent
        if sure >= most or sure + possible < least:
            found = 0
        for slot in range(tree.size[leaf]):
            point = tree.start[leaf] + slot
            limit = _point_limit(tree, point, eps)
            count = sure
            for index in range(found):
                other = doubtful[unsigned(index)]
                if _point_to_box(tree, point, other) <= limit:
                    count += _bit_count(_scan(tree, point, other, limit))
                    if count >= most:
                        break
            counts[point] = count


class Unclaimed(NamedTuple):
    bits: Integers
    nearby: Integers
    found: Integers
    spare: Integers
    tally: Integers


def unclaimed_points(tree):
    nearby = np.zeros((len(tree.size), NEARBY_NODES + 1), np.uint32)
    nearby[:, 0] = 1
    bits = ~np.uint64(0) >> (64 - np.minimum(tree.size, LEAF_SIZE))
    return Unclaimed(
        bits,
        nearby,
        np.empty(len(tree.rows), np.uint64),
        np.empty(len(tree.rows), np.uint64),
        np.empty(257, np.uint32),
    )


@kernel
def claim(tree, unclaimed, point, eps):
    home = tree.leaf[point]
    nearby, bits = unclaimed.nearby, unclaimed.bits
    length = np.int64(nearby[home, 0])
    limit = _point_limit(tree, point, eps)
    count = 0
    index = 1
    while index <= length:
        branch = nearby[home, unsigned(index)]
        if not bits[branch]:
            nearby[home, unsigned(index)] = nearby[home, unsigned(length)]
            length -= 1
        elif _point_to_box(tree, point, branch) > limit:
            index += 1
        elif tree.size[branch] > LEAF_SIZE and length < NEARBY_NODES:
            nearby[home, index] = nearby[home, length]
            length -= 1
            outer = _box_limit(tree, home, eps)
            for child in (np.uint32(branch + 1), tree.after[branch + 1]):
                if _box_to_box(tree, home, child)[0] <= outer:
                    length += 1
                    nearby[home, length] = child
        else:
            index += 1
            node = branch
            while node < tree.after[branch]:
                if bits[node] and _point_to_box(tree, point, node) <= limit:
                    if tree.size[node] > LEAF_SIZE:
                        node = np.uint32(node + 1)
                        continue
                    taken = _scan(tree, point, node, limit) & bits[node]
                    bits[node] ^= taken
                    while taken:
                        other = tree.start[node] + unsigned(_bit_count(~taken & (taken - unsigned(1))))
                        unclaimed.found[unsigned(count)] = unsigned(tree.rows[other]) << unsigned(32) | other
                        count += 1
                        taken &= taken - unsigned(1)
                    above = node
                    while above and not bits[above]:
                        above = tree.parent[above]
                        bits[above] = bits[above + 1] | bits[tree.after[above + 1]]
                node = tree.after[node]
    nearby[home, 0] = length
    if count > 1:
        _sort(unclaimed.found, count, unclaimed.spare, unclaimed.tally)
    return count


@kernel
def _sort(keys, count, spare, tally):
    if count <= 48:
        for index in range(1, count):
            key = keys[index]
            while index and keys[unsigned(index - 1)] > key:
                keys[unsigned(index)] = keys[unsigned(index - 1)]
                index -= 1
            keys[unsigned(index)] = key
        return
    shift = 0
    while len(keys) >> shift:
        for digit in range(257):
            tally[digit] = 0
        for index in range(count):
            spare[index] = keys[index]
            tally[(keys[index] >> unsigned(32 + shift) & unsigned(255)) + unsigned(1)] += 1
        for digit in range(256):
            tally[digit + 1] += tally[digit]
        for index in range(count):
            bucket = spare[index] >> unsigned(32 + shift) & unsigned(255)
            keys[tally[bucket]] = spare[index]
            tally[bucket] += 1
        shift += 8
