"""The clustered points, sorted so that each cluster is one run of them. Noise is left out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.metric import Metric, as_space
from clustering.distances.space import Space
from clustering.metrics.labels import Coded, check_length, is_noise


@dataclass(frozen=True, eq=False)
class Partition:
    space: Space
    cluster: Integers  # by point: 0 to k - 1, in rising order
    rows: Integers  # by point: where it was in the input

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.cluster)

    @cached_property
    def starts(self) -> Integers:
        """Each cluster's first point, and then the number of points."""
        return np.append(0, np.cumsum(self.sizes))

    @property
    def k(self) -> int:
        return len(self.sizes)

    @cached_property
    def flaw(self) -> str | None:
        """Why the clusters cannot be compared with one another, if they cannot."""
        if self.k < 2:
            return "one_cluster" if self.k else "all_noise"
        if self.k == len(self):
            return "only_singletons"
        return None if np.ptp(self.space.columns, axis=1).any() else "same_points"

    def means_of(self, values: Floats) -> Floats:
        """Each cluster's mean of a value by point."""
        means: Floats = np.add.reduceat(values, self.starts[:-1]) / self.sizes
        return means

    def euclidean(self) -> Partition:
        return replace(self, space=Space(self.space.columns))

    def take(self, points: Integers) -> Partition:
        """Some of the points, given in rising order. The clusters that remain are numbered again."""
        cluster = self.cluster[points]
        space = self.space._replace(columns=self.space.columns.take(points, axis=1))
        return Partition(space, np.cumsum(np.diff(cluster, prepend=cluster[:1]) > 0), self.rows[points])


def partition_of(points: Any, labels: Coded, metric: Metric = "euclidean") -> Partition:
    space = as_space(points, metric)
    check_length(labels, "points", space.columns.shape[1])
    sizes, noise = np.bincount(labels.codes), is_noise(labels.names)
    rows = np.empty(len(labels.codes), np.intp)
    _sort_rows(labels.codes, np.cumsum(sizes) - sizes, rows)
    rows, sizes = rows[np.repeat(~noise, sizes)], sizes[~noise]
    space = space._replace(columns=space.columns.take(rows, axis=1))
    return Partition(space, np.repeat(np.arange(len(sizes)), sizes), rows)


@kernel
def _sort_rows(codes: Integers, next_place: Integers, rows: Integers) -> None:
    for row in range(len(codes)):
        rows[next_place[codes[row]]] = row
        next_place[codes[row]] += 1
