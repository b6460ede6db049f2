"""The three parts of the merged start, on weighted points. They are compiled, as a start tries them often."""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.kmeans.sampling import Sample, first_above
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, kernel, signed
from clustering.compiled.vectorised import row_sum
from clustering.distances.centers import label_span
from clustering.distances.means import OFFSETS, SIZE, SQUARES
from clustering.distances.minkowski import total_between
from clustering.pauses import pieces

CANDIDATES = 3  # points drawn for each centre
TIE = 1e-4  # costs within this share count as equal, so that the rounding of the coordinates decides nothing
NONE = -1


class Rounds(NamedTuple):
    centers: Floats
    sizes: Floats
    sse: float
    settled: bool  # whether a round left every point in its cluster


class Merges(NamedTuple):
    """The centres that are left; then for each merge, its pair, their joint mean and the SSE that it adds."""

    centers: Floats
    stayed: Integers
    gone: Integers
    means: Floats
    costs: Floats


def greedy_plus_plus(sample: Sample, count: int, rng: np.random.Generator) -> Floats:
    """k-means++ that draws a few candidates for each centre, and keeps the one that lowers the SSE most.

    It stops short of `count` centres once every point is one.
    """
    draws, rows = rng.random((count, CANDIDATES)), np.empty(count, np.intp)
    costs = np.full(len(sample.weights), np.inf)
    for start, end in pieces(count, CANDIDATES * sample.columns.size):
        if (found := _pick_rows(*sample, draws, start, end, rows, costs)) < end:
            break
    centers: Floats = sample.columns.T[rows[:found]]
    return centers


def run_rounds(sample: Sample, centers: Floats, rounds: int) -> Rounds:
    """Lloyd's rounds. A centre with no points stays where it is."""
    (k, d), n = centers.shape, len(sample.weights)
    moved, labels, totals = centers.copy(), np.empty(n, np.uint32), np.zeros((k, OFFSETS + d))
    for start, end in pieces(rounds, n * k * d):
        sse, changed = _run_rounds(*sample, centers, start, end, moved, labels, totals)
    return Rounds(moved, totals[:, SIZE].copy(), sse, settled=changed == 0)


def merge_by_ward(centers: Floats, sizes: Floats, k: int) -> Merges:
    """Merge the pair of clusters that adds the least SSE, until k are left. The lowest pair wins a tie."""
    return Merges(*_merge_cheapest(centers.copy(), sizes.copy(), k))


@kernel
def _pick_rows(
    columns: Floats, weights: Floats, draws: Floats, start: int, end: int, rows: Integers, costs: Floats
) -> int:
    """Fill in `rows[start:end]`, and return how far it got. `costs` are the points' parts of the SSE."""
    d, n = columns.shape
    running_total, candidates, trials = np.empty(n), np.empty(CANDIDATES, np.intp), np.empty((CANDIDATES, n))
    for center in range(start, end):
        chances, count, total = (costs, CANDIDATES, 0.0) if center else (weights, 1, 0.0)
        for row in range(n):
            total += chances[row]
            running_total[row] = total
        if total == 0:
            return center
        for trial in range(count):
            candidates[trial] = first_above(running_total, draws[center, trial] * total, signed(0))
            for row in range(n):
                trials[trial, row] = 0.0
        for axis in range(d):
            for trial in range(count):
                place = columns[axis, candidates[trial]]
                for row in range(n):
                    trials[trial, row] += (columns[axis, row] - place) ** 2

        best, least = 0, np.inf
        for trial in range(count):
            for row in range(n):
                trials[trial, row] = min(costs[row], weights[row] * trials[trial, row])
            sse = row_sum(trials, trial, n)
            if sse < least * (1 - TIE):
                best, least = trial, sse
        rows[center] = candidates[best]
        for row in range(n):
            costs[row] = trials[best, row]
    return end


@kernel
def _run_rounds(
    columns: Floats,
    weights: Floats,
    anchors: Floats,
    start: int,
    end: int,
    centers: Floats,
    labels: Integers,
    totals: Floats,
) -> tuple[float, int]:
    """Returns the SSE, and how many points changed cluster in the last round.

    `totals` sum offsets from `anchors`, which loses no digits far from the origin.
    """
    (k, d), n = centers.shape, len(weights)
    nearest, changed = np.empty(n, np.uint32), 0
    for iteration in range(start, end):
        label_span(columns, centers, nearest, np.empty(0), signed(0), n)
        changed = 0
        for row in range(n):
            if iteration == 0 or nearest[row] != labels[row]:
                if iteration:
                    _add_point(columns, row, -weights[row], anchors, labels[row], totals)
                _add_point(columns, row, weights[row], anchors, nearest[row], totals)
                labels[row] = nearest[row]
                changed += 1
        if changed == 0:
            break
        for cluster in range(k):
            size = totals[cluster, SIZE]
            for axis in range(d if size > 0.5 else 0):  # an emptied cluster's size is 0 but for rounding
                centers[cluster, axis] = anchors[cluster, axis] + totals[cluster, OFFSETS + axis] / size

    sse = 0.0
    for cluster in range(k):
        sse += totals[cluster, SQUARES]
        for axis in range(d):
            sse -= totals[cluster, OFFSETS + axis] ** 2 / max(totals[cluster, SIZE], 0.5)
    return sse, changed


@inlined
def _add_point(
    columns: Floats, row: int, weight: float, anchors: Floats, cluster: int, totals: Floats
) -> None:
    square = 0.0
    for axis in range(len(columns)):
        offset = columns[axis, row] - anchors[cluster, axis]
        totals[cluster, OFFSETS + axis] += weight * offset
        square += offset * offset
    totals[cluster, SIZE] += weight
    totals[cluster, SQUARES] += weight * square


@kernel
def _merge_cheapest(
    centers: Floats, sizes: Floats, k: int
) -> tuple[Floats, Integers, Integers, Floats, Floats]:
    """The fields of `Merges`. A cluster that is gone has the size NONE."""
    count, d = centers.shape
    stayed, gone = np.empty(count - k, np.intp), np.empty(count - k, np.intp)
    means, costs = np.empty((count - k, d)), np.empty(count - k)
    partners, prices = np.empty(count, np.intp), np.empty(count)
    for cluster in range(count):
        partners[cluster], prices[cluster] = _cheapest_partner(centers, sizes, cluster)

    for merge in range(count - k):
        first = signed(0)
        for cluster in range(count):
            if prices[cluster] < prices[first] * (1 - TIE):
                first = cluster
        second = partners[first]
        stayed[merge], gone[merge], costs[merge] = first, second, prices[first]
        sizes[first] += sizes[second]
        share = sizes[second] / max(sizes[first], 0.5)
        for axis in range(d):
            centers[first, axis] += share * (centers[second, axis] - centers[first, axis])
            means[merge, axis] = centers[first, axis]
        sizes[second], prices[second] = NONE, np.inf
        # Joining a merged cluster costs no less than joining its cheaper half, so other partners stay.
        for cluster in range(count):
            if sizes[cluster] != NONE and (partners[cluster] == first or partners[cluster] == second):
                partners[cluster], prices[cluster] = _cheapest_partner(centers, sizes, cluster)

    left = 0
    for cluster in range(count):
        if sizes[cluster] != NONE:
            for axis in range(d):
                centers[left, axis] = centers[cluster, axis]
            left += 1
    return centers[:k], stayed, gone, means, costs


@inlined
def _cheapest_partner(centers: Floats, sizes: Floats, cluster: int) -> tuple[int, float]:
    """Of the later clusters, the one that adds the least SSE when merged with this one, and that SSE."""
    partner, least = NONE, np.inf
    for other in range(cluster + 1, len(centers)):
        if sizes[other] != NONE:
            squared = total_between(centers[cluster], centers[other], centers[other], None)
            cost = max(squared * sizes[cluster] * sizes[other] / max(sizes[cluster] + sizes[other], 0.5), 0.0)
            if cost < least * (1 - TIE):
                partner, least = other, cost
    return partner, least
