"""Mean distances from points to clusters, in linear memory.

The exact passes measure each pair once, and credit the distance to both of its points.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.counting import count_work, work_counter
from clustering.compiled.jit import in_place_kernel, kernel
from clustering.compiled.parallel import in_parallel
from clustering.compiled.vectorised import sum_of
from clustering.distances.means import cluster_means
from clustering.distances.space import Space, fill_distances
from clustering.metrics.partition import Partition

BLOCK = 1024  # distances that stay in the first-level cache with their totals
SMALLEST_SPAN = 500_000  # fewer pairs are not worth waking a thread for
MOST_SPANS = 4
CALL_COST = 50  # distances that could be measured in the time it takes to start on a cluster


class Within(NamedTuple):
    own: Floats  # by point: the mean distance to the rest of its cluster, or 0 if it is alone
    diameter: float


class Between(NamedTuple):
    nearest: Floats  # by point: the least mean distance to another cluster
    separation: float


def within_clusters(partition: Partition) -> Within:
    def measure(first: int, stop: int) -> tuple[Floats, Floats]:
        sums, farthest = np.zeros((2, len(partition)))
        counter = work_counter(partition.space.work_each)
        _within(partition.space, ends, first, stop, sums, farthest, np.empty(BLOCK), counter)
        return sums, farthest

    ends = partition.starts[1:][partition.cluster]
    sums, farthest = zip(*_share(measure, ends - np.arange(len(partition))), strict=True)
    others = np.maximum(partition.sizes - 1, 1)[partition.cluster]
    return Within(sum(sums) / others, float(max(map(np.max, farthest))))


def between_clusters(partition: Partition) -> Between:
    def measure(first: int, stop: int) -> tuple[Floats, Floats]:
        nearest, closest = np.full((2, n), np.inf)
        scratch = np.zeros(n), np.empty(n), work_counter(partition.space.work_each)
        _between(partition.space, partition.starts, first, stop, nearest, closest, *scratch)
        return nearest, closest

    n = len(partition)
    nearest, closest = zip(*_share(measure, partition.sizes * (n - partition.starts[1:])), strict=True)
    return Between(np.min(nearest, axis=0), float(np.min(closest)))


def probe_clusters(partition: Partition, places: Floats, homes: Integers, budget: int) -> Floats:
    """Two rows: the mean distance from each place to its home cluster, and the least to any other.

    It stops after about `budget` distances, so there may be fewer columns than places.
    """

    def measure(half: int) -> Floats:
        mine, my_homes = places[half::2].copy(), homes[half::2].copy()
        means, scratch = np.empty((2, len(mine))), (np.empty(partition.k), np.empty(partition.sizes.max()))
        counter = work_counter(space.work_each)
        done = _probe(space, starts, centers, mine, my_homes, budget // 2, means, *scratch, counter)
        return means[:, :done]

    space, starts = partition.space, partition.starts
    centers = space._replace(
        columns=cluster_means(space.columns, partition.cluster, partition.k).means.T.copy()
    )
    halves = in_parallel(measure, (0, 1))
    done = min(half.shape[1] for half in halves)
    return np.stack([half[:, :done] for half in halves], axis=2).reshape(2, -1)


def _share(
    measure: Callable[[int, int], tuple[Floats, Floats]], work: Integers
) -> list[tuple[Floats, Floats]]:
    """`measure` on ranges of about equal work. They do not depend on the number of cores, nor do the sums."""
    so_far = np.cumsum(work)
    count = min(MOST_SPANS, 1 + so_far[-1] // SMALLEST_SPAN)
    cuts = np.searchsorted(so_far, so_far[-1] * np.arange(1, count) // count) + 1
    return in_parallel(lambda span: measure(*span), list(pairwise(sorted({0, *cuts.tolist(), len(work)}))))


@in_place_kernel
def _within(
    space: Space,
    ends: Integers,
    first: int,
    stop: int,
    sums: Floats,
    farthest: Floats,
    scratch: Floats,
    counter: Integers,
) -> None:
    """Pair each point from `first` to `stop` with the later points of its cluster."""
    for point in range(first, stop):
        count_work(counter, ends[point] - point)
        for start in range(point + 1, ends[point], BLOCK):
            distances = scratch[: min(BLOCK, ends[point] - start)]
            fill_distances(space, space.columns[:, point], start, distances)
            their_sums, their_farthest = sums[start:], farthest[start:]
            for i in range(len(distances)):
                their_sums[i] += distances[i]
                their_farthest[i] = max(their_farthest[i], distances[i])
            sums[point] += sum_of(distances)


@in_place_kernel
def _between(
    space: Space,
    starts: Integers,
    first: int,
    stop: int,
    nearest: Floats,
    closest: Floats,
    sums: Floats,
    scratch: Floats,
    counter: Integers,
) -> None:
    """Pair each cluster from `first` to `stop` with the later clusters."""
    n = starts[-1]
    for cluster in range(first, stop):
        later = starts[cluster + 1]
        for point in range(starts[cluster], later):
            count_work(counter, n - later)
            other, total, least = cluster + 1, 0.0, nearest[point]
            for start in range(later, n, BLOCK):
                distances = scratch[: min(BLOCK, n - start)]
                fill_distances(space, space.columns[:, point], start, distances)
                their_sums, their_closest = sums[start:], closest[start:]
                for i in range(len(distances)):
                    their_sums[i] += distances[i]
                    their_closest[i] = min(their_closest[i], distances[i])

                done = 0
                while done < len(distances):  # a block may hold many clusters, or part of one
                    end = starts[other + 1] - start
                    total += sum_of(distances[done:end])
                    done = end
                    if end <= len(distances):
                        least = min(least, total / (starts[other + 1] - starts[other]))
                        other, total = other + 1, 0.0
            nearest[point] = least
        for point in range(later, n):
            nearest[point] = min(nearest[point], sums[point] / (later - starts[cluster]))
            sums[point] = 0.0


@in_place_kernel
def _probe(
    space: Space,
    starts: Integers,
    centers: Space,
    places: Floats,
    homes: Integers,
    budget: int,
    means: Floats,
    bounds: Floats,
    scratch: Floats,
    counter: Integers,
) -> int:
    """The mean distance to a cluster is at least the distance to its centre, which rules most of them out."""
    for probe in range(len(places)):
        place, home, budget_before = places[probe], homes[probe], budget
        fill_distances(centers, place, 0, bounds)
        budget -= len(bounds)
        means[0, probe] = _mean_distance(space, starts, home, place, scratch)
        budget -= starts[home + 1] - starts[home]

        bounds[home] = np.inf
        likeliest, least = 0, np.inf
        for cluster in range(len(bounds)):
            if bounds[cluster] < least:
                likeliest, least = cluster, bounds[cluster]
        least = _mean_distance(space, starts, likeliest, place, scratch)
        budget -= starts[likeliest + 1] - starts[likeliest]
        for cluster in range(len(bounds)):
            if bounds[cluster] < least and cluster != likeliest:
                least = min(least, _mean_distance(space, starts, cluster, place, scratch))
                budget -= starts[cluster + 1] - starts[cluster] + CALL_COST
        means[1, probe] = least
        count_work(counter, budget_before - budget)
        if budget < 0:
            return probe + 1
    return len(places)


@kernel
def _mean_distance(space: Space, starts: Integers, cluster: int, place: Floats, scratch: Floats) -> float:
    distances = scratch[: starts[cluster + 1] - starts[cluster]]
    fill_distances(space, place, starts[cluster], distances)
    return sum_of(distances) / len(distances)
