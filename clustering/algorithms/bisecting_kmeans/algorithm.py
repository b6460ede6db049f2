"""Bisecting k-means: split one cluster in two at a time."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.kmeans.algorithm import KMeansResult, lloyd
from clustering.algorithms.kmeans.starts import choose_centers
from clustering.arrays import Floats, Integers
from clustering.distances.centers import (
    ARITHMETIC_ERROR,
    COORDINATE_ERROR,
    Cost,
    check_k,
    cost_of,
    distinct_rows,
    farthest_row,
    nearest_center,
    own_distances,
)
from clustering.distances.means import cluster_means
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


@dataclass(frozen=True, slots=True)
class Gathered:
    """All the points are cluster 0."""

    center: Floats
    sse: float


@dataclass(frozen=True, slots=True)
class Tried:
    """The best 2-means split of one cluster. It stands until that cluster is split."""

    cluster: int
    rows: Integers  # the smaller half, which would leave
    centers: Floats  # of the half that would stay, then of the half that would leave
    sse: float  # of the cluster as it is
    saving: float
    converged: bool


@dataclass(frozen=True, slots=True)
class Indivisible:
    """All of a cluster's points are at one place."""

    cluster: int


@dataclass(frozen=True, slots=True)
class Split:
    """The trial that saves the most is kept: `labels[rows] = new_cluster`."""

    cluster: int
    new_cluster: int
    rows: Integers
    centers: Floats  # of all the clusters
    saving: float
    sse: float  # the total


BisectingStep = Gathered | Tried | Indivisible | Split


@dataclass(frozen=True, slots=True)
class BisectingResult:
    labels: Integers
    centers: Floats
    sse: float
    converged: bool  # whether every 2-means that was kept did


class _Cluster(NamedTuple):
    rows: Integers
    columns: Floats
    center: Floats
    sse: float


class _Trial(NamedTuple):
    staying: _Cluster
    leaving: _Cluster
    centers: Floats
    change: Cost  # in the total SSE
    converged: bool


def bisecting_kmeans(
    points: ArrayLike, k: int, *, trials: int = 3, seed: int = 0
) -> Generator[BisectingStep, None, BisectingResult]:
    """Start with one cluster. Try a 2-means split of each, keep the one that saves the most SSE, and repeat.

    A cluster's split is the best of `trials` runs from k-means++. Splitting one cluster leaves the others'
    trials as they were, so each cluster is tried once. The smaller half of a split takes the new number.
    Past 10,000 points, a large cluster runs its trials on a sample. The best carries on with all its points,
    until its centres move less than 3% of the cluster's RMS radius.

    Reference: Steinbach, Karypis and Kumar (2000); Harrington, *Machine Learning in Action*, section 10.3.
    Cost: at most 2k − 3 clusters are tried: O(n·d·log k) time a round if splits are even. O(n·d) memory.
    Ties: the earliest trial and the lowest cluster win. Of equal halves, the one with the lowest row stays.
    """
    columns = checks.as_columns(points)
    k = check_k(columns, k)
    trials = checks.whole_number("trials", trials)
    rng = checks.random_source(seed)

    labels = np.zeros(columns.shape[1], np.intp)
    _, centers, (sse,) = cluster_means(columns, labels.astype(np.uint8), 1)
    clusters = [_Cluster(np.arange(len(labels)), columns, centers[0], float(sse))]  # step: gathered
    converged = True
    yield Gathered(centers[0].copy(), float(sse))

    tried: dict[int, _Trial] = {}
    untried = [0]
    while len(clusters) < k:
        for number in untried:
            cluster = clusters[number]
            if not _is_divisible(cluster.columns):  # step: indivisible
                yield Indivisible(number)
                continue
            # step: tried
            trial = tried[number] = _try_split(cluster, trials, rng, may_sample=len(labels) > LARGE_DATA)
            rows, saving = trial.leaving.rows.copy(), -trial.change.sse
            yield Tried(number, rows, trial.centers.copy(), cluster.sse, saving, trial.converged)

        rivals = sorted(tried)
        # step: chosen
        winner, newcomer = rivals[_lowest([tried[number].change for number in rivals])], len(clusters)
        trial = tried.pop(winner)
        clusters[winner] = trial.staying  # step: split
        clusters.append(trial.leaving)  # step: split
        labels[trial.leaving.rows] = newcomer
        untried = [winner, newcomer]

        centers = np.array([cluster.center for cluster in clusters])
        sse = sum(cluster.sse for cluster in clusters)
        converged &= trial.converged
        yield Split(winner, newcomer, trial.leaving.rows.copy(), centers.copy(), -trial.change.sse, sse)
    return BisectingResult(labels, centers, float(sse), converged)  # step: done


def _try_split(cluster: _Cluster, trials: int, rng: np.random.Generator, may_sample: bool) -> _Trial:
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
        _Cluster(rows.take(sides[side]), columns.take(sides[side], axis=1), means[side], float(sses[side]))
        for side in order
    )
    change = Cost(staying.sse + leaving.sse - sse, 2 * _rounding(sse, columns, cluster.center))
    return _Trial(staying, leaving, result.centers[order], change, result.converged)


def _two_means(
    columns: Floats, center: Floats, trials: int, rng: np.random.Generator, least_shift: float
) -> KMeansResult:
    starts = (run(choose_centers(columns, 2, "k-means++", rng)) for _ in range(trials))
    results = [run(lloyd(columns, start, MAX_ITER, least_shift), lambda _: pause()) for start in starts]
    return results[_lowest([Cost(each.sse, _rounding(each.sse, columns, center)) for each in results])]


def _start_from_sample(cluster: _Cluster, radius: float, trials: int, rng: np.random.Generator) -> Floats:
    """Two centres for a large cluster: those of the best trial on a sample of its points."""
    _, columns, center, _ = cluster
    starts = []
    sample = columns.take(rng.integers(columns.shape[1], size=SAMPLE), axis=1)
    if _is_divisible(sample):
        starts.append(_two_means(sample, center, trials, rng, SAMPLE_TOLERANCE * radius).centers)
        reach = np.maximum(columns.max(axis=1) - center, center - columns.min(axis=1))
        if math.hypot(*reach) < OUTLYING * radius:
            return starts[0]

    # A sample can miss a few far outliers, so splitting those off is a candidate too.
    row = farthest_row(*own_distances(columns, center[None], np.zeros(columns.shape[1], np.uint8)))
    starts.append(np.array([center, columns[:, row]]))
    return starts[_lowest([cost_of(columns, start, nearest_center(columns, start)) for start in starts])]


def _rounding(sse: float, columns: Floats, center: Floats) -> float:
    """A bound on the error that `cost_of` would find, by Cauchy–Schwarz, without a pass over the points."""
    offset = math.hypot(*center) * math.sqrt(columns.shape[1] * sse)
    return 2 * COORDINATE_ERROR * offset + ARITHMETIC_ERROR * sse


def _is_divisible(columns: Floats) -> bool:
    count = columns.shape[1]  # the first two points nearly always settle it
    return any(len(distinct_rows(columns, np.arange(end), 2)) == 2 for end in (min(2, count), count))


def _lowest(costs: Sequence[Cost]) -> int:
    """The first of the costs that tie for lowest."""
    least = min(costs)
    return next(index for index, cost in enumerate(costs) if not least.beats(cost))
