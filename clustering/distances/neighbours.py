"""Neighbour search. An algorithm asks a `NeighbourIndex`, and does not know what kind it is."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import Floats, Integers, Mask
from clustering.compiled.jit import in_place_kernel
from clustering.distances.core_distances import core_distances
from clustering.distances.kd_tree import build_tree
from clustering.distances.neighbourhoods import count_neighbours, neighbourhoods
from clustering.distances.space import Space, distances_from
from clustering.distances.unclaimed import all_unclaimed


class Unclaimed(Protocol):
    """The points that no search has returned yet. Kernels call it: see `compiled/methods.py`."""

    @property
    def claimed(self) -> Integers:
        """It begins with the points that the last `claim` took."""

    def claim(self, points: Integers) -> int:
        """Take and count those within eps of any core point among `points`: one or more, in rising order."""


class NeighbourIndex(Protocol):
    """It keeps the rows in an order of its own, and a "point" is a position in that order.

    Distances are `Space.straight`. A neighbourhood includes its own point, and its rim by `rounding.reach`.
    """

    rows: Integers  # by point
    points: Integers  # by row

    def distances(self, point: int) -> Floats:
        """From one point to all of them."""

    def within(self, points: Integers, others: Integers, eps: float) -> Mask:
        """A row for each of `points`, which marks its neighbours among `others`."""

    def counts(self, eps: float, enough: int | None = None) -> Integers:
        """The size of each point's neighbourhood. With `enough`, only whether it reaches that is exact."""

    def core_distances(self, points: Integers, min_pts_values: Sequence[int]) -> Floats:
        """A row for each MinPts, in rising order: the least eps that makes each of `points` core, or ∞."""

    def unclaimed(self, eps: float, core: Mask, in_row_order: bool) -> Unclaimed:
        """All the points. Each claim is sorted by row if `in_row_order`, or else by point."""


class TreeIndex(NeighbourIndex):
    """Served by a k-d tree, which has its own copy of the points."""

    def __init__(self, space: Space) -> None:
        self.tree = build_tree(space.columns, space.p)
        self.rows, self.points, self._p = self.tree.rows, self.tree.points, space.p

    def distances(self, point: int) -> Floats:
        return distances_from(Space(self.tree.columns, self._p), point)[: len(self.rows)]

    def within(self, points: Integers, others: Integers, eps: float) -> Mask:
        return neighbourhoods(self.tree, points, others, eps)

    def counts(self, eps: float, enough: int | None = None) -> Integers:
        return count_neighbours(self.tree, eps, enough)

    def core_distances(self, points: Integers, min_pts_values: Sequence[int]) -> Floats:
        return core_distances(self.tree, points, min_pts_values)

    def unclaimed(self, eps: float, core: Mask, in_row_order: bool) -> Unclaimed:
        return all_unclaimed(self.tree, eps, core, in_row_order)


def build_index(space: Space) -> NeighbourIndex:
    return TreeIndex(space)


def by_row(index: NeighbourIndex, by_point: NDArray[Any], dtype: type) -> NDArray[Any]:
    """Values for the points, put back in the order of the rows."""
    values: NDArray[Any] = np.empty(len(by_point), dtype)
    _gather(by_point, index.points, values)
    return values


@in_place_kernel
def _gather(source: NDArray[Any], places: Integers, values: NDArray[Any]) -> None:
    """NumPy's `take` is three times slower, as it first widens the places."""
    for index, place in enumerate(places):
        values[index] = source[place]
