"""The quadratic indices at a bounded cost, for data too large to measure every pair.

Budgets count distances, not seconds, and samples have a fixed seed: the same input gives the same answer.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.parallel import in_parallel
from clustering.distances.space import POWER_WORK
from clustering.metrics.centroids import Centroids
from clustering.metrics.extremes import diameter, separation
from clustering.metrics.internal import dunn_ratio, pairwise_scatters, silhouette_ratios
from clustering.metrics.pairs import between_clusters, probe_clusters, within_clusters
from clustering.metrics.partition import Partition

# Work is counted in the terms of distances: a Euclidean one in the plane has two squares and a root.
BUDGET = 300_000_000  # for each estimate
EXACT_BUDGET = 4_000_000_000  # for one pass over all the pairs
EXACT_POINTS = 10_000  # noise does not count
MOST_PROBES = 5_000
WANTED_PROBES = 250  # fewer members stand for each cluster, to pay for these
MOST_MEMBERS = 4_000  # that stand for a cluster
FEWEST_MEMBERS = 30
MOST_SEARCHED = 4_000_000  # coordinates: with more, building Dunn's trees alone takes too long
EXACT_CLUSTERS = 10_000  # for Davies–Bouldin, which compares every two of them
CENTER_PAIRS = 30_000_000  # beyond that


class Estimate(NamedTuple):
    value: float
    points: int | None = None  # the sample's size, or None if the value is exact


def most_exact_points(partition: Partition) -> int:
    """How many points may have every pair measured: fewer, where each distance is dear."""
    return min(EXACT_POINTS, math.isqrt(2 * EXACT_BUDGET // _distance_cost(partition)))


def sampled_silhouettes(partition: Partition) -> tuple[Integers, Floats]:
    """Random points and their silhouettes. Every cluster takes part, the largest by a sample of members."""
    probes = _random(len(partition), MOST_PROBES)
    places, homes = partition.space.columns.T[probes], partition.cluster[probes]
    budget = _budget(partition)
    members = _thinned(partition, _most_members(partition, budget, lambda sizes: WANTED_PROBES * sizes))
    own, nearest = probe_clusters(members, places, homes, budget)
    sizes = partition.sizes[homes[: len(own)]]
    own *= sizes / np.maximum(sizes - 1, 1)  # the mean included the point itself
    return probes[: len(own)], silhouette_ratios(own, nearest, sizes)


def sampled_scatters(partition: Partition) -> tuple[Floats, Integers]:
    """Each cluster's mean pairwise Euclidean distance, and how many of its members that is from."""
    partition = partition.euclidean()
    sample = _thinned(partition, _most_members(partition, _budget(partition), np.square))
    return pairwise_scatters(sample), sample.sizes


def bounded_davies_bouldin(
    partition: Partition, centroids: Centroids, scatters: Floats, members: Integers
) -> Estimate:
    """Among very many clusters, random ones are each compared with all the others."""
    k = partition.k
    clusters = np.arange(k) if k <= EXACT_CLUSTERS else _random(k, math.ceil(CENTER_PAIRS / k))
    value, points = centroids.davies_bouldin(scatters, clusters), int(members[clusters].sum())
    return Estimate(value, None if points == len(partition) or math.isinf(value) else points)


def bounded_dunn(partition: Partition) -> Estimate:
    """Exact if the searches end in time. If not, it is from the extremes seen, and can only be too high."""
    least, greatest = math.inf, 0.0
    if partition.space.columns.size <= MOST_SEARCHED:
        budget = 2 * _budget(partition)
        closest, widest = in_parallel(lambda search: search(partition, budget), (separation, diameter))
        least, greatest = closest.distance, widest.distance
        if closest.proven and widest.proven:
            return Estimate(dunn_ratio(least, greatest))
    largest = partition.starts[partition.sizes.argmax()]
    needed = [0, len(partition) - 1, largest, largest + 1]  # a pair in two clusters, and a pair in one
    sample = partition.take(np.union1d(_random(len(partition), most_exact_points(partition) // 2), needed))
    least = min(least, between_clusters(sample).separation)
    return Estimate(dunn_ratio(least, max(greatest, within_clusters(sample).diameter)), len(sample))


def _distance_cost(partition: Partition) -> int:
    arcsine = POWER_WORK if partition.space.globe_radius else 0
    return 1 + partition.space.work_each + arcsine


def _budget(partition: Partition) -> int:
    """In distances."""
    return BUDGET // _distance_cost(partition)


def _most_members(partition: Partition, budget: int, distances: Callable[[Integers], Integers]) -> int:
    """How many members may stand for each cluster, given the `distances` that clusters of some sizes take."""
    limits = range(FEWEST_MEMBERS, MOST_MEMBERS + 1)
    affordable = bisect_right(
        limits, budget, key=lambda limit: int(distances(np.minimum(partition.sizes, limit)).sum())
    )
    return limits[max(affordable - 1, 0)]


def _random(count: int, most: int) -> Integers:
    return np.random.default_rng(0).choice(count, min(count, most), replace=False)


def _thinned(partition: Partition, most: int) -> Partition:
    """At most `most` members of each cluster: a random one from each of that many equal runs."""
    if partition.sizes.max() <= most:
        return partition
    kept = np.minimum(partition.sizes, most)
    first, size, runs = np.repeat([partition.starts[:-1], partition.sizes, kept], kept, axis=1)
    run = np.arange(len(first)) - np.repeat(np.cumsum(kept) - kept, kept)
    return partition.take(
        first + np.random.default_rng(1).integers(run * size // runs, (run + 1) * size // runs)
    )
