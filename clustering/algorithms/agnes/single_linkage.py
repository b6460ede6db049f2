"""The closest clusters under single linkage: the edges of a minimum spanning tree, shortest first."""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.agnes.merge_tree import Pair
from clustering.arrays import Floats, Integers
from clustering.compiled.methods import inlined_methods
from clustering.compiled.union_find import root_of
from clustering.distances.space import Space
from clustering.distances.spanning_forest import minimum_spanning_tree


@inlined_methods
class SpanningTreeClusters(NamedTuple):
    """Kruskal's algorithm, on just the edges that it would take. A cluster goes by its lowest row."""

    ends: Integers
    lengths: Floats
    next_edge: Integers  # one number
    parents: Integers  # by row, for union-find

    def closest_pair(self) -> Pair:
        edge = self.next_edge[0]
        link = self.ends[edge, 0], self.ends[edge, 1]
        one, other = root_of(self.parents, link[0]), root_of(self.parents, link[1])
        return Pair(min(one, other), max(one, other), self.lengths[edge], link)

    def merge(self, pair: Pair) -> None:
        self.parents[pair.second] = pair.first

    def update_distances(self, pair: Pair) -> None:
        """The pair's edge is now inside a cluster. The other edges are as long as they were."""
        self.next_edge[0] += 1


def spanning_tree_clusters(space: Space) -> SpanningTreeClusters:
    ends, lengths = minimum_spanning_tree(space)
    return SpanningTreeClusters(ends, space.measured(lengths), np.zeros(1, np.intp), np.arange(len(ends) + 1))
