"""A k-d tree: the points, sorted so that each node of the tree is one run of them, inside one box."""

from typing import Any, NamedTuple, cast

import numpy as np
from numba.extending import register_jitable

from clustering.geometry.compiled import CORES, Floats, Function, Integers, in_parallel, kernel

LEAF_SIZE = 64  # so that any set of a leaf's points is the bits of one integer
ROOT = 0
LOW, HIGH = 0, 1
PARALLEL_SIZE = 20_000  # fewer points are not worth a second thread

Axes = tuple[int, int] | Integers  # a tuple's length is known when compiling, which unrolls loops over it

# Minkowski's p, or None for 2. None is a type of its own, so Euclidean searches compile with no other case.
Power = float | None

# An unsigned index cannot count from the end, which saves compiled code a check on every access.
unsigned: Any = np.uint64


def inlined(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it. It cannot allocate or return an array.

    As a kernel of its own, it would count references to each array of the tree on every call.
    """
    return cast(Function, register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function))


class Tree(NamedTuple):
    """Nodes are in depth-first order: the children of `node` are `node + 1` and `after[node + 1]`.

    So a search needs no stack: `node + 1` goes into a node, and `after[node]` skips it.
    A "point" is a place in the tree's own order, where near points are near in memory too.
    """

    axes: Axes
    p: Power  # the distance that searches use
    columns: Floats  # padded, so that LEAF_SIZE values can be read from the start of any leaf
    points: Integers  # by row
    rows: Integers  # by point
    leaf: Integers  # by point
    start: Integers  # by node: its first point
    size: Integers  # by node: how many points
    parent: Integers  # by node
    after: Integers  # by node: the next node that is not below it
    boxes: Floats  # by node, LOW or HIGH, and axis


def as_power(p: float) -> Power:
    return None if p == 2 else float(p)


def build_tree(columns: Floats, p: float = 2.0) -> Tree:
    dimensions, count = columns.shape
    columns = np.pad(np.ascontiguousarray(columns), ((0, 0), (0, LEAF_SIZE)))
    rows = np.arange(count, dtype=np.uint32)
    start, size = np.array(_split_in_parallel(columns, rows, 0, count, 2 * CORES).T, order="C")
    tree = Tree(
        axes=(0, 1) if dimensions == 2 else np.arange(dimensions),
        p=as_power(p),
        columns=columns,
        points=np.empty_like(rows),
        rows=rows,
        leaf=np.empty_like(rows),
        start=start,
        size=size,
        parent=np.zeros_like(start),
        after=np.empty_like(start),
        boxes=np.empty((len(start), 2, dimensions)),
    )
    _link_nodes(tree)
    return tree


def _split_in_parallel(columns: Floats, rows: Integers, start: int, size: int, parts: int) -> Integers:
    """The start and size of a node and of every node below it."""
    whole = parts == 1 or size < PARALLEL_SIZE
    nodes = np.empty((2 * size, 2), np.uint32)  # room for the worst case; the unused part is never touched
    cells = np.empty((size if whole else 2, 2, len(columns)))
    pending = np.empty((len(cells), 2), np.int64)
    misplaced = np.empty(size + 1, np.uint32)
    count = _split(
        columns, rows, start, size, LEAF_SIZE if whole else size - 1, nodes, cells, pending, misplaced
    )
    if whole:
        return nodes[:count]
    halves = in_parallel(
        lambda half: _split_in_parallel(columns, rows, half[0], half[1], parts // 2), nodes[1:3].tolist()
    )
    return np.concatenate([nodes[:1], *halves])


@kernel
def _split(
    columns: Floats,
    rows: Integers,
    start: int,
    size: int,
    largest: int,
    nodes: Integers,
    cells: Floats,
    pending: Integers,
    misplaced: Integers,
) -> int:
    """Halve cells across their longest side until none has over `largest` points. Returns the node count.

    `pending` and `cells` are a stack of the nodes still to be split: their start and size, and their bounds.
    """
    count, top = 0, 0
    pending[0, 0], pending[0, 1] = start, size
    for side in range(len(columns)):
        cells[0, LOW, side], cells[0, HIGH, side] = _extent(columns, side, start, size)
    while top >= 0:
        start, size = pending[top, 0], pending[top, 1]
        nodes[count, 0], nodes[count, 1] = start, size
        count += 1
        if size <= largest:
            top -= 1
            continue

        axis, middle = _halve(cells, top)
        below = _partition(columns, rows, start, size, axis, middle, misplaced)
        if below in (0, size):  # the cell is mostly empty, so fit it to its points and try again
            for side in range(len(columns)):
                cells[top, LOW, side], cells[top, HIGH, side] = _extent(columns, side, start, size)
            axis, middle = _halve(cells, top)
            below = _partition(columns, rows, start, size, axis, middle, misplaced)
        if below == size:  # the points are identical
            below = size // 2

        for side in range(len(columns)):
            cells[top + 1, LOW, side] = cells[top, LOW, side]
            cells[top + 1, HIGH, side] = cells[top, HIGH, side]
        cells[top, LOW, axis] = cells[top + 1, HIGH, axis] = middle
        pending[top, 0], pending[top, 1] = start + below, size - below
        pending[top + 1, 0], pending[top + 1, 1] = start, below
        top += 1
    return count


@inlined
def _halve(cells: Floats, cell: int) -> tuple[int, float]:
    """The longest axis of a cell, and the middle of it."""
    axis, longest = 0, 0.0
    for side in range(cells.shape[2]):
        if cells[cell, HIGH, side] - cells[cell, LOW, side] > longest:
            axis, longest = side, cells[cell, HIGH, side] - cells[cell, LOW, side]
    low, high = cells[cell, LOW, axis], cells[cell, HIGH, axis]
    middle = (low + high) / 2
    return axis, middle if middle < high else low  # between neighbouring floats, the middle can round up


@inlined
def _partition(
    columns: Floats, rows: Integers, start: int, size: int, axis: int, middle: float, misplaced: Integers
) -> int:
    """Move the points at or below `middle` to the front, and count them. No branch depends on the data."""
    below = 0
    for point in range(start, start + size):
        below += columns[axis, unsigned(point)] <= middle
    found = 0
    for point in range(start, start + below):
        misplaced[unsigned(found)] = point
        found += columns[axis, unsigned(point)] > middle
    swaps = found
    for point in range(start + below, start + size):
        misplaced[unsigned(found)] = point
        found += columns[axis, unsigned(point)] <= middle

    for side in range(len(columns)):
        for swap in range(swaps):
            a, b = misplaced[unsigned(swap)], misplaced[unsigned(swaps + swap)]
            columns[side, a], columns[side, b] = columns[side, b], columns[side, a]
    for swap in range(swaps):
        a, b = misplaced[unsigned(swap)], misplaced[unsigned(swaps + swap)]
        rows[a], rows[b] = rows[b], rows[a]
    return below


@inlined
def _extent(columns: Floats, axis: int, start: int, size: int) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for point in range(start, start + size):
        value = columns[axis, unsigned(point)]
        low = value if value < low else low
        high = value if value > high else high
    return low, high


@kernel
def _link_nodes(tree: Tree) -> None:
    """Fill in the links and the tight boxes, children before parents."""
    boxes = tree.boxes
    for node in range(len(tree.start) - 1, -1, -1):
        start, size = tree.start[node], tree.size[node]
        if size <= LEAF_SIZE:
            tree.after[node] = node + 1
            for point in range(start, start + size):
                tree.leaf[unsigned(point)] = node
                tree.points[tree.rows[unsigned(point)]] = point
            for axis in range(len(tree.axes)):
                boxes[node, LOW, axis], boxes[node, HIGH, axis] = _extent(tree.columns, axis, start, size)
        else:
            left, right = node + 1, tree.after[node + 1]
            tree.after[node] = tree.after[right]
            tree.parent[left] = tree.parent[right] = node
            for axis in range(len(tree.axes)):
                boxes[node, LOW, axis] = min(boxes[left, LOW, axis], boxes[right, LOW, axis])
                boxes[node, HIGH, axis] = max(boxes[left, HIGH, axis], boxes[right, HIGH, axis])
