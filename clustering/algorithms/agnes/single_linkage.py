"""The closest clusters under single linkage: the edges of a minimum spanning tree, shortest first."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, inlined, kernel, signed, unsigned
from clustering.compiled.union_find import root_of
from clustering.compiled.vectorised import whole_turns
from clustering.distances.kd_tree import LEAF_SIZE, ROOT, Tree, build_tree
from clustering.distances.nearest import NONE, distance_between, next_leaf, rough_space
from clustering.distances.space import Space, fill_distances_inline
from clustering.distances.ties import tie_limit
from clustering.pauses import SCALAR_WORK, pause


class _Forest(NamedTuple):
    """The spanning tree so far. Each of its parts goes by one of its points."""

    parents: Integers  # by point, for union-find
    parts: Integers  # by point
    owners: Integers  # by node of the k-d tree: the part that has all of its points, or NONE
    clear: Floats  # by point: no other part is nearer than this
    shortest: Floats  # by part: the length of its shortest edge to another part
    pairs: Integers  # by part: that edge's rows, as low × count + high
    ends: Integers  # by edge
    lengths: Floats


class NearestPoints:
    """Clusters that are as far apart as their nearest two points."""

    def __init__(self, space: Space, slack: float) -> None:
        ends, lengths = _spanning_tree(space, slack)
        pause()
        count = len(ends) + 1
        shortest_first = lengths.argsort()
        ranks = np.empty(len(lengths), np.intp)
        ranks[shortest_first] = _tied_ranks(lengths[shortest_first], slack)
        order = np.lexsort((ends[:, 0] * count + ends[:, 1], ranks))
        ends = ends[order]
        self.merges = _as_merges(ends, np.maximum.accumulate(space.measured(lengths[order])))
        self.links: list[tuple[int, int] | None] = list(zip(*ends.T.tolist(), strict=True))

    def merge_more(self, start: int) -> int:
        """Returns how many rows of `merges` and `links` are made, which is all of them from the first."""
        return len(self.merges)


def _spanning_tree(space: Space, slack: float) -> tuple[Integers, Floats]:
    """Each edge's two rows, the lower first, and its straight length."""
    # Copies of a point hang from its first row. They would all tie, and no search could skip any of them.
    rows = space.columns[0].argsort()
    if not np.diff(space.columns[0].take(rows)).all():  # only then can there be any
        rows = np.lexsort(space.columns)
    is_new = np.append(True, np.diff(space.columns.take(rows, axis=1)).any(axis=0))
    copies = np.column_stack([rows[is_new][is_new.cumsum() - 1], rows])[~is_new]
    distinct = np.sort(rows[is_new])

    tree = build_tree(space.columns.take(distinct, axis=1))
    tree = tree._replace(axes=np.arange(len(space.columns)))  # one compiled version serves every width
    ends, lengths = _boruvka(tree, Space(tree.columns, space.p), slack)
    return np.concatenate([copies, distinct[ends]]), np.append(np.zeros(len(copies)), lengths)


def _boruvka(tree: Tree, space: Space, slack: float) -> tuple[Integers, Floats]:
    """In each round, every part of the forest takes its shortest edge to another part."""
    count, rough, edges = len(tree.rows), rough_space(tree, space.p), 0
    forest = _Forest(
        parents=np.arange(count),
        parts=np.arange(count),
        owners=np.full(len(tree.after), NONE),
        clear=np.zeros(count),
        shortest=np.full(count, np.inf),
        pairs=np.empty(count, np.intp),
        ends=np.empty((count - 1, 2), np.intp),
        lengths=np.empty(count - 1),
    )
    place, gaps = np.empty(len(tree.columns)), np.empty(LEAF_SIZE)
    counter = work_counter(SCALAR_WORK * space.work_each)
    while edges < count - 1:
        pause()
        _offer_edges(tree, forest, space, rough, slack, place, gaps, counter)
        edges = _take_edges(tree, forest, edges)
    return forest.ends, forest.lengths


@in_place_kernel
def _offer_edges(
    tree: Tree,
    forest: _Forest,
    space: Space,
    rough: Space,
    slack: float,
    place: Floats,
    gaps: Floats,
    counter: Integers,
) -> None:
    for point in range(len(tree.rows)):
        count_work(counter, _offer_edge(tree, forest, space, rough, slack, point, place, gaps))


@inlined
def _offer_edge(
    tree: Tree,
    forest: _Forest,
    space: Space,
    rough: Space,
    slack: float,
    point: int,
    place: Floats,
    gaps: Floats,
) -> int:
    """Look for an edge from this point that beats its part's shortest. Returns how many points it tried."""
    _, parts, owners, clear, shortest, pairs, _, _ = forest
    part, row = parts[point], signed(tree.rows[point])
    limit = tie_limit(shortest[part], slack)
    if clear[point] > limit:
        return 0
    for axis in range(len(place)):
        place[axis] = tree.columns[axis, point]
    home = signed(tree.leaf[point])
    leaf, node, tried = home, ROOT, 0
    while leaf != NONE:
        start, size = signed(tree.start[leaf]), signed(tree.size[leaf])
        if owners[leaf] != part and (leaf != home or node == ROOT):
            fill_distances_inline(rough, place, start, gaps[: whole_turns(size)])
            tried += size
            for offset in range(size):
                other = start + offset
                if (gaps[offset] <= limit) & (parts[unsigned(other)] != part):
                    length, other_row = distance_between(space, point, other), tree.rows[other]
                    pair = min(row, other_row) * len(parts) + max(row, other_row)
                    if tie_limit(length, slack) < shortest[part] or (length <= limit and pair < pairs[part]):
                        shortest[part], pairs[part], limit = length, pair, tie_limit(length, slack)
        leaf = next_leaf(tree, node, place, rough.p, limit, owners, part)
        node = leaf + 1
    clear[point] = max(clear[point], shortest[part] - (limit - shortest[part]))
    return tried


@kernel
def _take_edges(tree: Tree, forest: _Forest, edges: int) -> int:
    """Join each part along its shortest edge, and begin the next round. Returns the number of `edges`."""
    parents, parts, owners, _, shortest, pairs, ends, lengths = forest
    count = len(parts)
    for part in range(count):
        if parts[part] == part:
            low, high = pairs[part] // count, pairs[part] % count
            first = root_of(parents, signed(tree.points[low]))
            second = root_of(parents, signed(tree.points[high]))
            if first != second:
                parents[max(first, second)] = min(first, second)
                ends[edges, 0], ends[edges, 1], lengths[edges] = low, high, shortest[part]
                edges += 1
    for point in range(count):
        parts[point], shortest[point] = root_of(parents, point), np.inf
    _find_owners(tree, parts, owners)
    return edges


@inlined
def _find_owners(tree: Tree, parts: Integers, owners: Integers) -> None:
    for node in range(len(owners) - 1, -1, -1):
        if tree.after[node] == node + 1:
            owners[node] = parts[tree.start[node]]
            for point in range(tree.start[node], tree.start[node] + tree.size[node]):
                if parts[point] != owners[node]:
                    owners[node] = NONE
        else:
            owners[node] = owners[node + 1] if owners[node + 1] == owners[tree.after[node + 1]] else NONE


@kernel
def _tied_ranks(ascending: Floats, slack: float) -> Integers:
    """For each length, the place of the first one that it ties with."""
    ranks, first = np.empty(len(ascending), np.intp), 0
    for place in range(len(ascending)):
        if ascending[place] > tie_limit(ascending[first], slack):
            first = place
        ranks[place] = first
    return ranks


@kernel
def _as_merges(ends: Integers, heights: Floats) -> Floats:
    count = len(ends) + 1
    merges, parents = np.empty((count - 1, 4)), np.arange(2 * count - 1)
    for merge in range(count - 1):
        # step: closest merged_pair merged_many
        first, second = root_of(parents, ends[merge, 0]), root_of(parents, ends[merge, 1])
        parents[first] = parents[second] = count + merge  # step: merged*
        merges[merge, 0], merges[merge, 1] = min(first, second), max(first, second)
        merges[merge, 2], merges[merge, 3] = heights[merge], 0
        for node in (first, second):
            merges[merge, 3] += 1 if node < count else merges[node - count, 3]
    return merges
