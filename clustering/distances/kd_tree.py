"""A k-d tree: the points, sorted so that each node of the tree is one run of them, inside one box."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, inlined, unsigned
from clustering.compiled.methods import inlined_methods
from clustering.compiled.parallel import CORES, in_parallel
from clustering.distances.minkowski import Box, Power, as_power, greatest_total, least_total, total_between
from clustering.distances.space import distance_work
from clustering.pauses import SCALAR_WORK

LEAF_SIZE = 64  # so that any set of a leaf's points is the bits of one integer
ROOT = 0
LOW, HIGH = 0, 1
PARALLEL_SIZE = 20_000  # fewer points are not worth a second thread
POINTS_PER_CELL = 8
MOST_CELLS = 2**16  # in one pass of the sort, so that their tally fits in the cache

Axes = tuple[int, int] | Integers  # a tuple's length is known when compiling, which unrolls loops over it


@inlined_methods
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

    def sibling(self, node: int) -> int:
        first_child: int = unsigned(self.parent[node] + 1)
        return unsigned(self.after[node]) if node == first_child else first_child

    def point_box(self, point: int) -> Box:
        """Views, with the same rule as `box_of`."""
        return self.columns[:, point], self.columns[:, point]

    def point_total(self, point: int, other: int, p: Power) -> float:
        return total_between(self.columns[:, point], self.columns[:, other], self.axes, p)

    def nearest_in(self, node: int, box: Box) -> float:
        """The least total between a node's box and another."""
        return least_total(box, box_of(self.boxes, node), self.axes, self.p)

    def farthest_in(self, node: int, box: Box) -> float:
        return greatest_total(box, box_of(self.boxes, node), self.axes, self.p)


def build_tree(columns: Floats, p: float = 2.0) -> Tree:
    dimensions, count = columns.shape
    columns = np.ascontiguousarray(columns)
    rows = np.arange(count, dtype=np.uint32)
    nodes, pending = np.empty((2, 2 * count, 2), np.int64)  # for the worst case; the rest is never touched
    grid, counter = _empty_grid(dimensions, count), work_counter(SCALAR_WORK * dimensions)
    found = _split(columns, rows, grid, pending, nodes, counter)
    del grid
    start, size = np.array(nodes[:found].T, np.uint32, order="C")
    tree = Tree(
        axes=(0, 1) if dimensions == 2 else np.arange(dimensions),
        p=as_power(p),
        columns=np.zeros((dimensions, count + LEAF_SIZE)),
        points=np.empty_like(rows),
        rows=rows,
        leaf=np.empty_like(rows),
        start=start,
        size=size,
        parent=np.zeros_like(start),
        after=np.empty_like(start),
        boxes=np.empty((len(start), 2, dimensions)),
    )
    in_parallel(lambda leaves: _fill_leaves(tree, leaves, columns), shares_of_leaves(tree))
    _link_nodes(tree)
    return tree


def search_counter(tree: Tree) -> Integers:
    """For `count_work` in a search of a tree, which compares points an axis at a time."""
    return work_counter(SCALAR_WORK * distance_work(len(tree.axes), tree.p or 2))


def shares_of_leaves(tree: Tree) -> list[Integers]:
    """The leaves, shared out between as many threads as are worth using."""
    leaves = np.flatnonzero(tree.size <= LEAF_SIZE).astype(np.uint32)
    return [leaves] if len(tree.rows) < PARALLEL_SIZE else np.array_split(leaves, CORES)


@inlined
def box_of(boxes: Floats, node: int) -> Box:
    """Not for a plain `kernel`, which would release these views though it does not own them."""
    return boxes[node, LOW], boxes[node, HIGH]


@inlined
def place_to_box(place: Floats, boxes: Floats, node: int, p: Power) -> tuple[float, float]:
    """The least and the greatest total from any place to a node's box. Any kernel may call this."""
    box = box_of(boxes, node)
    return least_total((place, place), box, place, p), greatest_total((place, place), box, place, p)


class _Grid(NamedTuple):
    """Room to sort a run of points into the cells that come of halving their box again and again.

    A cell's number has a bit for each halving, the first one highest, which is set in the upper half.
    """

    cells: Integers  # by point
    unsorted: Integers  # the run's rows
    tally: Integers  # by cell
    box: Floats  # LOW or HIGH, and axis
    sides: Floats  # of a cell, by axis
    axis_bits: Integers  # by axis: the bits for the halvings across it
    slab_bits: Integers  # by slab along one axis: its part of a cell's number


def _empty_grid(dimensions: int, count: int) -> _Grid:
    cells, unsorted, tally, slab_bits = np.zeros((4, count), np.uint32)
    box, sides = np.empty((2, dimensions)), np.empty(dimensions)
    return _Grid(cells, unsorted, tally, box, sides, np.empty(dimensions, np.int64), slab_bits)


@in_place_kernel
def _split(
    columns: Floats, rows: Integers, grid: _Grid, pending: Integers, nodes: Integers, counter: Integers
) -> int:
    """Halve boxes across their longest side until each is a leaf, sorting `rows` to match.

    Writes each node's start and size in `nodes`, and counts them. `pending` is a stack of the same.
    """
    count, top = 0, 0
    pending[0, 0], pending[0, 1] = 0, len(rows)
    while top >= 0:
        start, size = pending[top, 0], pending[top, 1]
        nodes[count, 0], nodes[count, 1] = start, size
        count += 1
        if size <= LEAF_SIZE:
            top -= 1
            continue
        if grid.cells[start] == grid.cells[start + size - 1]:  # the grid so far does not part these points
            _sort_into_cells(columns, rows, grid, start, start + size)
            count_work(counter, size)
        middle = _upper_half(grid.cells, start, start + size - 1)
        pending[top, 0], pending[top, 1] = middle, start + size - middle
        pending[top + 1, 0], pending[top + 1, 1] = start, middle - start
        top += 1
    return count


@inlined
def _upper_half(cells: Integers, first: int, last: int) -> int:
    """Where the first halving that parts two points falls between them, by bisection."""
    lowest, highest = cells[first], cells[last]
    while last - first > 1:
        middle = (first + last) // 2
        if cells[middle] ^ lowest < cells[middle] ^ highest:
            first = middle
        else:
            last = middle
    return last


@inlined
def _sort_into_cells(columns: Floats, rows: Integers, grid: _Grid, start: int, end: int) -> None:
    """A counting sort, which does many halvings in a few passes over the points."""
    for axis in range(len(columns)):
        low, high = np.inf, -np.inf
        for point in range(start, end):
            low, high = widened(low, high, columns[axis, rows[unsigned(point)]])
        grid.box[LOW, axis], grid.box[HIGH, axis] = low, high
    cell_count = _plan_halvings(grid, end - start)
    if cell_count == 1:  # the points are identical, so any split will do
        for point in range(start, end):
            grid.cells[point] = (point - start) // LEAF_SIZE
        return

    for point in range(start, end):
        grid.cells[unsigned(point)], grid.unsorted[unsigned(point)] = 0, rows[unsigned(point)]
    for axis in range(len(columns)):
        if grid.axis_bits[axis]:
            _place_along(columns, axis, grid, start, end)

    for cell in range(cell_count):
        grid.tally[cell] = 0
    for point in range(start, end):
        grid.tally[grid.cells[unsigned(point)]] += 1
    place = start
    for cell in range(cell_count):
        grid.tally[cell], place = place, place + grid.tally[cell]
    for point in range(start, end):
        cell = grid.cells[unsigned(point)]
        rows[grid.tally[cell]] = grid.unsorted[unsigned(point)]
        grid.tally[cell] += 1
    for cell in range(cell_count):
        for point in range(start, grid.tally[cell]):
            grid.cells[unsigned(point)] = cell
        start = grid.tally[cell]


@inlined
def _plan_halvings(grid: _Grid, size: int) -> int:
    """Halve the longest side until a cell has a few points on average. Returns the number of cells."""
    for axis in range(len(grid.sides)):
        grid.sides[axis], grid.axis_bits[axis] = grid.box[HIGH, axis] - grid.box[LOW, axis], 0
    cell_count = 1
    while cell_count < min(size // POINTS_PER_CELL, MOST_CELLS):
        longest = 0
        for axis in range(len(grid.sides)):
            longest = axis if grid.sides[axis] > grid.sides[longest] else longest
        if grid.sides[longest] == 0:
            break
        for axis in range(len(grid.sides)):
            grid.axis_bits[axis] = 2 * grid.axis_bits[axis] + (axis == longest)
        grid.sides[longest] /= 2
        cell_count *= 2
    return cell_count


@inlined
def _place_along(columns: Floats, axis: int, grid: _Grid, start: int, end: int) -> None:
    """Add one axis's bits to each point's cell."""
    bits, last = grid.axis_bits[axis], 0
    while grid.slab_bits[last] != bits:  # count from 0, using only those bits
        grid.slab_bits[last + 1] = (grid.slab_bits[last] - bits) & bits
        last += 1
    low, width = grid.box[LOW, axis], grid.box[HIGH, axis] - grid.box[LOW, axis]
    for point in range(start, end):
        slab = int((columns[axis, grid.unsorted[unsigned(point)]] - low) / width * (last + 1))
        grid.cells[unsigned(point)] |= grid.slab_bits[unsigned(min(slab, last))]


@inlined
def widened(low: float, high: float, value: float) -> tuple[float, float]:
    """A range that takes in the value too, spelled so that it compiles to two instructions."""
    return value if value < low else low, value if value > high else high


@in_place_kernel
def _fill_leaves(tree: Tree, leaves: Integers, columns: Floats) -> None:
    """Copy in the points of some leaves, and fit the leaves' boxes to them."""
    for axis in range(len(tree.axes)):
        for leaf in leaves:
            low, high = np.inf, -np.inf
            for point in range(tree.start[leaf], tree.start[leaf] + tree.size[leaf]):
                tree.columns[axis, point] = value = columns[axis, tree.rows[point]]
                low, high = widened(low, high, value)
            tree.boxes[leaf, LOW, axis], tree.boxes[leaf, HIGH, axis] = low, high
    for leaf in leaves:
        for point in range(tree.start[leaf], tree.start[leaf] + tree.size[leaf]):
            tree.leaf[point], tree.points[tree.rows[point]] = leaf, point


@in_place_kernel
def _link_nodes(tree: Tree) -> None:
    """Fill in the links and the boxes above the leaves, children before parents."""
    boxes = tree.boxes
    for node in range(len(tree.start) - 1, -1, -1):
        if tree.size[node] <= LEAF_SIZE:
            tree.after[node] = node + 1
            continue
        left, right = node + 1, tree.after[node + 1]
        tree.after[node] = tree.after[right]
        tree.parent[left] = tree.parent[right] = node
        for axis in range(len(tree.axes)):
            boxes[node, LOW, axis] = min(boxes[left, LOW, axis], boxes[right, LOW, axis])
            boxes[node, HIGH, axis] = max(boxes[left, HIGH, axis], boxes[right, HIGH, axis])
