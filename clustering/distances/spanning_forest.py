"""DBSCAN at many values of eps at once, as a minimum spanning forest.

The values, in rising order, are the rungs of a ladder. On the way up points only become core and clusters
only join, so it is enough to know the rung at which each of those happens. Two points are linked from the
first rung that makes both core and spans the gap between them. The rung `len(ladder)` means never.

Reference: Campello, Moulavi and Sander (2013), with Borůvka's method as in McInnes and Healy (2017).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.counting import count_work
from clustering.compiled.jit import in_place_kernel, inlined, kernel, unsigned
from clustering.compiled.parallel import CORES, in_parallel
from clustering.compiled.union_find import root_of
from clustering.distances.kd_tree import (
    LEAF_SIZE,
    PARALLEL_SIZE,
    ROOT,
    Tree,
    nearest_in,
    point_box,
    point_total,
    search_counter,
    sibling,
)
from clustering.distances.neighbourhoods import (
    limit_at,
    lowest_bit,
    neighbours_in,
)
from clustering.pauses import pause

RUNG, FROM, TO = range(3)  # the columns of a table of links
MIXED, NO_CORES = -1, -2  # in place of a node's group


class Forest(NamedTuple):
    entries: Integers  # by point: the link by which it stops being noise; to itself if it does so as a core
    links: Integers  # between core points
    joins: Mask  # by link: False for one that closes a loop


class _Cores(NamedTuple):
    """When points become core, and which are known to join."""

    ladder: Floats
    rung: Integers  # by point
    group: Integers  # by point: the first point of its group
    node_rung: Integers  # by node: the lowest among its points
    node_group: Integers  # by node: the group of all its points that ever become core


def grow_forest(tree: Tree, ladder: Floats, core_rung: Integers) -> Forest:
    """`core_rung` is the first that makes each point of the tree core. Memory is linear at any eps."""
    count, never = len(tree.rows), len(ladder)
    everyone = np.arange(count, dtype=np.int32)
    rung = core_rung.astype(np.int32)
    cores = _Cores(ladder, rung, everyone.copy(), *np.empty((2, len(tree.start)), np.int32))
    # Each thread takes whole groups, so no two write to the same place.
    shares = list(pairwise(np.linspace(0, count, 2 if count < PARALLEL_SIZE else CORES + 1, dtype=int)))

    def lower(links: Integers, floor: Integers) -> None:
        def search(share: tuple[int, int]) -> None:
            _find_links(tree, cores, *share, floor, links, search_counter(tree))

        pause()
        _summarise_nodes(tree, cores)
        in_parallel(search, shares)
        pause()

    entries = np.column_stack([rung, everyone, everyone])
    lower(entries, floor=np.zeros_like(rung))

    floor, lowest = rung.copy(), np.empty_like(entries)
    links, joins = [], []
    while True:  # Borůvka's rounds: every group takes its lowest link to another
        lowest[:, RUNG] = never
        lower(lowest, floor)
        links.append(lowest.compress(lowest[:, RUNG] < never, axis=0))
        joins.append(np.empty(len(links[-1]), np.bool_))
        _join(cores.group, links[-1], joins[-1])
        if len(links[-1]) == 0:
            return Forest(entries, np.concatenate(links), np.concatenate(joins))


def joined_sizes(forest: Forest, rungs: int) -> Integers:
    """Three arrays, going up the ladder: the rung of each join, and the sizes of the two sides that it joins.

    A point that enters a cluster is a side of one.
    """
    links = np.concatenate([forest.entries, forest.links])
    links = links[links[:, RUNG] < rungs]
    links = links[np.argsort(links[:, RUNG], kind="stable")]
    count = len(forest.entries)
    sides = np.zeros((2, len(links)), np.int64)
    _measure_sides(links, np.arange(count, dtype=np.int32), np.ones(count, np.int64), sides)
    return np.vstack([links[:, RUNG], sides])[:, sides[0] > 0]


@kernel
def _summarise_nodes(tree: Tree, cores: _Cores) -> None:
    for node in range(len(tree.start) - 1, -1, -1):
        if tree.size[node] > LEAF_SIZE:
            left, right = node + 1, tree.after[node + 1]
            rung = min(cores.node_rung[left], cores.node_rung[right])
            group = _common(cores.node_group[left], cores.node_group[right])
        else:
            rung, group = len(cores.ladder), NO_CORES
            for point in range(tree.start[node], tree.start[node] + tree.size[node]):
                if cores.rung[point] < len(cores.ladder):
                    rung, group = min(rung, cores.rung[point]), _common(group, cores.group[point])
        cores.node_rung[node], cores.node_group[node] = rung, group


@inlined
def _common(group: int, other: int) -> int:
    if group == NO_CORES or other == NO_CORES:
        return max(group, other)
    return group if group == other else MIXED


@in_place_kernel
def _find_links(
    tree: Tree, cores: _Cores, first: int, end: int, floor: Integers, links: Integers, counter: Integers
) -> None:
    """Lower the link of each group from `first` to `end` to the first that reaches another's core point.

    A point has no link below its `floor`. Each search raises that, so later rounds skip most points.
    """
    for point in range(first, len(floor)):
        group = cores.group[point]
        if first <= group < end and floor[point] < links[group, RUNG]:
            rung, other = _lowest_link(
                tree, cores, unsigned(point), floor[point], links[group, RUNG], counter
            )
            if rung < links[group, RUNG]:
                links[group, RUNG], links[group, FROM], links[group, TO] = rung, point, other
            floor[point] = rung


@inlined
def _lowest_link(
    tree: Tree, cores: _Cores, point: int, floor: int, best: int, counter: Integers
) -> tuple[int, int]:
    """The rung and the other end of a point's lowest link, if it is below `best`. Near nodes come first."""
    group, partner = cores.group[point], unsigned(point)
    limit = _limit_on(tree, cores, point, best - 1)
    searched = branch = unsigned(tree.leaf[point])
    count_work(counter, LEAF_SIZE)  # for the way up to the root, which may open no leaf
    while True:
        node = branch
        while node < tree.after[branch]:
            is_open = cores.node_group[node] != group and cores.node_rung[node] < best
            if is_open and nearest_in(tree, node, point_box(tree, point)) <= limit:
                if tree.size[node] > LEAF_SIZE:
                    node = unsigned(node + 1)
                    continue
                count_work(counter, LEAF_SIZE)
                near = neighbours_in(tree, node, point, limit)
                while near:
                    other = unsigned(tree.start[node] + lowest_bit(near))
                    near &= near - unsigned(1)
                    if cores.rung[other] >= best or cores.group[other] == group:
                        continue
                    total = point_total(tree, point, other, tree.p)
                    if total <= limit:
                        best = _first_rung(tree, cores, point, total, max(floor, cores.rung[other]), best - 1)
                        partner = other
                        if best == floor:
                            return best, partner
                        limit = _limit_on(tree, cores, point, best - 1)
            node = unsigned(tree.after[node])
        if searched == ROOT:
            return best, partner
        branch, searched = sibling(tree, searched), unsigned(tree.parent[searched])


@inlined
def _limit_on(tree: Tree, cores: _Cores, point: int, rung: int) -> float:
    return limit_at(tree, point, cores.ladder[unsigned(rung)])


@inlined
def _first_rung(tree: Tree, cores: _Cores, point: int, total: float, low: int, high: int) -> int:
    """The first rung from `low` on at which a point reaches as far as `total`. It does at `high`."""
    middle = low  # the usual answer
    while low < high:
        if total <= _limit_on(tree, cores, point, middle):
            high = middle
        else:
            low = middle + 1
        middle = (low + high) // 2
    return low


@kernel
def _join(group: Integers, links: Integers, joins: Mask) -> None:
    for link in range(len(links)):
        one, other = root_of(group, links[link, FROM]), root_of(group, links[link, TO])
        group[max(one, other)] = min(one, other)
        joins[link] = one != other
    for point in range(len(group)):
        group[point] = group[group[point]]  # an earlier point, so already final


@kernel
def _measure_sides(links: Integers, group: Integers, size: Integers, sides: Integers) -> None:
    for link in range(len(links)):
        one, other = root_of(group, links[link, FROM]), root_of(group, links[link, TO])
        if one != other:
            sides[0, link], sides[1, link] = size[one], size[other]
            group[max(one, other)] = min(one, other)
            size[min(one, other)] = size[one] + size[other]
