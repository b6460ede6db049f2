"""The closest clusters under complete, average and Ward linkage, with no matrix of all distances.

Two facts do the work. None of these linkages is ever below the distance between the clusters' centroids,
so a k-d tree of centroids narrows a search to a few candidates. And a merge never brings a cluster nearer to
a third, so a cluster's remembered neighbour needs checking only when their distance is the least of all.
A cluster goes by its lowest row.
"""

import math
from typing import NamedTuple

import numpy as np

from clustering.algorithms.agnes.merge_tree import Pair
from clustering.algorithms.hierarchy.merges import NONE
from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import inlined, signed, unsigned
from clustering.compiled.methods import inlined_methods
from clustering.compiled.vectorised import whole_turns
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, ROOT, Tree, build_tree, place_to_box
from clustering.distances.minkowski import total_of
from clustering.distances.rounding import tie_limit
from clustering.distances.space import (
    Space,
    distance_between,
    fill_distances,
    fill_distances_inline,
    rough_space,
)
from clustering.pauses import SCALAR_WORK

COMPLETE, AVERAGE, WARD = range(3)
CODES = {"complete": COMPLETE, "average": AVERAGE, "ward": WARD}
LARGE_SIZE = 32  # smaller clusters are measured point by point
MOST_LARGE = 640  # which bounds the memory: 100 MB at 20,000 points


class _Members(NamedTuple):
    """Who is in each cluster. A large one has a row of its largest or total distance to each point."""

    space: Space
    linkage: int
    size: Integers  # 0 once it has joined a lower one
    following: Integers  # by row: the next member, in a ring
    large_size: int
    to_points: Floats
    own_row: Integers  # of `to_points`, or NONE if it is small
    spare_rows: Integers  # a stack of the unused ones; the first entry is its height
    gaps: Floats  # scratch
    counter: Integers  # for `count_work`


class _Neighbours(NamedTuple):
    """Each cluster's nearest other cluster, as it was when last looked for."""

    centroids: Tree
    rough: Space
    slack: float
    nearest: Integers
    nearest_size: Integers  # another size now means that the neighbour has changed
    least: Floats  # a tournament tree: entry i is the lesser of 2i and 2i + 1. The second half is by cluster
    emptied: Integers  # by node of the k-d tree: 1 for a leaf with no cluster left
    place: Floats  # scratch


@inlined_methods
class CentroidTreeClusters(NamedTuple):
    """Clusters that each remember their nearest neighbour."""

    members: _Members
    neighbours: _Neighbours

    def closest_pair(self) -> Pair:
        members, neighbours = self
        while True:
            cluster, distance = _lowest_of_least(neighbours.least, neighbours.slack)
            other = neighbours.nearest[cluster]
            if members.size[other] == neighbours.nearest_size[cluster]:
                break
            other, distance = _nearest_cluster(members, neighbours, cluster)
            neighbours.nearest[cluster], neighbours.nearest_size[cluster] = other, members.size[other]
            _enter(neighbours.least, cluster, distance)
        first, second = min(cluster, other), max(cluster, other)
        link = _farthest_points(members, first, second) if members.linkage == COMPLETE else (NONE, NONE)
        return Pair(first, second, distance, link)

    def merge(self, pair: Pair) -> None:
        first, second, size, following = pair.first, pair.second, self.members.size, self.members.following
        _join_centroids(self.neighbours, first, second, size[second] / (size[first] + size[second]))
        following[first], following[second] = following[second], following[first]
        size[first], size[second] = size[first] + size[second], 0

    def update_distances(self, pair: Pair) -> None:
        """The new cluster's old distance stays as a lower bound, until `closest_pair` comes to it."""
        self.neighbours.nearest_size[pair.first] = NONE
        _enter(self.neighbours.least, pair.second, np.inf)
        if self.members.size[pair.first] >= self.members.large_size:
            _join_rows(self.members, pair.first, pair.second)


def centroid_tree_clusters(space: Space, linkage: str, slack: float) -> CentroidTreeClusters:
    dimensions, count = space.columns.shape
    large_size = count + 1 if linkage == "ward" else max(LARGE_SIZE, count // MOST_LARGE + 1)
    large = count // large_size
    members = _Members(
        space,
        CODES[linkage],
        size=np.ones(count, np.intp),
        following=np.arange(count),
        large_size=large_size,
        to_points=np.empty((large, count)),
        own_row=np.full(count, NONE),
        spare_rows=np.append(large, np.arange(large)[::-1]),
        gaps=np.empty(max(count, LEAF_SIZE)),
        counter=work_counter(SCALAR_WORK * space.work_each),
    )
    # Near the origin, averaging the centroids adds no rounding of its own.
    tree = build_tree(space.columns - np.median(space.columns, axis=1, keepdims=True))
    tree = tree._replace(axes=np.arange(dimensions))  # one compiled version serves every width
    width = 1 << (count - 1).bit_length()
    least = np.full(2 * width, np.inf)
    for level in range(width.bit_length()):  # every cluster starts at 0, and so is due for a search
        least[width >> level :][: ((count - 1) >> level) + 1] = 0.0
    neighbours = _Neighbours(
        tree,
        rough_space(tree.columns, space.p),
        slack,
        nearest=np.zeros(count, np.intp),
        nearest_size=np.full(count, NONE),
        least=least,
        emptied=np.zeros(len(tree.after), np.intp),
        place=np.empty(dimensions),
    )
    return CentroidTreeClusters(members, neighbours)


@inlined
def _lowest_of_least(least: Floats, slack: float) -> tuple[int, float]:
    """The lowest cluster whose distance ties with the least, and that distance."""
    limit, entry, width = tie_limit(least[1], slack), 1, len(least) // 2
    while entry < width:
        entry = 2 * entry + (least[unsigned(2 * entry)] > limit)
    return entry - width, least[entry]


@inlined
def _enter(least: Floats, cluster: int, distance: float) -> None:
    entry = len(least) // 2 + cluster
    while entry > 0:
        least[unsigned(entry)] = distance
        distance = min(distance, least[unsigned(entry ^ 1)])  # and its sibling
        entry //= 2


@inlined
def _nearest_cluster(members: _Members, neighbours: _Neighbours, cluster: int) -> tuple[int, float]:
    tree, rough, slack = neighbours.centroids, neighbours.rough, neighbours.slack
    place, gaps = neighbours.place, members.gaps
    size, point = members.size[cluster], tree.points[cluster]
    for axis in range(len(place)):
        place[axis] = tree.columns[axis, point]
    # Ward's distance is the gap between the centroids times at least this: the factor for a single point.
    stretch = math.sqrt(2 * size / (size + 1)) if members.linkage == WARD else 1.0
    nearest, distance, limit, radius = NONE, np.inf, np.inf, np.inf
    home = signed(tree.leaf[point])
    leaf, node, tried = home, ROOT, 0
    while leaf != NONE:
        start, count = signed(tree.start[leaf]), tree.size[leaf]
        if leaf != home or node == ROOT:
            fill_distances_inline(rough, place, start, gaps[: whole_turns(signed(count))])
            tried += signed(count)
            for offset in range(count):
                if gaps[offset] > radius or tree.rows[start + offset] == cluster:
                    continue
                other = signed(tree.rows[start + offset])
                if members.linkage == WARD:
                    other_size = members.size[other]
                    measured = gaps[offset] * math.sqrt(2 * size * other_size / (size + other_size))
                else:
                    measured = _linkage_distance(members, cluster, other, limit)
                if tie_limit(measured, slack) < distance or (measured <= limit and other < nearest):
                    nearest, distance, limit = other, measured, tie_limit(measured, slack)
                    radius = limit / stretch + slack
        leaf = _next_leaf(neighbours, node, radius)
        node = leaf + 1
    count_work(members.counter, tried)
    return nearest, distance


@inlined
def _next_leaf(neighbours: _Neighbours, node: int, radius: float) -> int:
    """The first leaf from `node` on that has clusters and is roughly within `radius` of `place`, or NONE."""
    tree, p = neighbours.centroids, neighbours.rough.p
    limit = total_of(radius, p)
    while node < len(tree.after):
        here = unsigned(node)
        if place_to_box(neighbours.place, tree.boxes, here, p)[0] > limit or neighbours.emptied[here]:
            node = tree.after[here]
        elif tree.after[here] == node + 1:
            return node
        else:
            node += 1
    return NONE


@inlined
def _linkage_distance(members: _Members, first: int, second: int, limit: float) -> float:
    """The largest or the mean distance between their points. It stops counting once it is past `limit`."""
    if members.size[first] < members.size[second]:
        first, second = second, first
    pairs = 1 if members.linkage == COMPLETE else members.size[first] * members.size[second]
    total, member = 0.0, second
    for _ in range(members.size[second]):
        total = _combined(members.linkage, total, _to_point(members, first, member))
        if total / pairs > limit:
            break
        member = members.following[member]
    return total / pairs


@inlined
def _to_point(members: _Members, cluster: int, point: int) -> float:
    if members.own_row[cluster] != NONE:
        return float(members.to_points[members.own_row[cluster], point])
    total, member = 0.0, cluster
    for _ in range(members.size[cluster]):
        total = _combined(members.linkage, total, distance_between(members.space, member, point))
        member = members.following[member]
    count_work(members.counter, members.size[cluster])
    return total


@inlined
def _combined(linkage: int, first: float, second: float) -> float:
    return max(first, second) if linkage == COMPLETE else first + second


@inlined
def _farthest_points(members: _Members, first: int, second: int) -> tuple[int, int]:
    if members.size[first] < members.size[second]:
        first, second = second, first
    near, far, largest = first, second, -1.0
    for _ in range(members.size[second]):
        distance = _to_point(members, first, second)
        if distance > largest:
            far, largest = second, distance
        second = members.following[second]
    largest = -1.0
    for _ in range(members.size[first]):
        distance = distance_between(members.space, first, far)
        if distance > largest:
            near, largest = first, distance
        first = members.following[first]
    return min(near, far), max(near, far)


@inlined
def _join_centroids(neighbours: _Neighbours, first: int, second: int, share: float) -> None:
    """Move the first centroid by the second's `share`, widen its boxes, and take the second off its leaf."""
    tree = neighbours.centroids
    kept, gone = tree.points[first], tree.points[second]
    leaf = tree.leaf[gone]
    tree.size[leaf] -= 1
    neighbours.emptied[leaf] = tree.size[leaf] == 0
    last = tree.start[leaf] + tree.size[leaf]
    for axis in range(len(tree.columns)):
        value = tree.columns[axis, kept] + share * (tree.columns[axis, gone] - tree.columns[axis, kept])
        tree.columns[axis, kept] = value
        tree.columns[axis, gone] = tree.columns[axis, last]
        node = tree.leaf[kept]
        while not tree.boxes[node, LOW, axis] <= value <= tree.boxes[node, HIGH, axis]:
            tree.boxes[node, LOW, axis] = min(tree.boxes[node, LOW, axis], value)
            tree.boxes[node, HIGH, axis] = max(tree.boxes[node, HIGH, axis], value)
            node = tree.parent[node]
    tree.rows[gone] = tree.rows[last]
    tree.points[tree.rows[gone]] = gone


@inlined
def _join_rows(members: _Members, first: int, second: int) -> None:
    """Give a large cluster that has just merged its row of `to_points`."""
    own_row, spare, to_points = members.own_row, members.spare_rows, members.to_points
    row = max(own_row[first], own_row[second])
    if row == NONE:
        row = spare[spare[0]]
        spare[0] -= 1
        for point in range(len(own_row)):
            to_points[row, point] = 0.0
    for part, other in ((first, second), (second, first)):
        if own_row[part] == NONE:
            _add_members(members, other, part, to_points[row])
        elif own_row[part] != row:
            _add_distances(members.linkage, to_points[own_row[part]], to_points[row])
            spare[0] += 1
            spare[spare[0]] = own_row[part]
    own_row[first] = row


@inlined
def _add_members(members: _Members, member: int, last: int, totals: Floats) -> None:
    """Those after `member` in the ring, up to `last`: after a merge, the old members of cluster `last`."""
    while member != last:
        member = members.following[member]
        fill_distances(members.space, members.space.columns[:, member], 0, members.gaps[: len(totals)])
        _add_distances(members.linkage, members.gaps, totals)
        count_work(members.counter, len(totals))


@inlined
def _add_distances(linkage: int, distances: Floats, totals: Floats) -> None:
    for point in range(len(totals)):
        totals[point] = _combined(linkage, totals[point], distances[point])
