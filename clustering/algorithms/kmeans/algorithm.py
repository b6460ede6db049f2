"""k-means: Lloyd's algorithm, with restarts."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.kmeans.kernels import Membership
from clustering.algorithms.kmeans.starts import StartStep, check_start, choose_centers, is_random
from clustering.arrays import Floats, Integers
from clustering.distances.centers import check_k, cost_of, farthest_row, own_distances
from clustering.distances.means import cluster_means, largest_shift

Reason = Literal["settled", "tolerance", "limit"]


@dataclass(frozen=True, slots=True)
class Started:
    """The starting centres are chosen. Restarts count from 1."""

    restart: int
    centers: Floats


@dataclass(frozen=True, slots=True)
class Assigned:
    """Every point joined its nearest centre. Rounds count from 1."""

    round: int
    labels: Integers  # of the smallest unsigned type that fits
    centers: Floats
    changed: int  # points that changed cluster: all of them in round 1
    sse: float


@dataclass(frozen=True, slots=True)
class Reseeded:
    """An empty cluster took the point farthest from its centre: `labels[row] = cluster`."""

    round: int
    cluster: int
    row: int
    centers: Floats


@dataclass(frozen=True, slots=True)
class Moved:
    """Every centre moved to the mean of its points."""

    round: int
    centers: Floats
    shift: float  # the largest distance moved
    sse: float


@dataclass(frozen=True, slots=True)
class Stopped:
    """One restart ended."""

    reason: Reason
    iterations: int
    sse: float


@dataclass(frozen=True, slots=True)
class BestKept:
    """Of several restarts, this one had the lowest SSE."""

    restart: int
    labels: Integers
    centers: Floats
    sse: float


LloydStep = Assigned | Reseeded | Moved | Stopped
KMeansStep = StartStep | Started | LloydStep | BestKept


@dataclass(frozen=True, slots=True)
class KMeansResult:
    labels: Integers
    centers: Floats
    sse: float
    iterations: int
    converged: bool


def kmeans(
    points: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike = "merged",
    max_iter: int = 300,
    tol: float = 0.0,
    restarts: int = 1,
    seed: int = 0,
) -> Generator[KMeansStep, None, KMeansResult]:
    """Give each point to its nearest centre, move each centre to the mean of its points, and repeat.

    `init` is a name in `STARTS`, or k centres. The default finds 2k centres and merges them to k, which
    seldom ends in a poor local optimum. A run stops when no point changes cluster, when no centre moves
    as much as `tol` × the points' RMS distance from their mean, or after `max_iter` rounds. Of `restarts`
    runs the one with the lowest SSE is kept; a start with no randomness runs once.

    Reference: Lloyd (1982); Zhou, *Machine Learning*, section 9.4.1.
    Cost: at most O(n·k·d) time a round, and O(n·d) memory.
    Ties: the lowest centre, row or restart wins. Distances that differ only by the rounding of the
    coordinates are tied, so the partition does not depend on the origin or the unit.
    """
    columns = checks.as_columns(points)
    k = check_k(columns, k)
    start = check_start(columns, k, init)
    max_iter = checks.whole_number("max_iter", max_iter)
    tol = checks.not_negative("tol", tol)
    restarts = checks.whole_number("restarts", restarts)
    rng = checks.random_source(seed)
    least_shift = tol * _spread(columns) if tol else 0.0

    def attempt(restart: int) -> Generator[KMeansStep, None, KMeansResult]:
        centers = yield from choose_centers(columns, k, start, rng)  # step: started_*
        yield Started(restart, centers.copy())
        return (yield from lloyd(columns, centers, max_iter, least_shift))

    best = yield from attempt(1)
    if restarts > 1 and is_random(start):
        best_restart, best_cost = 1, cost_of(columns, best.centers, best.labels)
        for restart in range(2, restarts + 1):
            result = yield from attempt(restart)
            cost = cost_of(columns, result.centers, result.labels)
            if cost.beats(best_cost):
                best, best_restart, best_cost = result, restart, cost
        yield BestKept(best_restart, best.labels.copy(), best.centers.copy(), best.sse)  # step: best_kept
    return replace(best, labels=best.labels.astype(np.intp))


def lloyd(
    columns: Floats, centers: Floats, max_iter: int, least_shift: float
) -> Generator[LloydStep, None, KMeansResult]:
    """One run from these centres, on at least as many distinct points. Its labels keep their small type.

    A run that is cut short ends with one more assignment, numbered as the next round, so that the labels
    match the centres. Should that leave a cluster empty, it is re-seeded and the points are assigned again.
    """
    members = Membership(columns, len(centers))
    reason: Reason = "limit"
    for iteration in range(1, max_iter + 1):  # step: stopped_limit
        changed = yield from _assign(members, centers, iteration)  # step: first_assigned assigned
        if members.has_empty_cluster:
            centers = yield from _reseed(members, centers, iteration)  # step: reseeded
        if changed == 0:  # step: stopped_settled
            reason = "settled"
            break

        shift = largest_shift(centers, members.clusters.means)
        centers = members.clusters.means  # step: moved
        yield Moved(iteration, centers.copy(), shift, members.clusters.sse_about(centers))
        if shift < least_shift:  # step: stopped_tolerance
            reason = "tolerance"
            break

    if reason != "settled":
        yield from _assign(members, centers, iteration + 1)
        while members.has_empty_cluster:  # at most k times: a re-seeded centre keeps the point it stands on
            centers = yield from _reseed(members, centers, iteration + 1)
            yield from _assign(members, centers, iteration + 1)

    sse = members.clusters.sse_about(centers)
    yield Stopped(reason, iteration, sse)
    return KMeansResult(members.labels, centers, sse, iteration, converged=reason != "limit")


def _assign(members: Membership, centers: Floats, iteration: int) -> Generator[Assigned, None, int]:
    """Give each point to its nearest centre. Returns how many points changed cluster."""
    changed = members.assign(centers)
    sse = members.clusters.sse_about(centers)
    yield Assigned(iteration, members.labels.copy(), centers.copy(), changed, sse)
    return changed


def _reseed(members: Membership, centers: Floats, iteration: int) -> Generator[Reseeded, None, Floats]:
    """Give each empty cluster the point farthest from its centre. Returns the centres."""
    centers, labels, sizes = centers.copy(), members.labels, members.clusters.sizes.copy()
    distances, errors = own_distances(members.columns, centers, labels)
    for cluster in np.flatnonzero(sizes == 0).tolist():
        row = farthest_row(np.where(sizes[labels] > 1, distances, 0), errors)  # a lone point stays
        sizes[labels[row]] -= 1
        sizes[cluster] = 1
        members.put(row, cluster)
        centers[cluster] = members.columns[:, row]
        yield Reseeded(iteration, cluster, row, centers.copy())
    members.recount()
    return centers


def _spread(columns: Floats) -> float:
    """The points' RMS distance from their mean."""
    n = columns.shape[1]
    return float(np.sqrt(cluster_means(columns, np.zeros(n, np.uint8), 1).sses[0] / n))
