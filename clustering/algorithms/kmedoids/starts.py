"""Ways to choose k starting medoids, all at different places."""

import reprlib
from collections.abc import Callable, Sequence

import numpy as np

from clustering import checks
from clustering.arrays import Floats, Integers
from clustering.distances.centers import distinct_rows, farthest_row
from clustering.distances.rounding import distance_error, slack_by_point
from clustering.distances.space import Space, distances_from
from clustering.errors import InputError

MEDOID_STARTS = ("random", "k-medoids++", "first", "farthest")


def choose_medoids(
    space: Space, k: int, init: str | Sequence[int] | Integers, rng: np.random.Generator
) -> Integers:
    """k rows, for a `k` that has passed `check_k`."""
    count = space.columns.shape[1]
    if not isinstance(init, str):
        return _check_rows(space, k, init)
    if checks.one_of("init", init, MEDOID_STARTS) == "random":
        return distinct_rows(space.columns, rng.permutation(count), k)
    if init == "first":
        return distinct_rows(space.columns, np.arange(count), k)
    rows = [int(rng.integers(count))]
    if init == "farthest":
        return extend_farthest_rows(space, rows, k)
    return _extend(space, rows, k, lambda distances: int(rng.choice(count, p=distances / distances.sum())))


def extend_farthest_rows(space: Space, rows: Sequence[int], k: int) -> Integers:
    """Top up one or more rows to k, each time with the point farthest from those so far."""
    slack = slack_by_point(space)
    return _extend(
        space, rows, k, lambda distances: farthest_row(distances, distance_error(distances, slack))
    )


def _extend(space: Space, rows: Sequence[int], k: int, pick: Callable[[Floats], int]) -> Integers:
    """`pick` chooses each further row from the points' distances to their nearest row so far."""
    chosen, distances = list(rows), np.full(space.columns.shape[1], np.inf)
    for index in range(k - 1):
        distances = np.minimum(distances, distances_from(space, chosen[index]))
        if index + 1 == len(chosen):
            chosen.append(pick(distances))
    return np.array(chosen, np.intp)


def _check_rows(space: Space, k: int, init: Sequence[int] | Integers) -> Integers:
    count = space.columns.shape[1]
    rows = checks.listed_rows(init, count)
    if rows is not None and len(rows) == k == len(distinct_rows(space.columns, rows, k)):
        return rows
    raise InputError("kmedoids_errors.init_rows", k=k, last=count - 1, value=reprlib.repr(init))
