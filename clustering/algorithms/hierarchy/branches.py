"""The tree of AGNES or DIANA, arranged for looking up who is in a cluster at any level."""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.hierarchy.merges import HEIGHT, SIZE
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.locales import Words
from clustering.timeline.colors import COLOR_COUNT

LONGEST_NAME = 26  # characters, for a list of points in a sentence
MOST_NAMED = (LONGEST_NAME + 2) // 3  # points that could fit in that
FEWEST_SPARE_COLORS = 4


class Branches:
    """A linkage matrix, laid out so that each node's points are one run of `order`."""

    def __init__(self, merges: Floats) -> None:
        self.count = count = len(merges) + 1
        self.children = merges[:, :2].astype(np.intp)
        self.heights = np.append(np.zeros(count), merges[:, HEIGHT])
        self.sizes = np.append(np.ones(count), merges[:, SIZE]).astype(np.intp)
        starts, sizes = [0] * len(self.sizes), self.sizes.tolist()
        top_down = range(len(sizes) - 1, count - 1, -1)
        for node, left, right in zip(top_down, *self.children[::-1].T.tolist(), strict=True):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        self.starts = np.array(starts)
        self.order = self.starts[:count].argsort()

    def members(self, node: int) -> Integers:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def all_members(self, nodes: Integers) -> Integers:
        """The members of each node in turn."""
        sizes = self.sizes[nodes]
        offsets = (self.starts[nodes] + sizes - sizes.cumsum()).repeat(sizes)
        members: Integers = self.order[offsets + np.arange(len(offsets))]
        return members

    def name(self, node: int, cloud: Cloud) -> Words:
        """A small cluster by its points, and a large one by its size."""
        members = self.members(node)
        if len(members) <= MOST_NAMED:
            listed = ", ".join([str(cloud.number(row)) for row in sorted(members.tolist())])
            if len(listed) <= LONGEST_NAME:
                return f"{{{listed}}}"
        return ("hierarchy.group", {"count": len(members)})

    def holding(self, point: int) -> Integers:
        """The nodes that hold a point, from its own leaf up to the root."""
        place = self.starts[point]
        return np.flatnonzero((self.starts <= place) & (place < self.starts + self.sizes))

    def clusters_at(self, clusters: int) -> Integers:
        """The nodes that are clusters when there are this many, from left to right."""
        made = 2 * self.count - clusters
        nodes = self.children[made - self.count :].ravel() if clusters > 1 else np.array([made - 1])
        nodes = nodes[nodes < made]
        return nodes.take(self.starts[nodes].argsort())

    def colors(self, kept: Integers, labels: Integers) -> Integers:
        """A cluster number, and so a colour, for each node. A merge shares it with its child in `kept`.

        So only one side of a merge or a split changes colour, and the result's clusters keep tkept.
        """
        leaf = np.append(
            np.arange(self.count), kept
        )  # by node: the point that following `kept` down leads to
        for _ in range(self.count.bit_length()):
            leaf = leaf[leaf]
        k = int(labels.max()) + 1
        # The other branches are numbered from the top down, and avoid the result's colours if they can.
        spare = np.arange(k, COLOR_COUNT * (self.count // FEWEST_SPARE_COLORS + 2))
        if k <= COLOR_COUNT - FEWEST_SPARE_COLORS:
            spare = spare[spare % COLOR_COUNT >= k]
        others = leaf[(self.children.sum(axis=1) - kept)[: self.count - k][::-1]]
        numbers = labels.copy()
        numbers[others] = spare[: len(others)]
        return numbers.take(leaf)


class Level(NamedTuple):
    """A frame's fact: how far up the tree it is."""

    branches: Branches
    clusters: int
    sides: tuple[Integers, Integers] | None = None  # while DIANA splits: the rest, and the splinter group
