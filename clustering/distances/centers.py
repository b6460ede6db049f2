"""Points and centres: which centre is nearest, and which point is farthest.

`columns` has shape (d, n) and `centers` has shape (k, d); both are contiguous and writable. Distances are
squared, and they tie by `rounding.squared_error`.
"""

import math
from typing import NamedTuple

import numpy as np

from clustering import checks
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.compiled.parallel import in_parallel, spans
from clustering.distances.minkowski import total_between
from clustering.distances.rounding import ARITHMETIC_ERROR, COORDINATE_ERROR, axis_error, squared_error
from clustering.errors import InputError
from clustering.pauses import pieces

SAME_PLACE = 1e-300  # any closer, and the squared distance to a point in between could underflow to 0

BLOCK = 512  # points whose working arrays fit in the first-level cache
GROUP = 4  # centres tried on a point while it is in a register
NO_MARGINS = np.empty(0)


class Cost(NamedTuple):
    """An SSE, and how much of it may be rounding."""

    sse: float
    error: float

    def beats(self, other: Cost) -> bool:
        return self.sse + self.error < other.sse - other.error


def nearest_center(columns: Floats, centers: Floats) -> Integers:
    """Each point's nearest centre, in the smallest unsigned type that fits. Ties go to the lowest index."""
    labels = np.empty(columns.shape[1], np.min_scalar_type(len(centers) - 1))

    def label(first: int, stop: int) -> None:
        for start, end in pieces(stop - first, centers.size):
            label_span(columns, centers, labels, NO_MARGINS, first + start, first + end)

    in_parallel(lambda span: label(*span), spans(len(labels)))
    return labels


def own_distances(columns: Floats, centers: Floats, labels: Integers) -> tuple[Floats, Floats]:
    """Each point's squared distance to the centre that it is labelled with, and its rounding error."""
    distances, errors = np.empty(len(labels)), np.empty(len(labels))
    _fill_own_distances(columns, centers, labels, distances, errors)
    return distances, errors


def cost_of(columns: Floats, centers: Floats, labels: Integers) -> Cost:
    distances, errors = own_distances(columns, centers, labels)
    return Cost(float(distances.sum()), float(errors.sum()))


def farthest_row(distances: Floats, errors: Floats) -> int:
    """The lowest row that ties with the largest distance. A distance of 0 ties with nothing."""
    top = distances.argmax()
    return int(((distances + errors >= distances[top] - errors[top]) & (distances > 0)).argmax())


def distinct_rows(columns: Floats, rows: Integers, k: int) -> Integers:
    """The first k of `rows` that are all at different places, or as many as there are."""
    found = np.empty(min(k, len(rows)), np.intp)
    return found[: _fill_distinct_rows(columns, rows, found)]


@kernel
def _distance_and_error(columns: Floats, row: int, centers: Floats, center: int) -> tuple[float, float]:
    error = 0.0
    for axis in range(len(columns)):
        error += axis_error(columns[axis, row], centers[center, axis])
    distance = total_between(columns[:, row], centers[center], columns, None)
    return distance, squared_error(distance, error)


@kernel
def label_span(
    columns: Floats, centers: Floats, labels: Integers, margins: Floats, start: int, stop: int
) -> None:
    """Fill in each point's nearest centre, and its margin: how much farther every other centre surely is.

    The loops over a block's points have no branches, so the compiler does several points at a time.
    """
    d = len(columns)
    singles = max(d - (d - 2) % 4, 2)  # the axes from this one on do not fill a set of four
    centers = _in_whole_groups(centers)
    best, runner_up, nearest = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK, np.int64)
    norms = np.empty(BLOCK)
    beyond_plane = np.zeros((GROUP, BLOCK))  # the part of each distance from the third axis on
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        xs = columns[0, first:]
        ys = columns[1, first:] if d > 1 else beyond_plane[0]  # a single column lies on y = 0
        for i in range(size):
            best[i], runner_up[i], nearest[i] = np.inf, np.inf, 0
            norms[i] = xs[i] * xs[i] + ys[i] * ys[i]
        for axis in range(2, d):
            zs = columns[axis, first:]
            for i in range(size):
                norms[i] += zs[i] * zs[i]

        for group in range(0, len(centers), GROUP):
            for axis in range(2, singles, 4):  # four axes to one visit of a sum, added in the same order
                a, b = columns[axis, first:], columns[axis + 1, first:]
                c, e = columns[axis + 2, first:], columns[axis + 3, first:]
                for member in range(GROUP):
                    place = centers[group + member, axis:]
                    p, q, r, s = place[0], place[1], place[2], place[3]
                    for i in range(size):
                        so_far = (beyond_plane[member, i] if axis > 2 else 0.0) + (a[i] - p) ** 2
                        beyond_plane[member, i] = so_far + (b[i] - q) ** 2 + (c[i] - r) ** 2 + (e[i] - s) ** 2
            for axis in range(singles, d):
                zs = columns[axis, first:]
                for member in range(GROUP):
                    z = centers[group + member, axis]
                    for i in range(size):
                        so_far = beyond_plane[member, i] if axis > 2 else 0.0
                        beyond_plane[member, i] = so_far + (zs[i] - z) * (zs[i] - z)
            four = centers[group:]  # a tuple stays in registers, where an array would be read again
            center_xs = four[0, 0], four[1, 0], four[2, 0], four[3, 0]
            center_ys = four[0, 1], four[1, 1], four[2, 1], four[3, 1]
            for i in range(size):
                least, second, label = best[i], runner_up[i], nearest[i]
                for member in range(GROUP):
                    dx, dy = xs[i] - center_xs[member], ys[i] - center_ys[member]
                    distance = dx * dx + dy * dy + beyond_plane[member, i]
                    farther = distance
                    if distance < least:
                        least, farther, label = distance, least, group + member
                    second = farther if farther < second else second
                best[i], runner_up[i], nearest[i] = least, second, label

        block_labels = labels[first:]
        close_calls = 0
        for i in range(size):
            block_labels[i] = nearest[i]
            close_calls += _may_tie(best[i], runner_up[i], norms[i])
        for i in range(size if close_calls else 0):
            if _may_tie(best[i], runner_up[i], norms[i]):
                block_labels[i] = _lowest_tied(columns, first + i, centers, nearest[i])

        block_margins = margins[first:]
        for i in range(size if len(margins) else 0):
            slack = 16 * COORDINATE_ERROR * math.sqrt(norms[i])  # more than the width of a tie
            block_margins[i] = math.sqrt(runner_up[i]) * (1 - 1e-9) - math.sqrt(best[i]) - slack


@kernel
def _in_whole_groups(centers: Floats) -> Floats:
    """At least two axes, and a last group that is filled up with centres at infinity."""
    k, d = centers.shape
    padded = np.zeros((k + -k % GROUP, max(d, 2)))
    for center in range(len(padded)):
        for axis in range(d):
            padded[center, axis] = centers[center, axis] if center < k else np.inf
    return padded


@kernel
def _may_tie(best: float, runner_up: float, norm: float) -> bool:
    """A cheap bound on the two errors, without a square root. `norm` is the point's squared length."""
    gap = runner_up - best
    return gap * gap < 64 * runner_up * (COORDINATE_ERROR**2 * norm + ARITHMETIC_ERROR**2 * runner_up)


@kernel
def _lowest_tied(columns: Floats, row: int, centers: Floats, nearest: int) -> int:
    least, least_error = _distance_and_error(columns, row, centers, nearest)
    if least > 0:  # a centre keeps the point it stands on, or close points could never be told apart
        for center in range(nearest):
            distance, error = _distance_and_error(columns, row, centers, center)
            if distance - error <= least + least_error:
                return center
    return nearest


@kernel
def nearest_to_row(columns: Floats, row: int, centers: Floats) -> int:
    """`nearest_center` for one point, for kernels whose centres move from one point to the next."""
    nearest, least, runner_up = 0, np.inf, np.inf
    for center in range(len(centers)):
        distance = total_between(columns[:, row], centers[center], columns, None)
        if distance < least:
            nearest, least, runner_up = center, distance, least
    norm = 0.0
    for axis in range(len(columns)):
        norm += columns[axis, row] * columns[axis, row]
    return _lowest_tied(columns, row, centers, nearest) if _may_tie(least, runner_up, norm) else nearest


@kernel
def _fill_own_distances(
    columns: Floats, centers: Floats, labels: Integers, distances: Floats, errors: Floats
) -> None:
    for row in range(len(labels)):
        distances[row], errors[row] = _distance_and_error(columns, row, centers, labels[row])


@kernel
def _fill_distinct_rows(columns: Floats, rows: Integers, found: Integers) -> int:
    count = 0
    for row in rows:
        for earlier in range(count - 1, -1, -1):  # repeats tend to be next to each other
            if total_between(columns[:, row], columns[:, found[earlier]], columns, None) < SAME_PLACE:
                break
        else:
            found[count] = row
            count += 1
            if count == len(found):
                break
    return count


def check_k(columns: Floats, k: object) -> int:
    """k, if the points can fill that many clusters."""
    wanted = checks.whole_number("k", k)
    distinct = len(distinct_rows(columns, np.arange(columns.shape[1]), wanted))
    if distinct < wanted:
        key = "checks.one_point" if distinct == 1 else "checks.few_points"
        raise InputError(key, distinct=distinct, k=wanted)
    return wanted
