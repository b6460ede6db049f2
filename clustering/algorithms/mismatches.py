"""Passes over rows of numbers and categories: the nearest prototype, the mismatches, and the modes.

A row's dissimilarity from a prototype is their squared distance plus γ × their mismatches. Two that differ by
no more than their rounding errors are a tie, as in `geometry/centers.py`.
"""

from typing import NamedTuple

import numpy as np

from clustering.geometry.centers import ARITHMETIC_ERROR, BLOCK, COORDINATE_ERROR, SAME_PLACE
from clustering.geometry.compiled import Floats, Integers, kernel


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
    labels, distances, errors = np.zeros(rows.size, np.int32), np.full(rows.size, np.inf), np.zeros(rows.size)
    _fill_nearest(*rows, *prototypes, labels, distances, errors)
    return Nearest(labels.astype(np.min_scalar_type(len(prototypes.modes) - 1)), distances, errors)


def count_mismatches(rows: Rows, labels: Integers, modes: Integers) -> tuple[Integers, Integers]:
    """The mismatches of each row with its cluster's mode, and the matches in each cluster and column."""
    mismatches, matches = np.zeros(rows.size, np.int32), np.zeros(modes.shape, np.intp)
    _fill_mismatches(rows.codes, labels, modes, mismatches, matches)
    return mismatches, matches


def cluster_modes(rows: Rows, labels: Integers, k: int) -> Integers:
    """The commonest code in each cluster and column. Ties go to the lowest code."""
    modes = np.zeros((k, len(rows.codes)), np.int32)
    ends = np.bincount(labels, minlength=k).cumsum()
    counts = np.zeros(rows.codes.max() + 1, np.intp)
    _fill_modes(rows.codes, labels.argsort(kind="stable"), ends, counts, modes)
    return modes


def unlike_rows(rows: Rows, order: Integers, k: int) -> Integers:
    """The first k rows of `order` that all differ, or as many as there are. At γ = 0 only numbers differ."""
    found = np.empty(min(k, len(order)), np.intp)
    return found[: _fill_unlike_rows(rows.numbers, rows.codes, rows.gamma, order, found)]


@kernel
def _fill_nearest(
    numbers: Floats,
    codes: Integers,
    gamma: float,
    gamma_error: float,
    means: Floats,
    modes: Integers,
    labels: Integers,
    distances: Floats,
    errors: Floats,
) -> None:
    """The inner loops run along a block of one column, so the compiler does several rows at a time."""
    squares, roundings, misses = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK, np.int32)
    for first in range(0, len(labels), BLOCK):
        size = min(BLOCK, len(labels) - first)
        nearest, least, least_errors = labels[first:], distances[first:], errors[first:]
        for cluster in range(len(modes)):
            for i in range(size):
                squares[i], roundings[i], misses[i] = 0.0, 0.0, 0
            for column in range(len(numbers)):
                values, mean = numbers[column, first:], means[cluster, column]
                for i in range(size):
                    gap = abs(values[i] - mean)
                    squares[i] += gap * gap
                    roundings[i] += gap * (abs(values[i]) + abs(mean))
            for column in range(len(codes)):
                kinds, mode = codes[column, first:], modes[cluster, column]
                for i in range(size):
                    misses[i] += kinds[i] != mode
            for i in range(size):
                distance = squares[i] + gamma * misses[i]
                error = COORDINATE_ERROR * roundings[i] + gamma_error * misses[i]
                error += ARITHMETIC_ERROR * distance
                # A prototype keeps the row it stands on, or close rows could never be told apart.
                wins = (distance + error < least[i] - least_errors[i]) | ((distance == 0) & (least[i] > 0))
                nearest[i] = cluster if wins else nearest[i]
                least[i] = distance if wins else least[i]
                least_errors[i] = error if wins else least_errors[i]


@kernel
def _fill_mismatches(
    codes: Integers, labels: Integers, modes: Integers, mismatches: Integers, matches: Integers
) -> None:
    for column in range(len(codes)):
        for row in range(len(labels)):
            same = codes[column, row] == modes[labels[row], column]
            matches[labels[row], column] += same
            mismatches[row] += not same


@kernel
def _fill_modes(
    codes: Integers, by_cluster: Integers, ends: Integers, counts: Integers, modes: Integers
) -> None:
    """One tally serves each cluster in turn, so a column of a million names needs no k million counters."""
    for column in range(len(codes)):
        start = 0
        for cluster in range(len(ends)):
            members = by_cluster[start : ends[cluster]]
            for row in members:
                counts[codes[column, row]] += 1
            mode, most = 0, 0
            for row in members:
                code = codes[column, row]
                if counts[code] > most or (counts[code] == most and code < mode):
                    mode, most = code, counts[code]
                counts[code] = 0
            modes[cluster, column] = mode
            start = ends[cluster]


@kernel
def _fill_unlike_rows(
    numbers: Floats, codes: Integers, gamma: float, order: Integers, found: Integers
) -> int:
    count = 0
    for row in order:
        is_new = True
        for earlier in found[:count]:
            distance = 0.0
            for column in range(len(numbers)):
                gap = numbers[column, row] - numbers[column, earlier]
                distance += gap * gap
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
