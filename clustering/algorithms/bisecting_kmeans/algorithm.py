"""Bisecting k-means: split one cluster in two at a time."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.bisecting_kmeans.trials import (
    LARGE_DATA,
    Cluster,
    Trial,
    is_divisible,
    lowest,
    try_split,
)
from clustering.arrays import Floats, Integers
from clustering.distances.centers import check_k
from clustering.distances.means import cluster_means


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
    split_of = partial(try_split, trials=trials, rng=rng, may_sample=columns.shape[1] > LARGE_DATA)
    return (yield from bisect(columns, k, split_of))


def bisect(
    columns: Floats, k: int, split_of: Callable[[Cluster], Trial]
) -> Generator[BisectingStep, None, BisectingResult]:
    """`split_of` runs 2-means on a cluster. A trial stands until its cluster is split."""
    labels = np.zeros(columns.shape[1], np.intp)
    _, centers, (sse,) = cluster_means(columns, labels.astype(np.uint8), 1)
    clusters = [Cluster(np.arange(len(labels)), columns, centers[0], float(sse))]  # step: gathered
    yield Gathered(centers[0].copy(), float(sse))

    tried: dict[int, Trial] = {}
    new, converged = [0], True
    while len(clusters) < k:  # step: done
        for number in new:
            if not is_divisible(clusters[number].columns):  # step: indivisible
                yield Indivisible(number)
                continue
            trial = tried[number] = split_of(clusters[number])  # step: tried
            rows, saving = trial.leaving.rows.copy(), -trial.change.sse
            yield Tried(number, rows, trial.centers.copy(), clusters[number].sse, saving, trial.converged)

        chosen = lowest({number: trial.change for number, trial in tried.items()})  # step: chosen
        trial, added = tried.pop(chosen), len(clusters)
        clusters[chosen] = trial.staying  # step: split
        clusters.append(trial.leaving)  # step: split
        labels[trial.leaving.rows] = added
        new, converged = [chosen, added], converged and trial.converged

        centers = np.array([cluster.center for cluster in clusters])
        sse = sum(cluster.sse for cluster in clusters)
        yield Split(chosen, added, trial.leaving.rows.copy(), centers.copy(), -trial.change.sse, sse)
    return BisectingResult(labels, centers, float(sse), converged)
