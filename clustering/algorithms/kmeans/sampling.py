"""Weighted samples that stand in for large data while k-means chooses its start.

An even draw would miss a few far-off points, though they can make up most of the SSE. So a point's chance
grows with its distance from some rough centres, and its weight makes up for that. This is known as
sensitivity sampling.
"""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, kernel
from clustering.compiled.vectorised import sum_of
from clustering.distances.centers import distinct_rows, nearest_center
from clustering.pauses import pause


class Sample(NamedTuple):
    columns: Floats
    weights: Floats  # how many of the data's points each one stands for: at least 1


def unweighted(columns: Floats) -> Sample:
    return Sample(columns, np.ones(columns.shape[1]))


class Sampler:
    """Its samples have at least k distinct points, as the data has."""

    def __init__(self, columns: Floats, k: int, rough_centers: Floats) -> None:
        self._columns = columns
        self._distinct = distinct_rows(columns, np.arange(columns.shape[1]), k)
        labels = nearest_center(columns, rough_centers)
        pause()
        self._running_total = _running_chances(columns, rough_centers, labels)

    def draw(self, size: int, rng: np.random.Generator) -> Sample:
        """About `size` points, or all of them if there are no more."""
        if size >= self._columns.shape[1]:
            return unweighted(self._columns)
        pause()
        rows, weights = _draw_rows(self._running_total, rng.random(size), self._distinct)
        return Sample(self._columns.take(rows, axis=1), weights)


@inlined
def first_above(running_total: Floats, target: float, low: int) -> int:
    """The first place from `low` on where a running total is above `target`, or else the last place."""
    last, step = len(running_total) - 1, 1
    while low + step <= last and running_total[low + step - 1] <= target:
        low, step = low + step, 2 * step
    while step:
        if low + step <= last and running_total[low + step - 1] <= target:
            low += step
        step //= 2
    return low


@kernel
def _running_chances(columns: Floats, centers: Floats, labels: Integers) -> Floats:
    """A third of the chance is shared evenly, a third by squared distance, and a third among the clusters."""
    n = len(labels)
    squares, sizes = np.zeros(n), np.zeros(len(centers))
    for axis in range(len(columns)):
        places = centers[:, axis].copy()
        for row in range(n):
            squares[row] += (columns[axis, row] - places[labels[row]]) ** 2
    for row in range(n):
        sizes[labels[row]] += 1

    sse, total, running_total = sum_of(squares), 0.0, np.empty(n)
    for row in range(n):
        total += 1 / n + (squares[row] / sse if sse else 0.0) + 1 / (len(centers) * sizes[labels[row]])
        running_total[row] = total
    return running_total


@kernel
def _draw_rows(running_total: Floats, draws: Floats, certain: Integers) -> tuple[Integers, Floats]:
    """The `certain` rows and one from each of `len(draws)` stretches of equal chance, with weights."""
    rows, weights = np.empty(len(certain) + len(draws), np.intp), np.ones(len(certain) + len(draws))
    for count in range(len(certain)):
        rows[count] = certain[count]
    stretch, count, row = running_total[-1] / len(draws), len(certain), 0
    for index in range(len(draws)):
        row = first_above(running_total, (index + draws[index]) * stretch, row)
        if row != rows[count - 1]:  # a very likely row comes up again and again, but stands for itself alone
            chance = running_total[row] - (running_total[row - 1] if row else 0.0)
            rows[count], weights[count] = row, max(stretch / chance, 1.0)
            count += 1
    return rows[:count], weights[:count]
