"""The best 2-means split of one cluster. On large data, it is found from a sample."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clustering.algorithms.kmeans.algorithm import KMeansResult, lloyd
from clustering.algorithms.kmeans.starts import choose_centers
from clustering.arrays import Floats, Integers
from clustering.distances.centers import (
    Cost,
    cost_of,
    distinct_rows,
    farthest_row,
    nearest_center,
    own_distances,
)
from clustering.distances.means import cluster_means
from clustering.distances.rounding import squared_error
from clustering.pauses import pause
from clustering.steps import run

MAX_ITER = 300
LARGE_DATA = 10_000
LARGE_CLUSTER = 2000  # on large data, a cluster with more points runs its trials on a sample
SAMPLE = 1000
OUTLYING = 8.1  # RMS radii: points that a sample can miss matter only from farther away
# On a large cluster, 2-means stops once its centres move less than these shares of the cluster's RMS radius.
SAMPLE_TOLERANCE = 0.05
TOLERANCE = 0.03


class Cluster(NamedTuple):
    rows: Integers
    columns: Floats
    center: Floats
    sse: float


class Trial(NamedTuple):
    staying: Cluster
    leaving: Cluster
    centers: Floats
    change: Cost  # in the total SSE
    converged: bool


def try_split(cluster: Cluster, trials: int, rng: np.random.Generator, may_sample: bool) -> Trial:
    rows, columns, _, sse = cluster
    if may_sample and len(rows) > LARGE_CLUSTER:
        radius = math.sqrt(sse / len(rows))
        start = _start_from_sample(cluster, radius, trials, rng)
        result = run(lloyd(columns, start, MAX_ITER, TOLERANCE * radius), lambda _: pause())
    else:
        result = _two_means(columns, cluster.center, trials, rng, least_shift=0.0)

    _, means, sses = cluster_means(columns, result.labels, 2)
    sides = [np.flatnonzero(result.labels == side) for side in (0, 1)]
    order = sorted((0, 1), key=lambda side: (-len(sides[side]), sides[side][0]))
    staying, leaving = (
        Cluster(rows.take(sides[side]), columns.take(sides[side], axis=1), means[side], float(sses[side]))
        for side in order
    )
    change = Cost(staying.sse + leaving.sse - sse, 2 * _rounding(sse, columns, cluster.center))
    return Trial(staying, leaving, result.centers[order], change, result.converged)


def _two_means(
    columns: Floats, center: Floats, trials: int, rng: np.random.Generator, least_shift: float
) -> KMeansResult:
    starts = (run(choose_centers(columns, 2, "k-means++", rng)) for _ in range(trials))
    results = [run(lloyd(columns, start, MAX_ITER, least_shift), lambda _: pause()) for start in starts]
    costs = (Cost(each.sse, _rounding(each.sse, columns, center)) for each in results)
    return results[lowest(dict(enumerate(costs)))]


def _start_from_sample(cluster: Cluster, radius: float, trials: int, rng: np.random.Generator) -> Floats:
    """Two centres for a large cluster: those of the best trial on a sample of its points."""
    _, columns, center, _ = cluster
    starts = []
    sample = columns.take(rng.integers(columns.shape[1], size=SAMPLE), axis=1)
    if is_divisible(sample):
        starts.append(_two_means(sample, center, trials, rng, SAMPLE_TOLERANCE * radius).centers)
        reach = np.maximum(columns.max(axis=1) - center, center - columns.min(axis=1))
        if math.hypot(*reach) < OUTLYING * radius:
            return starts[0]

    # A sample can miss a few far outliers, so splitting those off is a candidate too.
    row = farthest_row(*own_distances(columns, center[None], np.zeros(columns.shape[1], np.uint8)))
    starts.append(np.array([center, columns[:, row]]))
    costs = (cost_of(columns, start, nearest_center(columns, start)) for start in starts)
    return starts[lowest(dict(enumerate(costs)))]


def _rounding(sse: float, columns: Floats, center: Floats) -> float:
    """A bound on the error that `cost_of` would find, by Cauchy–Schwarz, without a pass over the points."""
    offset = math.hypot(*center) * math.sqrt(columns.shape[1] * sse)
    return squared_error(sse, 2 * offset)


def is_divisible(columns: Floats) -> bool:
    count = columns.shape[1]  # the first two points nearly always settle it
    return any(len(distinct_rows(columns, np.arange(end), 2)) == 2 for end in (min(2, count), count))


def lowest(costs: Mapping[int, Cost]) -> int:
    """The least key among those whose costs tie for lowest."""
    least = min(costs.values())
    return min(key for key, cost in costs.items() if not least.beats(cost))
