"""Which centre each point belongs to, and each cluster's mean, kept up to date as the centres move.

After the first rounds of k-means, the centres move little and few points change cluster. A point is looked
at again only when the centres have moved far enough to use up its margin (Hamerly, 2010), and only the
points that change cluster are added to or taken from the totals. The labels are those of `nearest_center`.
"""

import math

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel, signed, unsigned
from clustering.compiled.parallel import in_parallel, spans
from clustering.distances.centers import BLOCK, label_span
from clustering.distances.means import OFFSETS, SIZE, SQUARES, Clusters, means_from, squared_gap, tally

BATCH = 4096  # rows whose doubtful points are copied side by side, to be labelled together
BATCH_CELLS = 2**16  # wide data has shorter batches, so that the copy stays in the cache
MOST_CANCELLATION = 100  # an SSE this many times smaller than the sums behind it has lost two digits
JOINED, LEFT = range(2)  # a tally of each is kept


class Membership:
    clusters: Clusters  # from the first `assign` on

    def __init__(self, columns: Floats, k: int) -> None:
        self.columns, self._k = columns, k
        self.labels: Integers = np.empty(columns.shape[1], np.min_scalar_type(k - 1))
        self._margins = np.empty(len(self.labels))
        self._spans = spans(len(self.labels))
        self._centers: Floats | None = None  # those that the margins were measured to

    @property
    def has_empty_cluster(self) -> bool:
        return int(np.count_nonzero(self.clusters.sizes)) < self._k

    def assign(self, centers: Floats) -> int:
        """Give each point to its nearest centre. Returns how many changed: the first time, all of them."""
        before, self._centers = self._centers, centers
        points = (self.columns, centers, self.labels, self._margins)
        if before is None:
            in_parallel(lambda span: label_span(*points, *span), self._spans)
            self.recount()
            return len(self.labels)

        moves = in_parallel(lambda span: _reassign_span(*points, before, self._anchors, *span), self._spans)
        for _, totals in moves:
            self._totals += totals
        self.clusters = Clusters(*means_from(self._anchors, self._totals[JOINED] - self._totals[LEFT]))
        if _has_lost_digits(self._totals, self.clusters.sses):
            self.recount()
        return sum([changed for changed, _ in moves])

    def put(self, row: int, cluster: int) -> None:
        """Move a point by hand. `clusters` is out of date until `recount`."""
        self.labels[row], self._margins[row] = cluster, 0

    def recount(self) -> None:
        self._anchors, totals = tally(self.columns, self.labels, self._k)
        self._totals = np.zeros((2, *totals.shape))
        self._totals[JOINED] = totals
        self.clusters = Clusters(*means_from(self._anchors, totals))


@kernel
def _reassign_span(
    columns: Floats,
    centers: Floats,
    labels: Integers,
    margins: Floats,
    before: Floats,
    anchors: Floats,
    start: int,
    stop: int,
) -> tuple[int, Floats]:
    """Returns how many points changed cluster, and the totals of those that joined and that left each."""
    k, d = centers.shape
    losses = _margin_losses(before, centers)
    size = min(BATCH, max(BATCH_CELLS // d // BLOCK, 1) * BLOCK, stop - start)
    rows, doubtful = np.empty(size, np.uint64), np.empty((d, size))
    new_labels, new_margins = np.empty(size, labels.dtype), np.empty(size)
    changed, totals = 0, np.zeros((2, k, OFFSETS + d))
    for first in range(start, stop, size):
        old_labels, old_margins = labels[first:stop], margins[first:stop]
        count = signed(0)
        for row in range(min(size, stop - first)):
            margin = old_margins[row] = old_margins[row] - losses[old_labels[row]]
            rows[unsigned(count)] = row  # kept only if it is in doubt: a branch here would be mispredicted
            count += not margin > 0
        for axis in range(d):
            values = columns[axis, first:]
            for i in range(count):
                doubtful[axis, i] = values[rows[i]]

        label_span(doubtful, centers, new_labels, new_margins, signed(0), count)
        for i in range(count):
            old, new = old_labels[rows[i]], new_labels[i]
            old_labels[rows[i]], old_margins[rows[i]] = new, new_margins[i]
            if new != old:
                changed += 1
                for way, cluster in ((LEFT, old), (JOINED, new)):
                    totals[way, cluster, SIZE] += 1
                    for axis in range(d):
                        offset = doubtful[axis, i] - anchors[cluster, axis]
                        totals[way, cluster, SQUARES] += offset * offset
                        totals[way, cluster, OFFSETS + axis] += offset
    return changed, totals


@kernel
def _margin_losses(before: Floats, after: Floats) -> Floats:
    """Each cluster's worst case: its centre moved straight away from a point, and another came closer."""
    shifts = np.empty(len(after))
    largest = second = 0.0
    for center in range(len(after)):
        shifts[center] = math.sqrt(squared_gap(before, after, center)) * (1 + 1e-9)
        largest, second = max(largest, shifts[center]), max(second, min(largest, shifts[center]))
    for center in range(len(after)):
        shifts[center] += second if shifts[center] == largest else largest
    return shifts


@kernel
def _has_lost_digits(totals: Floats, sses: Floats) -> bool:
    """As when a far outlier leaves a cluster, or all but copies of one point do."""
    for cluster in range(len(sses)):
        if totals[JOINED, cluster, SQUARES] > MOST_CANCELLATION * sses[cluster]:
            return True
    return False
