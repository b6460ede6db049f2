"""Minimum spanning trees under mutual reachability, by Borůvka's method on a k-d tree.

An edge's weight is the largest of its length and its two ends' core distances. Single linkage needs the exact
weights. DBSCAN at many values of eps needs only each weight's level: the index of the first value that is as
large, or the number of values if none is. Many edges share a level, so those searches end much sooner.

Reference: Campello, Moulavi and Sander (2013), with Borůvka's method as in McInnes and Healy (2017).
"""

import sys
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, inlined, kernel, signed, unsigned
from clustering.compiled.methods import inlined_methods
from clustering.compiled.parallel import CORES, in_parallel
from clustering.compiled.union_find import root_of
from clustering.compiled.vectorised import whole_turns
from clustering.distances.kd_tree import LEAF_SIZE, PARALLEL_SIZE, ROOT, Tree, build_tree
from clustering.distances.minkowski import as_power, total_of
from clustering.distances.neighbourhoods import limit_at, lowest_bit, neighbours_in
from clustering.distances.rounding import rounding_slack, tie_limit
from clustering.distances.space import (
    Space,
    distance_between,
    distance_work,
    fill_distances_inline,
    rough_space,
)
from clustering.pauses import SCALAR_WORK, pause

MIXED, NO_CORES = -1, -2  # in place of a node's component
LARGEST_WEIGHT = sys.float_info.max


class Edges(NamedTuple):
    ends: Integers  # two for each edge
    weights: NDArray[Any]  # distances, or levels


class Forest(NamedTuple):
    """DBSCAN at every level. The ends of edges are points of the k-d tree."""

    entries: Edges  # by point: the edge by which it stops being noise; to itself if it does so as a core
    edges: Edges  # between core points
    joins: Mask  # by edge: False for one that closes a loop


def minimum_spanning_tree(space: Space, core_distances: Floats | None = None) -> Edges:
    """The edges between rows, lightest first, each with its lower row first. On a globe, all are straight.

    `core_distances` are finite, by row, and equal for copies of a point. Without them a weight is a length.
    Ties: the lowest pair of rows, except that copies of a point always hang from its first row.
    """
    count, slack = space.columns.shape[1], rounding_slack(space)
    core = np.zeros(count) if core_distances is None else core_distances
    distinct, copies = _distinct_rows(space.columns)  # copies all tie, so no search could skip any of them
    tree = build_tree(space.columns.take(distinct, axis=1))
    rows, rough = distinct[tree.rows], rough_space(tree.columns, space.p)
    exact = _ExactWeights(core[rows], np.inf, Space(tree.columns, space.p), rough, slack)
    edges, joins = _boruvka(tree._replace(p=as_power(rough.p)), exact, space.work_each)

    ends = np.concatenate([copies, rows[edges.ends.compress(joins, axis=0)]])
    low, high = np.minimum(*ends.T), np.maximum(*ends.T)
    weights = np.append(core[copies[:, 0]], edges.weights[joins])
    order = np.lexsort((low * count + high, _tied_ranks(weights, weights.argsort(), slack)))
    return Edges(np.column_stack([low[order], high[order]]), weights[order])


def grow_forest(tree: Tree, eps_values: Floats, core_levels: Integers) -> Forest:
    """For rising `eps_values`, given the level at which each point of the tree is core. Memory is linear."""
    levels = _LevelWeights(core_levels.astype(np.int32), len(eps_values), eps_values)
    work_each = distance_work(len(tree.axes), tree.p or 2)
    alone = _single_points(
        tree, levels, floor=np.zeros_like(levels.core)
    )  # a point need not be core to enter
    entries = Edges(np.column_stack([alone.of_point, alone.of_point]), levels.core.copy())
    _improve_edges(tree, levels, alone, entries, work_each)
    return Forest(entries, *_boruvka(tree, levels, work_each))


def joined_sizes(forest: Forest, levels: int) -> Integers:
    """Three arrays, by rising level: the level of each join, and the sizes of the two sides that it joins.

    A point that enters a cluster is a side of one.
    """
    ends, weights = map(np.concatenate, zip(forest.entries, forest.edges, strict=True))
    order = weights.argsort(kind="stable")[: np.count_nonzero(weights < levels)]
    sides = _sides(ends[order], len(forest.entries.ends))
    return np.vstack([weights[order], sides])[:, sides[0] > 0]


@inlined_methods
class _ExactWeights(NamedTuple):
    """Weights as distances. The k-d tree is searched under the `rough` distance, which is never larger."""

    core: Floats  # by point
    no_edge: float
    space: Space
    rough: Space
    slack: float

    def ceiling(self, best: float) -> float:
        """The largest weight that could replace the `best` so far."""
        return min(tie_limit(best, self.slack), LARGEST_WEIGHT)

    def search_limit(self, tree: Tree, point: int, ceiling: float) -> float:
        return total_of(ceiling, tree.p)

    def candidates_in(self, tree: Tree, leaf: int, point: int, ceiling: float, gaps: Floats) -> int:
        """The points of a leaf that may be near enough, one bit each."""
        start, size = signed(tree.start[leaf]), signed(tree.size[leaf])
        fill_distances_inline(self.rough, tree.columns[:, point], start, gaps[: whole_turns(size)])
        bits: int = unsigned(0)
        for slot in range(LEAF_SIZE):
            bits |= unsigned((gaps[slot] <= ceiling) & (slot < size)) << unsigned(slot)
        return bits

    def weigh(self, tree: Tree, point: int, other: int, total: float, floor: float, ceiling: float) -> float:
        return max(distance_between(self.space, point, other), self.core[point], self.core[other])


@inlined_methods
class _LevelWeights(NamedTuple):
    """Weights as levels, in DBSCAN's own arithmetic. Of the edges at one level, the first found is kept."""

    core: Integers  # by point
    no_edge: int
    eps_values: Floats

    def ceiling(self, best: int) -> int:
        return best - 1

    def search_limit(self, tree: Tree, point: int, ceiling: int) -> float:
        return limit_at(tree, point, self.eps_values[unsigned(ceiling)])

    def candidates_in(self, tree: Tree, leaf: int, point: int, ceiling: int, gaps: Floats) -> int:
        return neighbours_in(tree, leaf, point, self.search_limit(tree, point, ceiling))

    def weigh(self, tree: Tree, point: int, other: int, total: float, floor: int, ceiling: int) -> int:
        """By bisection, for points whose `total` is within the limit at the `ceiling`."""
        low = middle = max(floor, self.core[other])  # the usual answer
        while low < ceiling:
            if total <= self.search_limit(tree, point, middle):
                ceiling = middle
            else:
                low = middle + 1
            middle = (low + ceiling) // 2
        return low


type _Weights = Any  # either of those two. Numba compiles the search for each, with its own type of weight
type _Share = tuple[int, int]  # the first component and the end
type _Scratch = tuple[Floats, Integers]  # one thread's: a leaf's distances, and its work counter


class _Components(NamedTuple):
    """The trees of the forest so far. Each goes by its first point."""

    of_point: Integers
    of_node: Integers  # the component of all the node's points that have a core distance
    least_core: NDArray[Any]  # by node
    floor: NDArray[Any]  # by point: it has no lighter edge to another component


def _single_points(tree: Tree, weights: _Weights, floor: NDArray[Any]) -> _Components:
    points, nodes = np.arange(len(floor), dtype=np.int32), len(tree.start)
    return _Components(points, np.empty(nodes, np.int32), np.empty(nodes, floor.dtype), floor)


def _boruvka(tree: Tree, weights: _Weights, work_each: int) -> tuple[Edges, Mask]:
    """In each round, every component takes its lightest edge to another. Also returns which edges joined."""
    count, components = len(tree.rows), _single_points(tree, weights, weights.core.copy())
    lightest = Edges(np.zeros((count, 2), np.int32), np.empty_like(weights.core))  # by component
    rounds = []
    while True:
        lightest.weights[:] = weights.no_edge
        _improve_edges(tree, weights, components, lightest, work_each)
        found = (lightest.weights < weights.no_edge).nonzero()[0]
        ends = lightest.ends.take(found, axis=0)
        rounds.append((ends, lightest.weights[found], _join(components.of_point, ends)))
        if len(found) == 0 or not components.of_point.any():
            ends, found_weights, joins = map(np.concatenate, zip(*rounds, strict=True))
            return Edges(ends, found_weights), joins


def _improve_edges(
    tree: Tree, weights: _Weights, components: _Components, best: Edges, work_each: int
) -> None:
    """Replace each component's `best` edge with its lightest one to another component, if that is lighter."""
    count = len(tree.rows)
    threads = 1 if count < PARALLEL_SIZE else CORES

    def search(share: _Share) -> None:
        counter = work_counter(SCALAR_WORK * work_each)
        _search_components(tree, weights, components, share, best, (np.zeros(LEAF_SIZE), counter))

    pause()
    _summarise_nodes(tree, weights, components)
    # Each thread takes whole components, so no two write to the same place.
    in_parallel(search, list(pairwise(count * thread // threads for thread in range(threads + 1))))
    pause()


@in_place_kernel
def _summarise_nodes(tree: Tree, weights: _Weights, components: _Components) -> None:
    of_point, of_node, least_core, _ = components
    for node in range(len(tree.start) - 1, -1, -1):
        if tree.size[node] > LEAF_SIZE:
            left, right = node + 1, tree.after[node + 1]
            least, common = min(least_core[left], least_core[right]), _common(of_node[left], of_node[right])
        else:
            least, common = weights.no_edge, NO_CORES
            for point in range(tree.start[node], tree.start[node] + tree.size[node]):
                if weights.core[point] < weights.no_edge:
                    least, common = min(least, weights.core[point]), _common(common, of_point[point])
        least_core[node], of_node[node] = least, common


@inlined
def _common(component: int, other: int) -> int:
    if component == NO_CORES or other == NO_CORES:
        return max(component, other)
    return component if component == other else MIXED


@in_place_kernel
def _search_components(
    tree: Tree, weights: _Weights, components: _Components, share: _Share, best: Edges, scratch: _Scratch
) -> None:
    """For one thread's components. A search raises its point's floor, so later rounds skip most."""
    (first, end), floor = share, components.floor
    for point in range(first, len(floor)):
        own = components.of_point[point]
        if first <= own < end and floor[point] <= weights.ceiling(best.weights[own]):
            _search_from(tree, weights, components, unsigned(point), best, scratch)
            weight = best.weights[own]
            tolerance = max(weights.ceiling(weight) - weight, 0)  # an edge this much lighter only tied
            floor[point] = max(floor[point], weight - tolerance)


@inlined
def _search_from(
    tree: Tree, weights: _Weights, components: _Components, point: int, best: Edges, scratch: _Scratch
) -> None:
    """Look for an edge from this point that beats its component's best. Near nodes come first."""
    gaps, counter = scratch
    own, floor = unsigned(components.of_point[point]), components.floor[point]
    ceiling = weights.ceiling(best.weights[own])
    limit = weights.search_limit(tree, point, ceiling)
    searched = branch = unsigned(tree.leaf[point])
    count_work(counter, LEAF_SIZE)  # for the way up to the root, which may open no leaf
    while True:
        node = branch
        while node < tree.after[branch]:
            is_open = components.of_node[node] != signed(own) and components.least_core[node] <= ceiling
            if is_open and tree.nearest_in(node, tree.point_box(point)) <= limit:
                if tree.size[node] > LEAF_SIZE:
                    node = unsigned(node + 1)
                    continue
                count_work(counter, LEAF_SIZE)
                near = weights.candidates_in(tree, node, point, ceiling, gaps)
                while near:
                    other = unsigned(tree.start[node] + lowest_bit(near))
                    near &= near - unsigned(1)
                    if weights.core[other] > ceiling or components.of_point[other] == signed(own):
                        continue
                    total = tree.point_total(point, other, tree.p)
                    if total > limit:
                        continue
                    weight = weights.weigh(tree, point, other, total, floor, ceiling)
                    if weight <= ceiling and (
                        weights.ceiling(weight) < best.weights[own]
                        or _rows(tree, point, other) < _rows(tree, best.ends[own, 0], best.ends[own, 1])
                    ):
                        best.ends[own, 0], best.ends[own, 1], best.weights[own] = point, other, weight
                        ceiling = weights.ceiling(weight)
                        if ceiling < floor:
                            return
                        limit = weights.search_limit(tree, point, ceiling)
            node = unsigned(tree.after[node])
        if searched == ROOT:
            return
        branch, searched = tree.sibling(searched), unsigned(tree.parent[searched])


@inlined
def _rows(tree: Tree, point: int, other: int) -> tuple[int, int]:
    return min(tree.rows[point], tree.rows[other]), max(tree.rows[point], tree.rows[other])


@kernel
def _join(parents: Integers, ends: Integers) -> Mask:
    joins = np.empty(len(ends), np.bool_)
    for edge in range(len(ends)):
        one, other = root_of(parents, ends[edge, 0]), root_of(parents, ends[edge, 1])
        parents[max(one, other)] = min(one, other)
        joins[edge] = one != other
    for point in range(len(parents)):
        parents[point] = parents[parents[point]]  # an earlier point, so already final
    return joins


@kernel
def _sides(ends: Integers, count: int) -> Integers:
    parents, size, sides = np.arange(count), np.ones(count, np.intp), np.zeros((2, len(ends)), np.intp)
    for edge in range(len(ends)):
        one, other = root_of(parents, signed(ends[edge, 0])), root_of(parents, signed(ends[edge, 1]))
        if one != other:
            sides[0, edge], sides[1, edge] = size[one], size[other]
            parents[max(one, other)] = min(one, other)
            size[min(one, other)] = size[one] + size[other]
    return sides


def _distinct_rows(columns: Floats) -> tuple[Integers, Integers]:
    """The first row of each distinct point; and for every other row, that first row and itself."""
    rows = columns[0].argsort()
    if not np.diff(columns[0].take(rows)).all():  # only then can there be copies
        rows = np.lexsort(columns)
    is_new = np.append(True, np.diff(columns.take(rows, axis=1)).any(axis=0))
    return np.sort(rows[is_new]), np.column_stack([rows[is_new][is_new.cumsum() - 1], rows])[~is_new]


@kernel
def _tied_ranks(weights: Floats, ascending: Integers, slack: float) -> Integers:
    """For each weight, the place in `ascending` of the first one that it ties with."""
    ranks, first = np.empty(len(weights), np.intp), 0
    for place, edge in enumerate(ascending):
        if weights[edge] > tie_limit(weights[ascending[first]], slack):
            first = place
        ranks[edge] = first
    return ranks
