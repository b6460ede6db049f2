"""k-medoids: PAM's swaps, or alternating as k-means does."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering import checks
from clustering.algorithms.kmedoids.kernels import Assignment
from clustering.algorithms.kmedoids.starts import choose_medoids
from clustering.algorithms.kmedoids.swaps import SwapSearch
from clustering.arrays import Integers
from clustering.distances.centers import check_k
from clustering.distances.metric import Metric, as_space
from clustering.distances.space import Space
from clustering.steps import NO_CLUSTER

METHODS = ("pam", "alternate")
MOST_IN_ROW_ORDER = 100


@dataclass(frozen=True, slots=True)
class Started:
    """The starting medoids are chosen."""

    medoids: Integers


@dataclass(frozen=True, slots=True)
class Assigned:
    """Every point joined its nearest medoid. Rounds count from 1."""

    round: int
    labels: Integers
    changed: int  # points that changed cluster: all of them in round 1
    cost: float


@dataclass(frozen=True, slots=True)
class Moved:
    """Alternate: each cluster's most central member became its medoid."""

    round: int
    medoids: Integers
    cost: float


@dataclass(frozen=True, slots=True)
class Swapped:
    """PAM: the row `added` replaced `removed` as a cluster's medoid, and then `rows` took new `labels`."""

    round: int
    cluster: int
    removed: int
    added: int
    rows: Integers
    labels: Integers
    change: float  # in the cost, so below 0
    cost: float


@dataclass(frozen=True, slots=True)
class Stopped:
    converged: bool
    iterations: int
    cost: float


KMedoidsStep = Started | Assigned | Moved | Swapped | Stopped
Run = Generator[KMedoidsStep, None, tuple[Assignment, Stopped]]


@dataclass(frozen=True, slots=True)
class KMedoidsResult:
    labels: Integers
    medoids: Integers  # the row of each cluster's medoid
    cost: float
    converged: bool


def kmedoids(
    points: Any,
    k: int,
    *,
    method: str = "pam",
    init: str | Sequence[int] | Integers = "random",
    metric: Metric = "euclidean",
    max_iter: int = 100,
    seed: int = 0,
) -> Generator[KMedoidsStep, None, KMedoidsResult]:
    """Choose k of the points as centres, so that the sum of distances to the nearest one is low.

    "pam" tries each point in turn in place of each medoid, and makes its best swap at once if the cost falls.
    "alternate" assigns the points, then takes each cluster's most central member. `init` is a name in
    `MEDOID_STARTS`, or k rows. A run stops when no medoid can move, or after `max_iter` rounds.

    Reference: Kaufman and Rousseeuw (1990); Schubert and Rousseeuw's FasterPAM (2021); Park and Jun (2009).
    Cost: O(n²·d) time a round at worst, and O(n·d) memory.
    Ties: a medoid stays unless the cost falls by more than rounding. Otherwise the lowest cluster or row
    wins; PAM takes the earlier candidate in `candidate_order`.
    """
    space = as_space(points, metric)
    k = check_k(space.columns, k)
    improve = pam if checks.one_of("method", str(method), METHODS) == "pam" else alternate
    max_iter = checks.whole_number("max_iter", max_iter)
    rng = checks.random_source(seed)

    medoids = choose_medoids(space, k, init, rng)  # step: started_*
    yield Started(medoids.copy())
    assignment, stop = yield from improve(space, medoids, max_iter)
    yield stop
    return KMedoidsResult(assignment.labels, assignment.medoids, assignment.cost, stop.converged)


def pam(space: Space, medoids: Integers, max_iter: int) -> Run:
    """In each round, try every point as a medoid, and make each swap that lowers the cost at once."""
    assignment = Assignment(space, medoids)  # step: first_assigned
    yield Assigned(1, assignment.labels.copy(), len(assignment.labels), assignment.cost)

    search = SwapSearch(assignment, candidate_order(len(assignment.labels)))
    for round_ in range(1, max_iter + 1):  # step: stopped_limit
        for cluster, removed, added, change in search.good_swaps():  # step: swapped
            rows = assignment.swap(cluster, added)  # step: swapped regrouped
            labels = assignment.labels[rows]
            yield Swapped(round_, cluster, removed, added, rows, labels, change, assignment.cost)
        if search.untried == 0:  # step: stopped_pam
            return assignment, Stopped(True, round_, assignment.cost)
    return assignment, Stopped(False, max_iter, assignment.cost)


def alternate(space: Space, medoids: Integers, max_iter: int) -> Run:
    """A run that is cut short still ends with an assignment, so that the labels match the medoids."""
    labels: Integers = np.array(NO_CLUSTER)
    for round_ in range(1, max_iter + 2):
        assignment = Assignment(space, medoids)  # step: first_assigned assigned
        changed, labels = int(np.count_nonzero(assignment.labels != labels)), assignment.labels
        yield Assigned(round_, labels.copy(), changed, assignment.cost)
        if round_ > max_iter:  # step: stopped_limit
            break

        medoids, cost = assignment.most_central_members()  # step: moved
        if np.array_equal(medoids, assignment.medoids):  # step: stopped_alternate
            return assignment, Stopped(True, round_, assignment.cost)
        yield Moved(round_, medoids.copy(), cost)
    return assignment, Stopped(changed == 0, max_iter, assignment.cost)


def candidate_order(count: int) -> Integers:
    """Row order for a table that can be worked by hand, and one fixed shuffle for a longer one.

    Down a long sorted table, row order would move a medoid by one point at a time, in thousands of swaps.
    """
    return np.arange(count) if count <= MOST_IN_ROW_ORDER else np.random.default_rng(0).permutation(count)
