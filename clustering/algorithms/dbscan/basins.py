"""The basins of attraction of the density's modes, and which of them a valley keeps apart.

Reference: Chazal, Guibas, Oudot and Skraba (2013), persistence-based clustering (ToMATo). Here a valley is
measured against the average density on each side, which chance moves less than it does the peak.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.union_find import root_of

NEIGHBOURS = 12  # that measure the density at a point, counting itself
CLOSE = 8  # of those, the ones that a point may step to: farther ones can be on the next arm of a spiral
FEWEST_POINTS = 10  # in a group that stands by itself


class Basins:
    """Each point steps to its nearest denser neighbour. Those that end on the same mode are one basin.

    `neighbours` and `distances` have a row for each point, nearest first, starting with the point itself.
    """

    def __init__(self, neighbours: Integers, distances: Floats) -> None:
        least = distances.min(initial=distances.max() or 1, where=distances > 0)
        spacing = np.maximum(distances[:, 1:].mean(axis=1), least)  # copies of a point have no spacing
        points, close = np.arange(len(spacing)), neighbours[:, :CLOSE]
        rank = np.empty_like(points)  # has no ties, so no two points step to each other
        rank[spacing.argsort()] = points
        ends = follow(close[points, (rank[close] < rank[:, None]).argmax(axis=1)])
        self.modes = np.flatnonzero(ends == points)
        self.of_point = self.modes.searchsorted(ends)
        self.sizes = np.bincount(self.of_point)
        self._spacing = spacing

        # The pairs of neighbours that are in different basins.
        point, place = np.nonzero(self.of_point[neighbours] != self.of_point[:, None])
        self._border = point, neighbours[point, place], distances[point, place], place
        one, other = self.of_point[point], self.of_point[self._border[1]]
        pairs = np.minimum(one, other) * len(self) + np.maximum(one, other)
        pairs, self._pair_of = np.unique(pairs, return_inverse=True)
        self.adjacent = np.divmod(pairs, len(self))  # two arrays of basins, the lower first

    def __len__(self) -> int:
        return len(self.modes)

    def crossings(self, sparseness: Floats, within: int = NEIGHBOURS) -> Floats:
        """For each `adjacent` pair of basins, the cost of the easiest step from one to the other.

        A step costs its length, or the `sparseness` of one of its ends if that is more.
        """
        point, other, length, place = self._border
        costs = np.maximum(length, np.maximum(sparseness[point], sparseness[other]))
        easiest = np.full(len(self.adjacent[0]), np.inf)
        np.minimum.at(easiest, self._pair_of, np.where(place < within, costs, np.inf))
        return easiest

    def groupings(self, depths: Sequence[float]) -> Iterator[Integers]:
        """For each depth, in rising order, a group for each basin.

        Two groups become one unless the valley between them is `depth` times as sparse as both are.
        """
        levels = np.log(self.crossings(self._spacing, CLOSE)).tolist()
        ones, others = (basins.tolist() for basins in self.adjacent)
        valleys = sorted(each for each in zip(levels, ones, others, strict=True) if each[0] < math.inf)
        group, size = list(range(len(self))), self.sizes.tolist()
        total = np.bincount(self.of_point, np.log(self._spacing)).tolist()
        for depth in map(math.log, depths):
            remaining = []
            for level, one, other in valleys:
                one, other = root_of(group, one), root_of(group, other)
                if one == other:
                    continue
                sparser = max(total[one] / size[one], total[other] / size[other])
                if level - sparser > depth and min(size[one], size[other]) >= FEWEST_POINTS:
                    remaining.append((level, one, other))
                else:
                    group[other] = one
                    size[one] += size[other]
                    total[one] += total[other]
            valleys = remaining
            yield follow(np.array(group))


def follow(parents: Integers) -> Integers:
    """Where each item ends, going from parent to parent until one is its own."""
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents
