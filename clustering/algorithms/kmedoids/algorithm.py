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
    improve = _pam if checks.one_of("method", str(method), METHODS) == "pam" else _alternate
    max_iter = checks.whole_number("max_iter", max_iter)
    rng = checks.random_source(seed)

    assignment = Assignment(space, choose_medoids(space, k, init, rng))  # step: started_*
    yield Started(assignment.medoids.copy())
    # step: first_assigned
    yield Assigned(1, assignment.labels.copy(), len(assignment.labels), assignment.cost)
    assignment, stop = yield from improve(assignment, max_iter)
    yield stop
    return KMedoidsResult(assignment.labels, assignment.medoids, assignment.cost, stop.converged)


def candidate_order(count: int) -> Integers:
    """Row order for a table that can be worked by hand, and one fixed shuffle for a longer one.

    Down a long sorted table, row order would move a medoid by one point at a time, in thousands of swaps.
    """
    return np.arange(count) if count <= MOST_IN_ROW_ORDER else np.random.default_rng(0).permutation(count)


def _pam(assignment: Assignment, max_iter: int) -> Generator[Swapped, None, tuple[Assignment, Stopped]]:
    """Go round and round the points until each has been tried since the last swap."""
    count = len(assignment.labels)
    search, two_rounds = SwapSearch(assignment), np.tile(candidate_order(count), 2)
    tried, untried = 0, count
    while True:
        candidates = two_rounds[tried % count :][: min(untried, max_iter * count - tried)]
        index, cluster, change = search.first_good_swap(candidates)
        if index == len(candidates):
            rounds = (tried + index - 1) // count + 1
            # step: stopped_pam stopped_limit
            return assignment, Stopped(index == untried, rounds, assignment.cost)

        round_, removed, added = (tried + index) // count + 1, assignment.medoids[cluster], candidates[index]
        rows = assignment.swap(cluster, added)  # step: swapped
        labels = assignment.labels[rows]
        yield Swapped(round_, cluster, int(removed), int(added), rows, labels, change, assignment.cost)
        tried, untried = tried + index + 1, count - 1


def _alternate(
    assignment: Assignment, max_iter: int
) -> Generator[Moved | Assigned, None, tuple[Assignment, Stopped]]:
    """A run that is cut short still ends with an assignment, so that the labels match the medoids."""
    for round_ in range(1, max_iter + 1):
        # step: moved
        rows, totals = zip(*map(assignment.most_central, range(len(assignment.medoids))), strict=True)
        medoids = np.array(rows, np.intp)
        if np.array_equal(medoids, assignment.medoids):  # step: stopped_alternate
            return assignment, Stopped(True, round_, assignment.cost)
        yield Moved(round_, medoids.copy(), sum(totals))

        before, assignment = assignment.labels, Assignment(assignment.space, medoids)  # step: assigned
        changed = int(np.count_nonzero(assignment.labels != before))
        yield Assigned(round_ + 1, assignment.labels.copy(), changed, assignment.cost)
    return assignment, Stopped(changed == 0, max_iter, assignment.cost)  # step: stopped_limit
