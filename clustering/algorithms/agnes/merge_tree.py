"""The tree that AGNES has built so far. A cluster goes by its lowest row."""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.hierarchy.merges import HEIGHT, SIZE
from clustering.arrays import Floats, Integers
from clustering.compiled.methods import inlined_methods


class Pair(NamedTuple):
    first: int  # the lower of the two clusters, whose name the merged one keeps
    second: int
    distance: float
    link: tuple[int, int]  # the two points that are so far apart; NONE in average and Ward linkage


@inlined_methods
class MergeTree(NamedTuple):
    merges: Floats  # the linkage matrix
    made: Integers  # one number: how many of its rows
    nodes: Integers  # by cluster: its number in that matrix
    last_link: Integers

    def clusters_left(self) -> int:
        return len(self.nodes) - int(self.made[0])

    def add_merge(self, pair: Pair) -> None:
        merges, row, count = self.merges, self.made[0], len(self.nodes)
        one, other = self.nodes[pair.first], self.nodes[pair.second]
        merges[row, 0], merges[row, 1], merges[row, SIZE] = min(one, other), max(one, other), 0
        for node in (one, other):
            merges[row, SIZE] += 1 if node < count else merges[node - count, SIZE]
        merges[row, HEIGHT] = max(
            pair.distance, merges[row - 1, HEIGHT] if row else 0
        )  # a tie may round down
        self.nodes[pair.first], self.made[0] = count + row, row + 1
        self.last_link[0], self.last_link[1] = pair.link


def empty_tree(count: int) -> MergeTree:
    return MergeTree(np.empty((count - 1, 4)), np.zeros(1, np.intp), np.arange(count), np.empty(2, np.intp))
