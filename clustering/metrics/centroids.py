"""The indices that are built on cluster means, and are therefore Euclidean."""

import math

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.centers import own_distances
from clustering.distances.means import cluster_means
from clustering.distances.rounding import ARITHMETIC_ERROR, COORDINATE_ERROR
from clustering.distances.space import Space, fill_distances
from clustering.metrics.partition import Partition
from clustering.pauses import pieces


class Centroids:
    """The means of a partition that has at least one cluster."""

    def __init__(self, partition: Partition) -> None:
        columns = partition.space.columns
        self._partition = partition
        # Means that are measured from the midst of the data keep their digits far from the origin.
        self._origin = np.median(columns[:, :: 1 + len(partition) // 100], axis=1)
        self._columns = columns - self._origin[:, None]
        self._sizes, self._means, self._sses = cluster_means(self._columns, partition.cluster, partition.k)

    def sse(self) -> float:
        return float(self._sses.sum())

    def calinski_harabasz(self) -> float:
        n, k = len(self._partition), self._partition.k
        offsets = self._means - np.average(self._means, axis=0, weights=self._sizes)
        between = float((self._sizes[:, None] * offsets**2).sum())
        return between / (k - 1) / (self.sse() / (n - k)) if self.sse() else math.inf

    def scatters(self) -> Floats:
        """Each cluster's mean distance to its centre."""
        squares, _ = own_distances(self._columns, self._means, self._partition.cluster)
        return self._partition.means_of(np.sqrt(squares))

    def davies_bouldin(self, scatters: Floats, clusters: Integers) -> float:
        """The mean, over `clusters`, of each one's worst ratio with any other cluster."""
        if self._any_coincide():
            return math.inf
        worst = np.zeros(len(clusters))
        centers, gaps = Space(self._means.T.copy()), np.empty(len(scatters))
        for start, end in pieces(len(clusters), centers.work):
            _fill_worst_ratios(centers, scatters, clusters[start:end], worst[start:end], gaps)
        return float(worst.mean())

    def _any_coincide(self) -> bool:
        """Whether two centres differ by rounding alone. Such centres are neighbours along a random line."""
        order = np.argsort(self._means @ np.random.default_rng(0).normal(size=len(self._origin)))
        means, radii = self._means[order], np.sqrt(self._sses / self._sizes)[order, None]
        errors = COORDINATE_ERROR * np.abs(means + self._origin) + ARITHMETIC_ERROR * radii
        return bool((np.abs(np.diff(means, axis=0)) <= errors[1:] + errors[:-1]).all(axis=1).any())


@kernel
def _fill_worst_ratios(
    centers: Space, scatters: Floats, clusters: Integers, worst: Floats, gaps: Floats
) -> None:
    for i in range(len(clusters)):
        cluster = clusters[i]
        fill_distances(centers, centers.columns[:, cluster], 0, gaps)
        gaps[cluster] = np.inf
        own, ratio = scatters[cluster], 0.0
        for other in range(len(gaps)):
            if own + scatters[other] > ratio * gaps[other]:  # dividing only then is much faster
                ratio = (own + scatters[other]) / gaps[other]
        worst[i] = ratio
