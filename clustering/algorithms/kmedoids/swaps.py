"""PAM's search for a swap that lowers the cost, without a matrix of distances.

If a candidate at distance d from a point comes in, the point then costs min(d, second) if its own medoid
goes, and min(d, first) if another does. So one pass prices all k swaps (FasterPAM). To shorten that pass,
points are held in small patches: one that is too far away to gain from the candidate is priced whole, and the
patches' centres give a bound that rules out many candidates unseen. Neither changes the answer.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from clustering.algorithms.kmedoids.kernels import FIRST, SECOND, Assignment
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, kernel, unsigned
from clustering.compiled.vectorised import labelled_sum, row_sum, whole_turns
from clustering.distances.kd_tree import LEAF_SIZE, build_tree
from clustering.distances.space import Space, fill_distances, fill_distances_inline
from clustering.pauses import pause, piece_size

LEAST, MEAN, MOST = range(3)
SHARED, OWN = range(2)  # a point's change in cost whichever medoid goes, and the rest if its own does
# The bound is too loose to pay for small clusters, so a search drops it at this many more misses than hits.
BOUND_CREDIT = 8


class _Patches(NamedTuple):
    """A patch is a leaf of a k-d tree. A "point" is a place in the tree's order, so a patch is one run."""

    columns: Floats  # by axis and point
    p: float
    globe_radius: float
    rows: Integers  # by point
    patch_of: Integers  # by row
    starts: Integers  # by patch, and one more: its first point
    centers: Floats  # by axis and patch
    radii: Floats
    # The rest follows the assignment.
    labels: Integers  # by patch and point in it, as are `first` and `second`; unused places hold 0
    first: Floats
    second: Floats
    firsts: Floats  # by patch: the LEAST, MEAN and MOST of `first`
    seconds: Floats
    kinds: Integers  # by patch: how many clusters its points are in
    clusters: Integers  # by patch: a list of those clusters
    losses: Floats  # beside each: the rise in cost if its points here fall back on their second medoid


class SwapSearch:
    def __init__(self, assignment: Assignment, order: Integers) -> None:
        self._order = order
        self.untried = len(order)  # the first this many candidates have not been tried since the last swap
        self._assignment, (columns, p, globe_radius) = assignment, assignment.space
        tree, count = build_tree(columns), len(assignment.labels)
        starts = np.append(tree.start[tree.size <= LEAF_SIZE], count).astype(np.intp)
        size = len(starts) - 1
        patches = _Patches(
            tree.columns,
            p,
            globe_radius,
            rows=tree.rows.astype(np.intp),
            patch_of=np.arange(size).repeat(np.diff(starts))[tree.points],
            starts=starts,
            centers=np.empty((len(columns), size)),
            radii=np.empty(size),
            labels=np.zeros((size, LEAF_SIZE), np.uintp),
            first=np.zeros((size, LEAF_SIZE)),
            second=np.zeros((size, LEAF_SIZE)),
            firsts=np.empty((size, 3)),
            seconds=np.empty((size, 3)),
            kinds=np.empty(size, np.intp),
            clusters=np.empty((size, LEAF_SIZE), np.uintp),
            losses=np.empty((size, LEAF_SIZE)),
        )
        _enclose(patches)
        self._piece = piece_size(assignment.space.work)
        self._patches = tuple(patches)  # Numba takes a plain tuple from Python much faster than a named one

    def good_swaps(self) -> Iterator[tuple[int, int, int, float]]:
        """One round: the cluster, old medoid, new medoid and change in cost of each swap that lowers it.

        The caller makes each swap before it asks for the next. Without a swap, only `untried` are tried.
        """
        now, start, stop, self.untried = self._assignment, 0, self.untried, 0
        while start < stop:
            pause()
            candidates = self._order[start : min(start + self._piece, stop)]
            index, cluster, change = _first_good_swap(
                self._patches, now.state, now.touched, now.error, candidates
            )
            start += index
            if cluster >= 0:
                yield cluster, now.medoids.item(cluster), candidates.item(index), change
                self.untried, start, stop = start, start + 1, len(self._order)


@kernel
def _enclose(patches: _Patches) -> None:
    """Find each patch's centre and radius."""
    space = Space(patches.columns, patches.p, patches.globe_radius)
    center, distances = np.empty(len(space.columns)), np.empty(LEAF_SIZE)
    for patch in range(len(patches.radii)):
        start, stop = patches.starts[patch], patches.starts[patch + 1]
        for axis in range(len(center)):
            center[axis] = patches.centers[axis, patch] = _spread(space.columns[axis], start, stop)[MEAN]
        fill_distances(space, center, start, distances[: stop - start])
        patches.radii[patch] = _spread(distances, 0, stop - start)[MOST]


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
    fields: Any, state: Any, touched: Integers, error: float, candidates: Integers
) -> tuple[int, int, float]:
    """Refresh the patches that the last swap `touched`, then search.

    Returns the candidate's index, its cluster and the change in cost; or `len(candidates)` and -1.
    """
    columns, _, _, _, medoids, labels, nearest = state
    patches, k, first, second = _Patches(*fields), len(medoids), nearest[FIRST], nearest[SECOND]
    is_stale, slots = np.zeros(len(patches.radii), np.bool_), np.zeros(k, np.intp)
    for row in touched:
        is_stale[patches.patch_of[row]] = True
    for patch in range(len(is_stale)):
        if is_stale[patch]:
            _refresh(patches, patch, labels, first, second, slots)
    place, to_centers = np.empty(len(columns)), np.empty(len(patches.radii))
    return _search(
        patches, columns, first, error, candidates, place, to_centers, np.empty((2, LEAF_SIZE)), np.empty(k)
    )


@inlined
def _search(
    patches: _Patches,
    columns: Floats,
    first: Floats,
    error: float,
    candidates: Integers,
    place: Floats,
    to_centers: Floats,
    scratch: Floats,
    changes: Floats,
) -> tuple[int, int, float]:
    centers = Space(patches.centers, patches.p, 0.0)  # on a globe, a straight line can only understate
    credit = BOUND_CREDIT
    for index in range(len(candidates)):
        if first[candidates[index]] == 0:  # a medoid stands there already
            continue
        for axis in range(len(columns)):
            place[axis] = columns[axis, candidates[index]]
        fill_distances_inline(centers, place, 0, to_centers)
        if credit > 0:
            if _least_possible_change(patches, to_centers, changes) > error:
                credit += 1
                continue
            credit -= 1
        shared = _fill_changes(patches, place, to_centers, scratch, changes)
        if _count_below(changes, -error - shared):
            best = _lowest(changes)
            for cluster in range(len(changes)):
                if changes[cluster] <= best + error and shared + changes[cluster] < -error:
                    return index, cluster, shared + changes[cluster]
    return len(candidates), -1, 0.0


@inlined
def _refresh(
    patches: _Patches, patch: int, labels: Integers, first: Floats, second: Floats, slots: Integers
) -> None:
    """Bring a patch up to date with the assignment. `slots` notes where each cluster was last listed."""
    rows, kinds = patches.rows[patches.starts[patch] : patches.starts[patch + 1]], 0
    for i in range(len(rows)):
        row = unsigned(rows[i])
        cluster = patches.labels[patch, i] = unsigned(labels[row])
        patches.first[patch, i], patches.second[patch, i] = first[row], second[row]
        if slots[cluster] >= kinds or patches.clusters[patch, slots[cluster]] != cluster:
            slots[cluster], patches.clusters[patch, kinds], patches.losses[patch, kinds] = kinds, cluster, 0.0
            kinds += 1
        patches.losses[patch, slots[cluster]] += second[row] - first[row]
    patches.kinds[patch] = kinds
    firsts = _spread(patches.first[patch], 0, len(rows))
    seconds = _spread(patches.second[patch], 0, len(rows))
    for part in range(3):
        patches.firsts[patch, part], patches.seconds[patch, part] = firsts[part], seconds[part]


@inlined
def _is_far(patches: _Patches, patch: int, to_centers: Floats) -> bool:
    """Whether the candidate is beyond the second medoid for every point of the patch."""
    return bool(to_centers[patch] - patches.radii[patch] > patches.seconds[patch, MOST])


@inlined
def _add_losses(patches: _Patches, patch: int, changes: Floats) -> None:
    for slot in range(patches.kinds[patch]):
        changes[patches.clusters[patch, slot]] += patches.losses[patch, slot]


@inlined
def _least_possible_change(patches: _Patches, to_centers: Floats, changes: Floats) -> float:
    """No swap for this candidate changes the cost by less than this."""
    shared = 0.0
    changes[:] = 0.0
    for patch in range(len(to_centers)):
        if _is_far(patches, patch, to_centers):
            _add_losses(patches, patch, changes)
            continue
        start, stop = patches.starts[patch], patches.starts[patch + 1]
        if_kept = _least_mean_cost(to_centers[patch], patches.radii[patch], patches.firsts, patch)
        shared += (stop - start) * (if_kept - patches.firsts[patch, MEAN])
        if patches.kinds[patch] == 1:  # in a mixed patch, losing a medoid is taken to cost nothing
            if_gone = _least_mean_cost(to_centers[patch], patches.radii[patch], patches.seconds, patch)
            changes[patches.clusters[patch, 0]] += (stop - start) * (if_gone - if_kept)
    return shared + _lowest(changes)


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


@inlined
def _fill_changes(
    patches: _Patches, place: Floats, to_centers: Floats, scratch: Floats, changes: Floats
) -> float:
    """Price a candidate at `place`: return the SHARED change in cost, and fill in each medoid's OWN."""
    space = Space(patches.columns, patches.p, patches.globe_radius)
    shared = 0.0
    changes[:] = 0.0
    for patch in range(len(to_centers)):
        if _is_far(patches, patch, to_centers):
            _add_losses(patches, patch, changes)
            continue
        start, size = patches.starts[patch], patches.starts[patch + 1] - patches.starts[patch]
        width = whole_turns(size)
        fill_distances_inline(space, place, start, scratch[OWN, :width])
        for i in range(width):
            distance, first, second = scratch[OWN, i], patches.first[patch, i], patches.second[patch, i]
            if_kept = min(distance, first)
            scratch[SHARED, i], scratch[OWN, i] = if_kept - first, min(distance, second) - if_kept
        shared += row_sum(scratch, SHARED, width)
        for slot in range(patches.kinds[patch]):
            cluster = patches.clusters[patch, slot]
            changes[cluster] += labelled_sum(scratch, OWN, patches.labels[patch], cluster, width)
    return shared


@inlined
def _count_below(values: Floats, limit: float) -> int:
    count = 0
    for i in range(len(values)):
        count += values[i] < limit
    return count


@inlined
def _lowest(values: Floats) -> float:
    lowest = np.inf
    for value in values:
        lowest = value if value < lowest else lowest
    return lowest
