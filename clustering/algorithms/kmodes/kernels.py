"""Passes over rows of numbers and categories: the nearest prototype, the mismatches, and the modes.

A row's dissimilarity from a prototype is their squared distance plus γ × their mismatches. Two that differ by
no more than their rounding errors are a tie, by `rounding.squared_error`.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel, unsigned
from clustering.compiled.parallel import in_parallel, spans
from clustering.distances.centers import BLOCK, SAME_PLACE
from clustering.distances.minkowski import add_axis, total_between
from clustering.distances.rounding import axis_error, squared_error
from clustering.pauses import pieces

MOST_COUNTERS = 4_000_000


class Prototypes(NamedTuple):
    means: Floats  # (k, numeric columns)
    modes: Integers  # (k, columns of categories)


class Rows(NamedTuple):
    numbers: Floats  # (numeric columns, n)
    codes: Integers  # (columns of categories, n)
    gamma: float = 1.0
    gamma_error: float = 0.0  # a γ that is worked out from the numbers inherits their rounding

    @property
    def size(self) -> int:
        return int(self.codes.shape[1])

    def at(self, chosen: Integers | list[int]) -> Prototypes:
        """These rows as prototypes."""
        return Prototypes(self.numbers.T[chosen].copy(), self.codes.T[chosen].copy())


class Nearest(NamedTuple):
    """Each row's nearest prototype, its dissimilarity from it, and how much of that may be rounding."""

    labels: Integers  # of the smallest unsigned type that fits
    distances: Floats
    errors: Floats


def nearest_prototype(rows: Rows, prototypes: Prototypes) -> Nearest:
    """Ties go to the lowest index."""
    labels = np.empty(rows.size, np.min_scalar_type(len(prototypes.modes) - 1))
    found = Nearest(labels, np.empty(rows.size), np.empty(rows.size))
    given = tuple(rows), tuple(prototypes), tuple(found)  # Numba takes plain tuples faster than named ones
    for start, end in pieces(rows.size, prototypes.means.size + prototypes.modes.size):
        shifted = [(start + first, start + stop) for first, stop in spans(end - start)]
        in_parallel(lambda span: _fill_nearest(*given, *span), shifted)
    return found


def count_mismatches(rows: Rows, labels: Integers, modes: Integers) -> tuple[Integers, Integers]:
    """The mismatches of each row with its cluster's mode, and the matches in each cluster and column."""
    mismatches = np.zeros(rows.size, np.int32)
    fill = partial(_fill_mismatches, rows.codes, labels, modes, mismatches)
    first, *others = in_parallel(lambda span: fill(*span), spans(rows.size))
    return mismatches, sum(others, first)


def cluster_modes(rows: Rows, labels: Integers, k: int) -> Integers:
    """The commonest code in each cluster and column. Ties go to the lowest code."""
    modes = np.zeros((k, len(rows.codes)), np.int32)
    for column, codes in enumerate(rows.codes):
        modes[:, column] = _commonest(codes, labels, k)
    return modes


def unlike_rows(rows: Rows, order: Integers, k: int) -> Integers:
    """The first k rows of `order` that all differ, or as many as there are. At γ = 0 only numbers differ."""
    found = np.empty(min(k, len(order)), np.intp)
    return found[: _fill_unlike_rows(rows.numbers, rows.codes, rows.gamma, order, found)]


@kernel
def _fill_nearest(rows: Any, prototypes: Any, found: Any, start: int, end: int) -> None:
    """The inner loops run along a block of one column, so the compiler does several rows at a time."""
    numbers, codes, gamma, gamma_error = rows
    (means, modes), (labels, distances, errors) = prototypes, found
    squares, roundings, misses = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK, np.int32)
    nearest, least, least_errors = np.empty(BLOCK, np.intp), np.empty(BLOCK), np.empty(BLOCK)
    for first in range(start, end, BLOCK):
        size = min(BLOCK, end - first)
        for i in range(size):
            nearest[i], least[i], least_errors[i] = 0, np.inf, 0.0
        for cluster in range(len(modes)):
            for i in range(size):
                squares[i], roundings[i], misses[i] = 0.0, 0.0, 0
            for column in range(len(numbers)):
                values, mean = numbers[column, first:], means[cluster, column]
                for i in range(size):
                    squares[i] = add_axis(squares[i], values[i] - mean, None)
                    roundings[i] += axis_error(values[i], mean)
            for column in range(len(codes)):
                kinds, mode = codes[column, first:], modes[cluster, column]
                for i in range(size):
                    misses[i] += kinds[i] != mode
            for i in range(size):
                distance = squares[i] + gamma * misses[i]
                error = squared_error(distance, roundings[i]) + gamma_error * misses[i]
                # A prototype keeps the row it stands on, or close rows could never be told apart.
                wins = (distance + error < least[i] - least_errors[i]) | ((distance == 0) & (least[i] > 0))
                nearest[i] = cluster if wins else nearest[i]
                least[i] = distance if wins else least[i]
                least_errors[i] = error if wins else least_errors[i]
        for i in range(size):
            row = unsigned(first + i)
            labels[row], distances[row], errors[row] = nearest[i], least[i], least_errors[i]


@kernel
def _fill_mismatches(
    codes: Integers, labels: Integers, modes: Integers, mismatches: Integers, start: int, end: int
) -> Integers:
    """Returns the matches of these rows."""
    matches = np.zeros(modes.shape, np.intp)
    for row in range(unsigned(start), unsigned(end)):
        cluster, total = labels[row], 0
        for column in range(len(codes)):
            same = codes[column, row] == modes[cluster, column]
            matches[cluster, column] += same
            total += not same
        mismatches[row] = total
    return matches


@kernel
def _commonest(codes: Integers, labels: Integers, k: int) -> Integers:
    """Clusters are tallied a few at a time if need be, so a million names need no k million counters."""
    kinds = 0
    for row in range(len(codes)):
        kinds = max(kinds, codes[row] + 1)
    together = min(k, max(MOST_COUNTERS // kinds, 1))
    modes = np.zeros(k, np.int32)
    for lowest in range(0, k, together):
        counts = np.zeros((together, kinds), np.int32)
        for row in range(len(codes)):
            if lowest <= labels[row] < lowest + together:
                counts[unsigned(labels[row] - lowest), unsigned(codes[row])] += 1
        for cluster in range(lowest, min(lowest + together, k)):
            modes[cluster] = counts[cluster - lowest].argmax()
    return modes


@kernel
def _fill_unlike_rows(
    numbers: Floats, codes: Integers, gamma: float, order: Integers, found: Integers
) -> int:
    count = 0
    for row in order:
        is_new = True
        for earlier in found[:count]:
            distance = total_between(numbers[:, row], numbers[:, earlier], numbers, None)
            for column in range(len(codes)):
                distance += gamma * (codes[column, row] != codes[column, earlier])
            if distance < SAME_PLACE:
                is_new = False
                break
        if is_new:
            found[count] = row
            count += 1
            if count == len(found):
                break
    return count
