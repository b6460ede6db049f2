"""Each cluster's size, mean and SSE. `columns` has shape (d, n), and centres have shape (k, d)."""

import math
from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.compiled.parallel import in_parallel, spans
from clustering.distances.minkowski import total_between

SIZE, SQUARES, OFFSETS = range(3)


class Clusters(NamedTuple):
    """Each cluster's size, mean and SSE about that mean. An empty one has size and SSE 0, and any mean."""

    sizes: Integers
    means: Floats
    sses: Floats

    def sse_about(self, centers: Floats) -> float:
        """The total SSE about other centres, by the parallel axis theorem."""
        return _sse_about(self.sizes, self.means, self.sses, centers)


def cluster_means(columns: Floats, labels: Integers, k: int) -> Clusters:
    return Clusters(*means_from(*tally(columns, labels, k)))


def tally(columns: Floats, labels: Integers, k: int) -> tuple[Floats, Floats]:
    """A member of each cluster as its anchor, and a row of totals: SIZE, SQUARES, then OFFSETS on each axis.

    Summing offsets from a member loses no digits far from the origin.
    """
    anchors = columns.T[_first_members(labels, k)]
    first, *others = in_parallel(lambda span: _sum_span(columns, labels, anchors, *span), spans(len(labels)))
    return anchors, sum(others, first)


@kernel
def largest_shift(before: Floats, after: Floats) -> float:
    """The farthest that any centre has moved. Not squared."""
    largest = 0.0
    for center in range(len(before)):
        largest = max(largest, squared_gap(before, after, center))
    return math.sqrt(largest)


@kernel
def _first_members(labels: Integers, k: int) -> Integers:
    rows = np.empty(k, np.int64)
    for cluster in range(k):
        rows[cluster] = -1
    missing = k
    for row in range(len(labels)):
        if rows[labels[row]] < 0:
            rows[labels[row]] = row
            missing -= 1
            if missing == 0:
                break
    return rows


@kernel
def _sum_span(columns: Floats, labels: Integers, anchors: Floats, start: int, stop: int) -> Floats:
    k, d = anchors.shape
    totals = np.zeros((k, OFFSETS + d))
    members = labels[start:stop]
    xs, ys = columns[0, start:], columns[min(1, d - 1), start:]
    for i in range(len(members)):  # the first two axes share one pass
        cluster = members[i]
        dx = xs[i] - anchors[cluster, 0]
        dy = ys[i] - anchors[cluster, 1] if d > 1 else 0.0
        totals[cluster, SIZE] += 1
        totals[cluster, SQUARES] += dx * dx + dy * dy
        totals[cluster, OFFSETS] += dx
        if d > 1:
            totals[cluster, OFFSETS + 1] += dy
    for axis in range(2, d):
        zs = columns[axis, start:]
        for i in range(len(members)):
            cluster = members[i]
            dz = zs[i] - anchors[cluster, axis]
            totals[cluster, SQUARES] += dz * dz
            totals[cluster, OFFSETS + axis] += dz
    return totals


# These touch only k rows, but on small data a round of NumPy calls would cost more than the points do.
@kernel
def means_from(anchors: Floats, totals: Floats) -> tuple[Integers, Floats, Floats]:
    """The fields of `Clusters`, from a `tally`."""
    k, d = anchors.shape
    sizes, means, sses = np.empty(k, np.intp), np.empty((k, d)), np.empty(k)
    for cluster in range(k):
        sizes[cluster], sse = totals[cluster, SIZE], totals[cluster, SQUARES]
        for axis in range(d):
            offset = totals[cluster, OFFSETS + axis] / max(sizes[cluster], 1)
            means[cluster, axis] = anchors[cluster, axis] + offset
            sse -= totals[cluster, OFFSETS + axis] * offset
        sses[cluster] = max(sse, 0.0)
    return sizes, means, sses


@kernel
def _sse_about(sizes: Integers, means: Floats, sses: Floats, centers: Floats) -> float:
    total = 0.0
    for cluster in range(len(sizes)):
        total += sses[cluster] + sizes[cluster] * squared_gap(means, centers, cluster)
    return total


@kernel
def squared_gap(these: Floats, those: Floats, row: int) -> float:
    return total_between(these[row], those[row], these[row], None)
