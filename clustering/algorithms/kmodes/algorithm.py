"""k-modes and k-prototypes. The first is the second on a table with no numbers, so they share one loop."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering import checks
from clustering.algorithms.kmodes.kernels import Rows
from clustering.algorithms.kmodes.membership import Membership
from clustering.algorithms.kmodes.mixed_table import Cells, Coding, as_table, encode, numeric_positions
from clustering.algorithms.kmodes.starts import RANDOM_STARTS, STARTS, check_cluster_count, choose_rows
from clustering.arrays import Floats, Integers
from clustering.distances.centers import Cost, cost_of
from clustering.distances.means import cluster_means
from clustering.errors import InputError

LARGEST_GAMMA = checks.LARGEST_VALUE**2


@dataclass(frozen=True, slots=True)
class Started:
    """The starting centres are chosen. Restarts count from 1."""

    restart: int
    start: str | None  # one of `STARTS`, or None for given centres
    rows: Integers  # the rows that the centres copy; empty for given centres
    centers: Cells


@dataclass(frozen=True, slots=True)
class Partition:
    """How the clusters stand after a step."""

    labels: Integers  # of the smallest unsigned type that fits
    centers: Cells
    mismatches: Integers  # for each row, the columns in which it differs from its cluster's mode
    matches: Integers  # for each cluster and column of categories, the rows that agree with the mode
    sse: float  # of the numeric columns
    cost: float  # sse + γ × all mismatches


@dataclass(frozen=True, slots=True)
class Assigned(Partition):
    """Every row joined its nearest centre. Rounds count from 1."""

    round: int
    changed: int  # rows that changed cluster: all of them in round 1


@dataclass(frozen=True, slots=True)
class Reseeded(Partition):
    """An empty cluster took the row that was most unlike its own centre."""

    round: int
    cluster: int
    row: int


@dataclass(frozen=True, slots=True)
class Updated(Partition):
    """Every centre became the modes of its rows' categories and the means of their numbers."""

    round: int


@dataclass(frozen=True, slots=True)
class Stopped:
    """One restart ended."""

    converged: bool
    iterations: int
    cost: float


@dataclass(frozen=True, slots=True)
class BestKept(Partition):
    """Of several restarts, this one had the lowest cost."""

    restart: int


KModesStep = Started | Assigned | Reseeded | Updated | Stopped | BestKept


@dataclass(frozen=True, slots=True)
class KModesResult:
    labels: Integers
    centers: Cells
    cost: float
    gamma: float  # 1 for k-modes
    iterations: int
    converged: bool


def kmodes(
    table: Any, k: int, *, init: Any = "cao", max_iter: int = 100, restarts: int = 1, seed: int = 0
) -> Generator[KModesStep, None, KModesResult]:
    """Give each row to the mode that it mismatches least, give each mode its rows' commonest values, repeat.

    `table` is a DataFrame, an array or a list of rows. Every column holds categories, and a missing value is
    one of them. `init` is a name in `STARTS`, or k rows of the table's values. Of `restarts` runs the one
    with the lowest cost is kept; after a start with no randomness, the others are drawn by k-means++.

    Reference: Huang (1998), but with the modes updated after a whole pass, as in Lloyd's k-means.
    Cost: O(n·k·d) time a round, and O(n·d) memory.
    Ties: the lowest centre, row or restart wins, and the category that comes first in its column.
    """
    rows, coding = encode(as_table(table), numeric=[])
    return (yield from best_run(rows, coding, k, init, max_iter, restarts, seed))


def kprototypes(
    table: Any,
    k: int,
    *,
    gamma: float | None = None,
    categorical: Any = None,
    init: Any = "k-means++",
    max_iter: int = 100,
    restarts: int = 1,
    seed: int = 0,
) -> Generator[KModesStep, None, KModesResult]:
    """k-means on the numbers and k-modes on the categories at once: squared distance + γ × mismatches.

    `categorical` lists the columns of categories, by name or position; by default they are those that hold
    anything but numbers. `gamma` defaults to `default_gamma`. The rest is as for `kmodes`.

    Reference: Huang (1998).
    Cost: O(n·k·d) time a round, and O(n·d) memory.
    Ties: as for `kmodes`. Dissimilarities that differ only by the rounding of the numbers are tied.
    """
    table = as_table(table)
    rows, coding = encode(table, numeric_positions(table, categorical))
    gamma, error = (
        default_gamma(rows.numbers) if gamma is None else (checks.not_negative("gamma", gamma), 0.0)
    )
    if gamma > LARGEST_GAMMA:
        raise InputError("checks.too_large", name="gamma", limit=LARGEST_GAMMA)
    rows = rows._replace(gamma=gamma, gamma_error=error)
    return (yield from best_run(rows, coding, k, init, max_iter, restarts, seed))


def default_gamma(numbers: Floats) -> tuple[float, float]:
    """Half the columns' mean variance, or 1 if nothing varies; and its rounding error.

    Huang's rule of thumb is about half the standard deviation. The two agree on standardised columns, but
    only a variance grows with the unit as squared distances do.
    """
    together = np.zeros(numbers.shape[1], np.uint8)
    sse, error = cost_of(numbers, cluster_means(numbers, together, 1).means, together)
    return (sse / numbers.size / 2, error / numbers.size / 2) if sse else (1.0, 0.0)


def best_run(
    rows: Rows, coding: Coding, k: int, init: Any, max_iter: int, restarts: int, seed: int
) -> Generator[KModesStep, None, KModesResult]:
    """Run from `restarts` starts, and keep the one with the lowest cost."""
    k = check_cluster_count(rows, k)
    start = checks.one_of("init", init, STARTS) if isinstance(init, str) else None
    max_iter = checks.whole_number("max_iter", max_iter)
    restarts = checks.whole_number("restarts", restarts)
    rng = checks.random_source(seed)

    lowest = Cost(np.inf, 0.0)
    for restart in range(1, restarts + 1):
        chosen = choose_rows(rows, k, start, rng) if start else np.empty(0, np.intp)
        prototypes = rows.at(chosen) if start else coding.encode_start(init, k)  # step: started kmodes.given
        yield Started(restart, start, chosen, coding.decode(prototypes))
        members = Membership(rows, coding, prototypes)
        end = yield from assign_and_update(members, max_iter)
        yield end
        cost = Cost(end.cost, float(members.errors.sum()))
        if cost.beats(lowest):
            lowest, best = cost, (restart, members, end)
        start = start if start in RANDOM_STARTS else "k-means++"

    restart, members, end = best  # step: kmodes.best_kept
    if restarts > 1:
        yield BestKept(*members.partition(), restart)
    labels, centers = members.labels.astype(np.intp), coding.decode(members.prototypes)
    return KModesResult(labels, centers, end.cost, rows.gamma, end.iterations, end.converged)


def assign_and_update(members: Membership, max_iter: int) -> Generator[KModesStep, None, Stopped]:
    """One run. If it is cut short, it ends with an assignment, so that the labels match the centres."""
    for round_ in range(1, max_iter + 1):  # step: cut_short
        assigned = yield from _assign(members, round_)  # step: first_assigned assigned
        yield from _reseed(members, round_)  # step: reseeded
        if assigned.changed == 0:  # step: settled
            return Stopped(True, round_, assigned.cost)
        members.update()  # step: updated
        yield Updated(*members.partition(), round_)

    assigned = yield from _assign(members, max_iter + 1)
    while members.empty_clusters():  # at most k times: a re-seeded centre keeps the row it stands on
        yield from _reseed(members, assigned.round)
        assigned = yield from _assign(members, assigned.round + 1)
    return Stopped(False, max_iter, assigned.cost)


def _assign(members: Membership, round_: int) -> Generator[Assigned, None, Assigned]:
    changed = members.assign()
    yield (assigned := Assigned(*members.partition(), round_, changed))
    return assigned


def _reseed(members: Membership, round_: int) -> Iterator[Reseeded]:
    for cluster in members.empty_clusters():
        row = members.reseed(cluster)
        yield Reseeded(*members.partition(), round_, cluster, row)
