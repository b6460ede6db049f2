"""The closest clusters under complete, average and Ward linkage, with no matrix of all distances.

Two facts do the work. None of these linkages is ever below the distance between the clusters' centroids,
so a k-d tree of centroids narrows a search to a few rivals. And a merge never brings a cluster nearer to
a third, so a cluster's remembered neighbour needs checking only when its turn seems to have come.
A cluster goes by its lowest row.
"""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, inlined, signed, unsigned
from clustering.compiled.vectorised import whole_turns
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, ROOT, Tree, build_tree
from clustering.distances.nearest import NONE, distance_between, next_leaf, rough_space
from clustering.distances.space import Space, fill_distances, fill_distances_inline
from clustering.distances.ties import tie_limit
from clustering.pauses import SCALAR_WORK, pause, piece_size

COMPLETE, AVERAGE, WARD = range(3)
CODES = {"complete": COMPLETE, "average": AVERAGE, "ward": WARD}
LARGE_SIZE = 32  # smaller clusters are measured point by point
MOST_LARGE = 640  # which bounds the memory: 100 MB at 20,000 points


class _Clusters(NamedTuple):
    """Who is in each cluster. A large one keeps its reach: its largest or total distance to each point."""

    space: Space
    linkage: int
    size: Integers  # 0 once it has joined a lower one
    node: Integers  # its number in the linkage matrix
    following: Integers  # by row: the next member, in a ring
    large_size: int
    reach: Floats
    reach_row: Integers  # NONE if it is small
    spare_rows: Integers  # a stack of the unused rows of `reach`; the first entry is its height
    counter: Integers  # for `count_work`


class _Neighbours(NamedTuple):
    """Each cluster's nearest other cluster, as it was when last looked for."""

    centroids: Tree
    rough: Space
    slack: float
    partner: Integers
    partner_size: Integers  # another size now means that the partner has changed
    least: Floats  # a tournament: entry i is the lesser of 2i and 2i + 1, and the second half is by cluster
    emptied: Integers  # by node of the tree: 1 for a leaf with no cluster left


class _Scratch(NamedTuple):
    place: Floats
    gaps: Floats


class CachedNeighbours:
    """Clusters that each remember their nearest neighbour."""

    def __init__(self, space: Space, linkage: str, slack: float) -> None:
        dimensions, count = space.columns.shape
        large_size = count + 1 if linkage == "ward" else max(LARGE_SIZE, count // MOST_LARGE + 1)
        large = count // large_size
        clusters = _Clusters(
            space,
            CODES[linkage],
            size=np.ones(count, np.intp),
            node=np.arange(count),
            following=np.arange(count),
            large_size=large_size,
            reach=np.empty((large, count)),
            reach_row=np.full(count, NONE),
            spare_rows=np.append(large, np.arange(large)[::-1]),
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
            rough_space(tree, space.p),
            slack,
            partner=np.zeros(count, np.intp),
            partner_size=np.full(count, NONE),
            least=least,
            emptied=np.zeros(len(tree.after), np.intp),
        )
        scratch = _Scratch(np.empty(dimensions), np.empty(max(count, LEAF_SIZE)))
        self._state = clusters, neighbours, scratch
        self._searches = piece_size(LARGE_SIZE * space.work)
        self._ends = np.empty((count - 1, 2), np.intp)
        self._has_links = linkage == "complete"
        self.merges = np.empty((count - 1, 4))
        self.links: list[tuple[int, int] | None] = [None] * (count - 1)  # the two points that each measured

    def merge_more(self, start: int) -> int:
        """Do a piece of the work on `merges` and `links`, from row `start`. Returns how many are made."""
        pause()
        end = _merge_closest(*self._state, self.merges, self._ends, start, self._searches)
        if self._has_links:
            self.links[start:end] = zip(*self._ends[start:end].T.tolist(), strict=True)
        return end


@in_place_kernel
def _merge_closest(
    clusters: _Clusters,
    neighbours: _Neighbours,
    scratch: _Scratch,
    merges: Floats,
    links: Integers,
    start: int,
    searches: int,
) -> int:
    """The textbook's loop: find the closest two clusters, and merge them. It ends when out of `searches`."""
    size, node = clusters.size, clusters.node
    for merge in range(start, len(merges)):
        # step: closest merged_pair merged_many
        first, second, distance, searches = _closest_pair(clusters, neighbours, scratch, searches)
        if first == NONE:
            return merge
        if clusters.linkage == COMPLETE:
            links[merge, 0], links[merge, 1] = _farthest_points(clusters, first, second)
        merges[merge, 0], merges[merge, 1] = min(node[first], node[second]), max(node[first], node[second])
        merges[merge, 2] = max(distance, merges[merge - 1, 2]) if merge else distance  # ties may round down
        merges[merge, 3] = size[first] + size[second]

        _join_centroids(neighbours, first, second, size[second] / merges[merge, 3])  # step: merged*
        _join_members(clusters, scratch, first, second)  # step: merged*
        node[first] = len(size) + merge
        neighbours.partner_size[first] = NONE
        _enter(neighbours.least, second, np.inf)
    return len(merges)


@inlined
def _closest_pair(
    clusters: _Clusters, neighbours: _Neighbours, scratch: _Scratch, searches: int
) -> tuple[int, int, float, int]:
    """Two clusters, their distance, and the `searches` for a neighbour left. NONE if there were too few."""
    least, width = neighbours.least, len(neighbours.least) // 2
    while True:
        limit, entry = tie_limit(least[1], neighbours.slack), 1
        while entry < width:  # down to the lowest cluster that ties with the winner
            entry = 2 * entry + (least[unsigned(2 * entry)] > limit)
        cluster = entry - width
        partner = neighbours.partner[cluster]
        if clusters.size[partner] == neighbours.partner_size[cluster]:
            return min(cluster, partner), max(cluster, partner), least[entry], searches
        if searches == 0:
            return NONE, NONE, 0.0, 0
        searches -= 1
        partner, distance = _nearest_cluster(clusters, neighbours, scratch, cluster)
        neighbours.partner[cluster], neighbours.partner_size[cluster] = partner, clusters.size[partner]
        _enter(least, cluster, distance)


@inlined
def _enter(least: Floats, cluster: int, distance: float) -> None:
    entry = len(least) // 2 + cluster
    while entry > 0:
        least[unsigned(entry)] = distance
        distance = min(distance, least[unsigned(entry ^ 1)])  # against the other half of its match
        entry //= 2


@inlined
def _nearest_cluster(
    clusters: _Clusters, neighbours: _Neighbours, scratch: _Scratch, cluster: int
) -> tuple[int, float]:
    tree, rough, slack = neighbours.centroids, neighbours.rough, neighbours.slack
    place, gaps = scratch
    size, point = clusters.size[cluster], tree.points[cluster]
    for axis in range(len(place)):
        place[axis] = tree.columns[axis, point]
    # Ward's distance is the gap between the centroids times at least this, as a rival has a point or more.
    stretch = math.sqrt(2 * size / (size + 1)) if clusters.linkage == WARD else 1.0
    nearest, distance, limit, radius = NONE, np.inf, np.inf, np.inf
    home = signed(tree.leaf[point])
    leaf, node = home, ROOT
    while leaf != NONE:
        start, count = signed(tree.start[leaf]), tree.size[leaf]
        if leaf != home or node == ROOT:
            fill_distances_inline(rough, place, start, gaps[: whole_turns(signed(count))])
            for offset in range(count):
                if gaps[offset] > radius or tree.rows[start + offset] == cluster:
                    continue
                rival = signed(tree.rows[start + offset])
                if clusters.linkage == WARD:
                    rival_size = clusters.size[rival]
                    measured = gaps[offset] * math.sqrt(2 * size * rival_size / (size + rival_size))
                else:
                    measured = _linkage_distance(clusters, cluster, rival, limit)
                if tie_limit(measured, slack) < distance or (measured <= limit and rival < nearest):
                    nearest, distance, limit = rival, measured, tie_limit(measured, slack)
                    radius = limit / stretch + slack
        leaf = next_leaf(tree, node, place, rough.p, radius, neighbours.emptied, 1)
        node = leaf + 1
    return nearest, distance


@inlined
def _linkage_distance(clusters: _Clusters, first: int, second: int, limit: float) -> float:
    """The largest or the mean distance between their points. It stops counting once it is past `limit`."""
    if clusters.size[first] < clusters.size[second]:
        first, second = second, first
    pairs = 1 if clusters.linkage == COMPLETE else clusters.size[first] * clusters.size[second]
    total, member = 0.0, second
    for _ in range(clusters.size[second]):
        total = _combined(clusters.linkage, total, _reach(clusters, first, member))
        if total / pairs > limit:
            break
        member = clusters.following[member]
    return total / pairs


@inlined
def _reach(clusters: _Clusters, cluster: int, point: int) -> float:
    if clusters.reach_row[cluster] != NONE:
        return float(clusters.reach[clusters.reach_row[cluster], point])
    total, member = 0.0, cluster
    for _ in range(clusters.size[cluster]):
        total = _combined(clusters.linkage, total, distance_between(clusters.space, member, point))
        member = clusters.following[member]
    count_work(clusters.counter, clusters.size[cluster])
    return total


@inlined
def _combined(linkage: int, first: float, second: float) -> float:
    return max(first, second) if linkage == COMPLETE else first + second


@inlined
def _farthest_points(clusters: _Clusters, first: int, second: int) -> tuple[int, int]:
    if clusters.size[first] < clusters.size[second]:
        first, second = second, first
    near, far, largest = first, second, -1.0
    for _ in range(clusters.size[second]):
        distance = _reach(clusters, first, second)
        if distance > largest:
            far, largest = second, distance
        second = clusters.following[second]
    largest = -1.0
    for _ in range(clusters.size[first]):
        distance = distance_between(clusters.space, first, far)
        if distance > largest:
            near, largest = first, distance
        first = clusters.following[first]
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
def _join_members(clusters: _Clusters, scratch: _Scratch, first: int, second: int) -> None:
    size, following, reach_row = clusters.size, clusters.following, clusters.reach_row
    if size[first] + size[second] >= clusters.large_size:
        spare, row = clusters.spare_rows, max(reach_row[first], reach_row[second])
        if row == NONE:
            row = spare[spare[0]]
            spare[0] -= 1
            for point in range(len(size)):
                clusters.reach[row, point] = 0.0
        for part in (first, second):
            if reach_row[part] == NONE:
                _add_members(clusters, scratch, part, clusters.reach[row])
            elif reach_row[part] != row:
                _add_distances(clusters.linkage, clusters.reach[reach_row[part]], clusters.reach[row])
                spare[0] += 1
                spare[spare[0]] = reach_row[part]
        reach_row[first] = row
    following[first], following[second] = following[second], following[first]
    size[first], size[second] = size[first] + size[second], 0


@inlined
def _add_members(clusters: _Clusters, scratch: _Scratch, cluster: int, reach: Floats) -> None:
    place, gaps = scratch
    member = cluster
    for _ in range(clusters.size[cluster]):
        for axis in range(len(place)):
            place[axis] = clusters.space.columns[axis, member]
        fill_distances(clusters.space, place, 0, gaps[: len(reach)])
        _add_distances(clusters.linkage, gaps, reach)
        count_work(clusters.counter, len(reach))
        member = clusters.following[member]


@inlined
def _add_distances(linkage: int, distances: Floats, reach: Floats) -> None:
    for point in range(len(reach)):
        reach[point] = _combined(linkage, reach[point], distances[point])
