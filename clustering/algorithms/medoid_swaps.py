"""PAM's search for a swap that lowers the cost, without a matrix of distances.

If a candidate at distance d from a point comes in, the point then costs min(d, second) if its own medoid
goes, and min(d, first) if another does. So one pass prices all k swaps (FasterPAM). To shorten that pass,
points are held in small patches: one that is too far away to notice the candidate is priced whole, and the
patches' centres give a bound that rules out many candidates unseen. Neither changes the answer.
"""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.medoids import Assignment
from clustering.geometry.compiled import Floats, Integers, kernel
from clustering.geometry.distances import Space, fill_distances
from clustering.geometry.kd_tree import Tree, inlined, unsigned

LEAST, MEAN, MOST = range(3)
# The bound is too loose to pay for small clusters, so a search drops it at this many more misses than hits.
BOUND_CREDIT = 8


class Patches(NamedTuple):
    """A patch is the points of one cluster in one leaf of a k-d tree. They are sorted by cluster."""

    points: Space  # in the patches' order, as are `first` and `second`
    first: Floats
    second: Floats
    starts: Integers  # by patch, and one more: its first point
    cluster_starts: Integers  # by cluster, and one more: its first patch
    centers: Space  # measured in a straight line even on a globe, which can only understate a distance
    radii: Floats
    firsts: Floats  # by patch: the LEAST, MEAN and MOST of `first`
    seconds: Floats
    losses: Floats  # by patch: the rise in cost if its points fall back on their second medoid


def first_good_swap(tree: Tree, assignment: Assignment, candidates: Integers) -> tuple[int, int, float]:
    """The first candidate that lowers the cost: its index, the medoid best given up, and the change.

    The index is `len(candidates)` if there is none.
    """
    patches = _patches(tree, assignment)
    error = float(assignment.errors.sum())
    return _first_good_swap(patches, assignment.space.columns, assignment.first, candidates, error)


def _patches(tree: Tree, assignment: Assignment) -> Patches:
    space, k = assignment.space, len(assignment.medoids)
    labels = assignment.labels.astype(np.min_scalar_type(k)).take(tree.rows)  # small types sort by radix
    order = labels.argsort(kind="stable")
    labels, leaves, rows = labels.take(order), tree.leaf.take(order), tree.rows.take(order).astype(np.intp)
    starts = np.flatnonzero(np.r_[True, (labels[1:] != labels[:-1]) | (leaves[1:] != leaves[:-1]), True])
    count = len(starts) - 1
    patches = Patches(
        points=space._replace(columns=space.columns.take(rows, axis=1)),
        first=assignment.first.take(rows),
        second=assignment.second.take(rows),
        starts=starts,
        cluster_starts=labels[starts[:-1]].searchsorted(np.arange(k + 1)),
        centers=Space(np.empty((len(space.columns), count)), space.p),
        radii=np.empty(count),
        firsts=np.empty((count, 3)),
        seconds=np.empty((count, 3)),
        losses=np.empty(count),
    )
    _summarise(patches)
    return patches


@kernel
def _summarise(patches: Patches) -> None:
    columns = patches.points.columns
    center, distances = np.empty(len(columns)), np.empty(len(patches.first))
    for patch in range(len(patches.radii)):
        start, stop = patches.starts[patch], patches.starts[patch + 1]
        for axis in range(len(columns)):
            center[axis] = patches.centers.columns[axis, patch] = _spread(columns[axis], start, stop)[MEAN]
        fill_distances(patches.points, center, start, distances[start:stop])
        patches.radii[patch] = _spread(distances, start, stop)[MOST]
        first, second = _spread(patches.first, start, stop), _spread(patches.second, start, stop)
        for part in range(3):
            patches.firsts[patch, part], patches.seconds[patch, part] = first[part], second[part]
        patches.losses[patch] = (stop - start) * (second[MEAN] - first[MEAN])


@inlined
def _spread(values: Floats, start: int, stop: int) -> tuple[float, float, float]:
    """The least, mean and most. The mean is summed as offsets, which loses no digits far from the origin."""
    least = most = anchor = values[start]
    offsets = 0.0
    for i in range(unsigned(start), unsigned(stop)):
        least, most = min(least, values[i]), max(most, values[i])
        offsets += values[i] - anchor
    return least, most if least == most else anchor + offsets / (stop - start), most


@kernel
def _first_good_swap(
    patches: Patches, columns: Floats, first: Floats, candidates: Integers, error: float
) -> tuple[int, int, float]:
    place, changes = np.empty(len(columns)), np.empty(len(patches.cluster_starts) - 1)
    to_centers, distances = np.empty(len(patches.radii)), np.empty(len(first))
    credit = BOUND_CREDIT
    for index in range(len(candidates)):
        if first[candidates[index]] == 0:  # a medoid stands there already
            continue
        for axis in range(len(columns)):
            place[axis] = columns[axis, candidates[index]]
        fill_distances(patches.centers, place, 0, to_centers)
        if credit > 0:
            if _least_possible_change(patches, to_centers) > error:
                credit += 1
                continue
            credit -= 1
        best = _fill_changes(patches, place, to_centers, distances, changes)
        if best < -error:
            for cluster in range(len(changes)):
                if changes[cluster] <= best + error and changes[cluster] < -error:
                    return index, cluster, changes[cluster]
    return len(candidates), -1, 0.0


@inlined
def _is_far(patches: Patches, patch: int, to_centers: Floats) -> bool:
    """Whether the candidate is beyond the second medoid for every point of the patch."""
    return bool(to_centers[patch] - patches.radii[patch] > patches.seconds[patch, MOST])


@inlined
def _least_possible_change(patches: Patches, to_centers: Floats) -> float:
    """No swap for this candidate changes the cost by less than this."""
    shared, least_own = 0.0, np.inf
    for cluster in range(len(patches.cluster_starts) - 1):
        own = 0.0
        for patch in range(
            unsigned(patches.cluster_starts[cluster]), unsigned(patches.cluster_starts[cluster + 1])
        ):
            if _is_far(patches, patch, to_centers):
                own += patches.losses[patch]
                continue
            size = patches.starts[patch + unsigned(1)] - patches.starts[patch]
            if_kept = _least_mean_cost(to_centers[patch], patches.radii[patch], patches.firsts, patch)
            if_gone = _least_mean_cost(to_centers[patch], patches.radii[patch], patches.seconds, patch)
            shared += size * (if_kept - patches.firsts[patch, MEAN])
            own += size * (if_gone - if_kept)
        least_own = min(least_own, own)
    return shared + least_own


@inlined
def _least_mean_cost(to_center: float, radius: float, caps: Floats, patch: int) -> float:
    """A lower bound on the mean of min(d, cap) over a patch.

    Distance is convex, so d is at least its tangent plane, whose mean is `to_center`. The saving, cap minus
    that plane, lies between `low` and `high`; its positive part is largest with all the points at those ends.
    """
    least, mean, most = caps[patch, LEAST], caps[patch, MEAN], caps[patch, MOST]
    low, high = least - to_center - radius, most - to_center + radius
    if low >= 0:
        return to_center
    return float(mean if high <= 0 else mean - high * (mean - to_center - low) / (high - low))


@kernel
def _fill_changes(
    patches: Patches, place: Floats, to_centers: Floats, distances: Floats, changes: Floats
) -> float:
    """The change in cost if a candidate at `place` replaces each medoid. Returns the lowest."""
    shared = 0.0  # from points that go over to the candidate whichever medoid it replaces
    for cluster in range(len(changes)):
        own = 0.0
        patch, end = patches.cluster_starts[cluster], patches.cluster_starts[cluster + 1]
        while patch < end:
            if _is_far(patches, patch, to_centers):
                own += patches.losses[patch]
                patch += 1
                continue
            start = patches.starts[patch]
            while patch < end and not _is_far(patches, patch, to_centers):  # a long run vectorises better
                patch += 1
            stop = patches.starts[patch]
            fill_distances(patches.points, place, start, distances[start:stop])
            for i in range(unsigned(start), unsigned(stop)):
                if_kept = min(distances[i], patches.first[i])
                shared += if_kept - patches.first[i]
                own += min(distances[i], patches.second[i]) - if_kept
        changes[cluster] = own
    lowest = np.inf
    for cluster in range(len(changes)):
        changes[cluster] += shared
        lowest = min(lowest, changes[cluster])
    return lowest
