"""Ways to choose k different rows to start k-modes or k-prototypes from."""

from collections.abc import Callable

import numpy as np

from clustering import checks
from clustering.algorithms.kmodes.kernels import Rows, nearest_prototype, unlike_rows
from clustering.arrays import Floats, Integers
from clustering.distances.centers import farthest_row
from clustering.errors import InputError

STARTS = ("cao", "k-means++", "random", "first")
RANDOM_STARTS = ("k-means++", "random")


def check_cluster_count(rows: Rows, k: object) -> int:
    """k, if the rows can fill that many clusters."""
    wanted = checks.whole_number("k", k)
    distinct = len(unlike_rows(rows, np.arange(rows.size), wanted))
    if distinct == wanted:
        return wanted
    if rows.gamma == 0:
        raise InputError("kmodes_errors.few_places", distinct=distinct, k=wanted)
    key = "kmodes_errors.one_row" if distinct == 1 else "kmodes_errors.few_rows"
    raise InputError(key, distinct=distinct, k=wanted)


def choose_rows(rows: Rows, k: int, start: str, rng: np.random.Generator) -> Integers:
    """k different rows, by one of `STARTS`, for a k that has passed `check_cluster_count`."""
    if start == "cao":
        return _dense_and_far(rows, k)
    if start == "k-means++":
        first = int(rng.integers(rows.size))
        return _one_by_one(rows, k, first, lambda gaps, _: int(rng.choice(rows.size, p=gaps / gaps.sum())))
    return unlike_rows(rows, rng.permutation(rows.size) if start == "random" else np.arange(rows.size), k)


def _dense_and_far(rows: Rows, k: int) -> Integers:
    """The densest row, then each time the largest density × dissimilarity (Cao, Liang and Bai, 2009).

    A row's density is how many rows share its category, summed over the columns.
    """
    density = np.zeros(rows.size)
    for codes in rows.codes:
        density += np.bincount(codes)[codes]
    densest = int(density.argmax())
    return _one_by_one(rows, k, densest, lambda gaps, errors: farthest_row(density * gaps, density * errors))


def _one_by_one(rows: Rows, k: int, first: int, pick: Callable[[Floats, Floats], int]) -> Integers:
    """`pick` is given each row's dissimilarity from the nearest row chosen so far, and its rounding error."""
    chosen = [first]
    gaps, errors = np.full(rows.size, np.inf), np.zeros(rows.size)
    while len(chosen) < k:
        newest = nearest_prototype(rows, rows.at(chosen[-1:]))
        errors = np.where(newest.distances < gaps, newest.errors, errors)
        gaps = np.minimum(gaps, newest.distances)
        chosen.append(pick(gaps, errors))
    return np.array(chosen)
