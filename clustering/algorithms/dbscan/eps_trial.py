"""How well DBSCAN, at each of many values of eps, would match the groups that valleys in the density part.

Nobody can say how deep a valley must be to part two clusters: touching blobs have shallow ones, and a thin
ring has deep ones by chance. So there is a grouping for each of several depths, and each has a vote.

DBSCAN is not run. A basin is taken to hold together, so it is enough to know when each point stops being
noise and when two basins join. That needs NumPy and SciPy only, and so nothing waits for the compiler.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from clustering.algorithms.dbscan.basins import CLOSE, NEIGHBOURS, Basins, follow
from clustering.arrays import Floats, Integers
from clustering.distances.neighbours import TreeIndex
from clustering.distances.space import Space
from clustering.pauses import pieces

DEPTHS = (1.01, 1.1, 1.25, 1.5, 2, 3)  # the spacing of the points in a valley, over that on its two sides
CLEAR_DEPTH = 1.25  # evenly spread points have shallower valleys by chance
GAP = 0.85  # between basins that have no neighbours in common, as a share of the distance between their modes
HIGHEST_P = 20  # higher powers overflow in SciPy, and differ little from the largest difference


class Trial:
    """What does not depend on MinPts is worked out once. Points are in the tree's order."""

    def __init__(self, index: TreeIndex) -> None:
        self._index, tree = index, index.tree
        points = tree.columns[:, : len(tree.rows)].T
        p = 2 if tree.p is None else tree.p if tree.p <= HIGHEST_P else np.inf
        unit = np.ptp(points, axis=0).max() or 1
        points = (points - points[0]) / unit
        neighbours, distances = _nearest(points, p)
        self._distances = distances * unit
        self._close = neighbours[:, :CLOSE].T.copy(), self._distances[:, :CLOSE].T.copy()
        self._basins = Basins(neighbours, self._distances)
        self._gaps = GAP * unit * pdist(points[self._basins.modes], "minkowski", p=p)
        self._groupings = list(self._basins.groupings(DEPTHS))

    @property
    def has_valleys(self) -> bool:
        """Whether one that is too deep for chance parts the data, and not just a few points from the rest."""
        return self._pairs_in_group(self._groupings[DEPTHS.index(CLEAR_DEPTH)]) < 0.7

    def core_distances(self, min_pts: int) -> Floats:
        if min_pts <= NEIGHBOURS:
            return self._distances[:, min_pts - 1]
        return self._index.core_distances(np.arange(len(self._distances)), [min_pts]).ravel()

    def scores(self, core_distances: Floats, eps_values: Floats) -> Floats:
        """From 0 to 1 for each eps, in rising order: the mean vote of the groupings.

        A vote is the adjusted Rand index, cubed so that one close match counts for more than several loose
        ones. A grouping with over half of the pairs of points together says little, and has less of a vote.
        """
        scores = np.zeros(len(eps_values))
        if len(self._basins) == 1:
            return scores
        eps_values = eps_values * (1 + 1e-9)  # as in DBSCAN, a distance that equals eps on paper is within it
        members = self._members(core_distances, eps_values) / len(core_distances)
        clusters = self._clusters(core_distances, eps_values)
        in_cluster = _pairs_together(clusters, members)
        for groups in self._groupings:
            in_group = self._pairs_in_group(groups)
            if groups.min() < groups.max():
                cells = np.unique(clusters * len(groups) + groups, return_inverse=True)[1]
                in_both, by_chance = _pairs_together(cells, members), in_cluster * in_group
                adjusted_rand = (in_both - by_chance) / ((in_cluster + in_group) / 2 - by_chance)
                scores += adjusted_rand**3 * min(2 * (1 - in_group), 1)
        return scores / len(DEPTHS)

    def _pairs_in_group(self, groups: Integers) -> float:
        return float(np.square(np.bincount(groups, self._basins.sizes) / len(self._distances)).sum())

    def _members(self, core_distances: Floats, eps_values: Floats) -> Integers:
        """By eps and basin, how many points are not noise: a core point is within eps of them."""
        (neighbours, distances), count = self._close, len(self._basins)
        first = eps_values.searchsorted(np.maximum(core_distances[neighbours], distances).min(axis=0))
        entering = np.bincount(first * count + self._basins.of_point, minlength=(len(eps_values) + 1) * count)
        return entering.reshape(-1, count)[:-1].cumsum(axis=0)

    def _clusters(self, core_distances: Floats, eps_values: Floats) -> Integers:
        """By eps and basin, the number of its cluster. Each eps has numbers of its own."""
        count, (one, other) = len(self._basins), self._basins.adjacent
        gaps = self._gaps.copy()
        places = count * one + other - (one + 1) * (one + 2) // 2  # in the order of `pdist`
        gaps[places] = self._basins.crossings(core_distances)
        merges = linkage(gaps, "single")

        # Each eps gets a copy of the dendrogram, without the merges that are higher than it.
        nodes = np.arange(2 * count - 1)
        parent, height = nodes.copy(), np.zeros(len(nodes))
        children = merges[:, :2].astype(np.intp)
        parent[children], height[children] = nodes[count:, None], merges[:, 2:3]
        copies = np.where(height <= eps_values[:, None], parent, nodes)
        copies += len(nodes) * np.arange(len(eps_values))[:, None]
        return follow(copies.ravel()).reshape(copies.shape)[:, :count]


def _nearest(points: Floats, p: float) -> tuple[Integers, Floats]:
    """Each point's nearest points, starting with itself, and how far they are."""
    tree = KDTree(points, balanced_tree=False)
    work = 2 * Space(points.T, p).work  # SciPy's search is about half as fast as a kernel's
    found = [tree.query(points[start:end], NEIGHBOURS, p=p) for start, end in pieces(len(points), work)]
    distances, neighbours = map(np.concatenate, zip(*found, strict=True))
    neighbours[:, 0] = np.arange(len(points))  # a copy of a point may have come before it
    return neighbours, distances


def _pairs_together(labels: Integers, shares: Floats) -> Floats:
    """By eps, the share of all pairs of points that have one label. Both tables are by eps and basin."""
    together: Floats = (shares * np.bincount(labels.ravel(), shares.ravel())[labels]).sum(axis=1)
    return together
