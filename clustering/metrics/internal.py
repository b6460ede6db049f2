"""Indices that judge a clustering by its own points. All are exact, and all leave the noise out.

Except for the SSE, they are NaN unless there are two clusters, a cluster of two, and two distinct points.

Cost: O(n·d) memory. The silhouette and pairwise scatters take O(n²·d) time. Dunn takes about O(n log n) with
few columns, nearing O(n²) with many. The others take O(n·d), and Davies–Bouldin O(k²·d) more.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.arrays import Floats, Integers
from clustering.distances.metric import Metric
from clustering.metrics.centroids import Centroids
from clustering.metrics.extremes import diameter, separation
from clustering.metrics.labels import code_labels
from clustering.metrics.pairs import between_clusters, within_clusters
from clustering.metrics.partition import Partition, partition_of

SCATTERS = ("centroid", "pairwise")


def sse(points: ArrayLike, labels: ArrayLike) -> float:
    """The sum of squared distances from the points to their clusters' means. Lower is better."""
    partition = partition_of(points, code_labels(labels))
    return Centroids(partition).sse() if partition.k else math.nan


def calinski_harabasz(points: ArrayLike, labels: ArrayLike) -> float:
    """The variance between the clusters over the variance within them. Higher is better."""
    partition = partition_of(points, code_labels(labels))
    return math.nan if partition.flaw else Centroids(partition).calinski_harabasz()


def davies_bouldin(points: ArrayLike, labels: ArrayLike, scatter: str = "centroid") -> float:
    """The mean of each cluster's worst (scatter + other's scatter) / distance of centres. Lower is better.

    A cluster's scatter is the mean distance to its "centroid", or Zhou's mean "pairwise" distance.
    """
    checks.one_of("scatter", scatter, SCATTERS)
    partition = partition_of(points, code_labels(labels))
    if partition.flaw:
        return math.nan
    centroids = Centroids(partition)
    scatters = centroids.scatters() if scatter == "centroid" else pairwise_scatters(partition)
    return centroids.davies_bouldin(scatters, np.arange(partition.k))


def dunn(points: Any, labels: ArrayLike, *, metric: Metric = "euclidean") -> float:
    """The least distance between two clusters over the greatest within one. Higher is better."""
    partition = partition_of(points, code_labels(labels), metric)
    if partition.flaw:
        return math.nan
    return dunn_ratio(separation(partition).distance, diameter(partition).distance)


def silhouette(points: Any, labels: ArrayLike, *, metric: Metric = "euclidean") -> float:
    """The mean of the clustered points' `silhouettes`, from -1 to 1. Higher is better."""
    partition = partition_of(points, code_labels(labels), metric)
    return math.nan if partition.flaw else float(exact_silhouettes(partition).mean())


def silhouettes(points: Any, labels: ArrayLike, *, metric: Metric = "euclidean") -> Floats:
    """(b − a) / max(a, b) for each point, and NaN for noise.

    a is its mean distance to the rest of its cluster, and b its least mean distance to another cluster.
    By Rousseeuw's convention, a point that is alone in its cluster has 0.
    """
    coded = code_labels(labels)
    partition = partition_of(points, coded, metric)
    values = np.full(len(coded.codes), np.nan)
    if not partition.flaw:
        values[partition.rows] = exact_silhouettes(partition)
    return values


def exact_silhouettes(partition: Partition) -> Floats:
    own, nearest = within_clusters(partition).own, between_clusters(partition).nearest
    return silhouette_ratios(own, nearest, partition.sizes[partition.cluster])


def silhouette_ratios(own: Floats, nearest: Floats, sizes: Integers) -> Floats:
    larger = np.maximum(own, nearest)
    ratios: Floats = np.divide(
        nearest - own, larger, out=np.zeros(len(own)), where=(sizes > 1) & (larger > 0)
    )
    return ratios


def pairwise_scatters(partition: Partition) -> Floats:
    return partition.means_of(within_clusters(partition.euclidean()).own)


def dunn_ratio(closest: float, widest: float) -> float:
    if widest:
        return closest / widest
    return math.inf if closest else math.nan
