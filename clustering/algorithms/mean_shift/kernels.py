"""Round windows on a k-d tree: the mean of the points in one, and merging those points into its centre."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, kernel
from clustering.compiled.parallel import CORES, in_parallel
from clustering.compiled.vectorised import decay, row_dot, row_sum
from clustering.distances.kd_tree import LEAF_SIZE, LOW, ROOT, build_tree, place_to_box
from clustering.distances.minkowski import total_between, total_of
from clustering.distances.rounding import ARITHMETIC_ERROR, magnitude_of, reach
from clustering.pauses import SCALAR_WORK, pause, piece_size, pieces

GAUSSIAN_REACH = 6  # bandwidths. A point beyond would weigh less than 2e-8.
PARALLEL_WORK = 1_000_000  # windows × points
UNMERGED = -1

# A tree's columns, boxes, starts, sizes and `after`. Without `axes`, a kernel compiles once for any width.
Nodes = tuple[Floats, Floats, Integers, Integers, Integers]


class Windows:
    def __init__(self, columns: Floats) -> None:
        self._tree = tree = build_tree(columns)
        starts, sizes, after = np.array([tree.start, tree.size, tree.after], np.int64)
        self._nodes = tree.columns, tree.boxes, starts, sizes, after
        self._sums = _node_sums(self._nodes)
        self.size = len(tree.rows)

    def means(self, places: Floats, bandwidth: float, gaussian: bool) -> tuple[Floats, Floats]:
        """The weighted mean of the points in the window about each place, and their total weight."""
        means, weights = np.empty_like(places), np.empty(len(places))
        parts = CORES if len(places) * self.size > PARALLEL_WORK else 1
        for start, end in pieces(len(places), SCALAR_WORK * self._tree.columns.size // parts):
            given = (self._nodes, self._sums, places[:end], bandwidth, gaussian, means, weights, parts)
            in_parallel(partial(_fill_means, *given), range(start, start + parts))
        return means, weights

    def winners(self, merge: Callable[..., int], order: Integers, radius: float, most: int) -> Integers:
        """Run `merge` on these rows, with pauses. Returns the row that each merged into, or `UNMERGED`."""
        tree, winners = self._tree, np.full(self.size, UNMERGED)
        points, piece = tree.points[order], piece_size(SCALAR_WORK * tree.columns.size)
        for done in range(0, most, piece):
            pause()
            points = points[merge(self._nodes, points, radius, winners, min(piece, most - done)) :]
        return np.where(winners == UNMERGED, np.intp(UNMERGED), tree.rows[winners])[tree.points]


@inlined
def _squared_reach(place: Floats, radius: float) -> float:
    """A window's centre is a mean, so it has the error of a long sum too."""
    return total_of(reach(radius * (1 + ARITHMETIC_ERROR), magnitude_of(place, place)), None)


@kernel
def _node_sums(nodes: Nodes) -> Floats:
    """The sum of each node's points, as offsets from its lowest corner, which loses no digits."""
    columns, boxes, starts, sizes, after = nodes
    sums = np.zeros((len(starts), len(columns)))
    for node in range(len(starts) - 1, -1, -1):
        for axis in range(len(columns)):
            corner = boxes[node, LOW, axis]
            if sizes[node] <= LEAF_SIZE:
                for point in range(starts[node], starts[node] + sizes[node]):
                    sums[node, axis] += columns[axis, point] - corner
            else:
                for child in (node + 1, after[node + 1]):
                    sums[node, axis] += sums[child, axis] + sizes[child] * (boxes[child, LOW, axis] - corner)
    return sums


@kernel
def _fill_means(
    nodes: Nodes,
    sums: Floats,
    places: Floats,
    bandwidth: float,
    gaussian: bool,
    means: Floats,
    totals: Floats,
    stride: int,
    first: int,
) -> None:
    """A node wholly inside a flat window counts by its sum, so only the rim is taken point by point."""
    columns, boxes, starts, sizes, after = nodes
    d = len(columns)
    pull, gaps, weights = np.empty(d), np.empty((d, LEAF_SIZE)), np.empty((1, LEAF_SIZE))
    steepness = -0.5 / (bandwidth * bandwidth)
    for window in range(first, len(places), stride):
        place = places[window]
        limit = _squared_reach(place, GAUSSIAN_REACH * bandwidth if gaussian else bandwidth)
        for axis in range(d):
            pull[axis] = 0.0
        node, total = ROOT, 0.0
        while node < len(starts):
            nearest, farthest = place_to_box(place, boxes, node, None)
            size = sizes[node]
            if farthest <= limit and not gaussian:
                total += size
                for axis in range(d):
                    pull[axis] += sums[node, axis] + size * (boxes[node, LOW, axis] - place[axis])
            elif nearest <= limit and size > LEAF_SIZE:
                node += 1
                continue
            elif nearest <= limit:
                for i in range(size):
                    weights[0, i] = 0.0
                for axis in range(d):
                    values, here = columns[axis, starts[node] :], place[axis]
                    for i in range(size):
                        gap = values[i] - here
                        gaps[axis, i] = gap
                        weights[0, i] += gap * gap
                if gaussian:
                    for i in range(size):
                        squared = weights[0, i]
                        weights[0, i] = decay(steepness * squared if squared <= limit else -math.inf)
                else:
                    for i in range(size):
                        weights[0, i] = 1.0 if weights[0, i] <= limit else 0.0
                total += row_sum(weights, 0, size)
                for axis in range(d):
                    pull[axis] += row_dot(weights, 0, gaps, axis, size)
            node = after[node]
        totals[window] = total
        for axis in range(d):
            means[window, axis] = place[axis] + (pull[axis] / total if total else 0.0)


@inlined
def absorb_within(nodes: Nodes, winner: int, radius: float, winners: Integers) -> None:
    """Merge into `winner` each unmerged point within `radius`, itself included. All are in tree order."""
    columns, boxes, starts, sizes, after = nodes
    place = columns[:, winner]
    node, limit = ROOT, _squared_reach(place, radius)
    while node < len(starts):
        if place_to_box(place, boxes, node, None)[0] > limit:
            node = after[node]
            continue
        for point in range(starts[node], starts[node] + (sizes[node] if sizes[node] <= LEAF_SIZE else 0)):
            if winners[point] == UNMERGED and total_between(place, columns[:, point], place, None) <= limit:
                winners[point] = winner
        node += 1
