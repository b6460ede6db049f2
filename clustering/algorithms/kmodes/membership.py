"""The prototypes of one run, and the rows that belong to each."""

import numpy as np

from clustering.algorithms.kmodes.kernels import (
    Prototypes,
    Rows,
    cluster_modes,
    count_mismatches,
    nearest_prototype,
)
from clustering.algorithms.kmodes.mixed_table import Cells, Coding
from clustering.arrays import Integers
from clustering.distances.centers import farthest_row
from clustering.distances.means import cluster_means
from clustering.steps import NO_CLUSTER


class Membership:
    def __init__(self, rows: Rows, coding: Coding, prototypes: Prototypes) -> None:
        self._rows, self._coding, self._k = rows, coding, len(prototypes.modes)
        self.prototypes = prototypes
        self.labels: Integers = np.array(NO_CLUSTER)

    def assign(self) -> int:
        """Give each row to its nearest prototype. Returns how many changed: the first time, all of them."""
        before = self.labels
        self.labels, self._distances, self.errors = nearest_prototype(self._rows, self.prototypes)
        return int(np.count_nonzero(self.labels != before))

    def empty_clusters(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.labels, minlength=self._k) == 0).tolist()

    def reseed(self, cluster: int) -> int:
        """Give an empty cluster the row most unlike its centre, and return it. A lone row stays."""
        can_leave = np.bincount(self.labels)[self.labels] > 1
        row = farthest_row(np.where(can_leave, self._distances, 0), self.errors)
        self.labels[row] = cluster
        self.prototypes.means[[cluster]], self.prototypes.modes[[cluster]] = self._rows.at([row])
        return row

    def update(self) -> None:
        """Set each prototype to its rows' means and commonest values."""
        rows, labels, k = self._rows, self.labels, self._k
        means = cluster_means(rows.numbers, labels, k).means if len(rows.numbers) else self.prototypes.means
        self.prototypes = Prototypes(means, cluster_modes(rows, labels, k))

    def partition(self) -> tuple[Integers, Cells, Integers, Integers, float, float]:
        """The fields of a `Partition`."""
        rows, labels, (means, modes) = self._rows, self.labels, self.prototypes
        mismatches, matches = count_mismatches(rows, labels, modes)
        sse = cluster_means(rows.numbers, labels, self._k).sse_about(means) if len(rows.numbers) else 0.0
        cost = sse + rows.gamma * int(mismatches.sum())
        return labels.copy(), self._coding.decode(self.prototypes), mismatches, matches, sse, cost
