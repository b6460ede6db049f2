"""The queue and the record of changes that DBSCAN's compiled loop uses. Both hold points of an index."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Integers
from clustering.compiled.jit import unsigned
from clustering.compiled.methods import inlined_methods
from clustering.distances.neighbours import Unclaimed

HEAD, TAIL, SEARCHED = range(3)
CHANGES, VISITS, STEP_END = range(3)

StepEnd = tuple[int, int, int, int, int]  # changes, the row visited last, visits, clusters, queued


@inlined_methods
class Queue(NamedTuple):
    """First in, first out. It never wraps round, as a point joins it at most once."""

    points: Integers
    ends: Integers  # HEAD, TAIL, and how far the points have SEARCHED
    by_generation: bool

    def length(self) -> int:
        return int(self.ends[TAIL] - self.ends[HEAD])

    def append(self, point: int) -> None:
        tail = self.ends[TAIL]
        self.points[unsigned(tail)], self.ends[TAIL] = point, tail + 1

    def popleft(self) -> int:
        head = self.ends[HEAD]
        self.ends[HEAD] = head + 1
        point: int = self.points[unsigned(head)]
        return point

    def search_from_popped(self, unclaimed: Unclaimed) -> int:
        """Claim the last point's neighbours. `by_generation`, the first of a generation claims for all."""
        first = self.ends[SEARCHED]
        if first >= self.ends[HEAD]:
            return 0
        self.ends[SEARCHED] = self.ends[TAIL if self.by_generation else HEAD]
        return unclaimed.claim(self.points[first : self.ends[SEARCHED]])


def empty_queue(count: int, by_generation: bool) -> Queue:
    return Queue(np.empty(count, np.uint32), np.zeros(3, np.int64), by_generation)


@inlined_methods
class Record(NamedTuple):
    """Each point's state and label, and the changes to them in the current step."""

    rows: Integers  # by point
    states: Integers  # by point
    labels: Integers  # by point
    changes: tuple[Integers, Integers, Integers]  # rows, labels and states
    counts: Integers  # CHANGES in this step, VISITS so far, and visits at the STEP_END
    visits_per_step: int

    def mark(self, point: int, state: int, label: int) -> None:
        (rows, labels, states), change = self.changes, unsigned(self.counts[CHANGES])
        self.counts[CHANGES] += 1
        rows[change], labels[change], states[change] = self.rows[point], label, state
        self.states[point], self.labels[point] = state, label

    def visit_ends_step(self) -> bool:
        """Count a visit, and say whether it is the last of those that are folded into this step."""
        self.counts[VISITS] += 1
        return bool(self.counts[VISITS] == self.counts[STEP_END])

    def end_step(self, point: int, clusters: int, queued: int) -> StepEnd:
        """The changes can be read until the loop resumes."""
        changes, visits = self.counts[CHANGES], self.counts[VISITS]
        self.counts[CHANGES], self.counts[STEP_END] = 0, min(visits + self.visits_per_step, len(self.rows))
        return int(changes), int(self.rows[point]), int(visits), clusters, queued


def empty_record(rows: Integers, visits_per_step: int) -> Record:
    count, most = len(rows), 2 * len(rows)  # a point changes at most twice
    changes = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.uint8)
    counts = np.array([0, 0, visits_per_step])
    return Record(
        rows, np.zeros(count, np.uint8), np.empty(count, np.int32), changes, counts, visits_per_step
    )
