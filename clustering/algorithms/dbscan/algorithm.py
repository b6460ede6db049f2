"""DBSCAN: clusters are dense regions, and what lies between them is noise."""

import reprlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.dbscan.kernels import Queue, Record, StepEnd, empty_queue, empty_record
from clustering.arrays import Integers, Mask
from clustering.compiled.jit import generator_kernel
from clustering.distances.metric import Metric, as_space
from clustering.distances.neighbours import Unclaimed, build_index, by_row
from clustering.errors import InputError
from clustering.steps import NO_CLUSTER

MOST_IN_TURN = 10  # visits in a step. With more, nobody could follow whose search found which point


class State(IntEnum):
    UNVISITED = 0
    NOISE = 1  # so far: a core point may still reach it
    QUEUED = 2
    CORE = 3
    BORDER = 4


@dataclass(frozen=True, slots=True)
class Visited:
    """One visit, or several folded together. The arrays list the changes in order, so a row can recur."""

    rows: Integers
    labels: Integers
    states: Integers
    point: int  # the row visited last
    neighbours: int | None  # the size of its neighbourhood, itself included; None when visits are folded
    visits: int  # so far
    clusters: int  # started so far
    queued: int  # points still waiting


@dataclass(frozen=True, slots=True)
class DbscanResult:
    labels: Integers
    core: Mask


@generator_kernel
def grow_clusters(
    starts: Integers, core: Mask, unclaimed: Unclaimed, queue: Queue, record: Record
) -> Iterator[StepEnd]:
    """Visit each point once. Unlike the book's, a search skips the points that a cluster already has."""
    states, clusters = record.states, 0
    for start in starts:  # step: visit_many
        if states[start] != State.UNVISITED:
            continue
        if not core[start]:
            record.mark(start, State.NOISE, NO_CLUSTER)  # step: visit_noise
            if record.visit_ends_step():
                yield record.end_step(start, clusters, 0)
            continue

        cluster = clusters
        clusters += 1  # step: visit_start
        queue.append(start)  # step: visit_start
        while queue.length():
            point = queue.popleft()
            if core[point]:
                record.mark(point, State.CORE, cluster)  # step: visit_start visit_core
            else:
                record.mark(point, State.BORDER, cluster)  # step: visit_border
            # step: visit_start visit_core
            found = queue.search_from_popped(unclaimed)  # only a core point finds any
            for neighbour in unclaimed.claimed[:found]:
                if states[neighbour] == State.UNVISITED:
                    record.mark(neighbour, State.QUEUED, cluster)
                    queue.append(neighbour)
                elif states[neighbour] == State.NOISE:
                    record.mark(neighbour, State.BORDER, cluster)  # step: rescues
            if record.visit_ends_step():
                yield record.end_step(point, clusters, queue.length())


def dbscan(
    points: ArrayLike,
    eps: float,
    min_pts: int,
    *,
    order: str | Sequence[int] | Integers = "rows",
    metric: Metric = "euclidean",
    seed: int = 0,
    max_steps: int = 1000,
) -> Generator[Visited, None, DbscanResult]:
    """Grow clusters outward from core points: those with at least `min_pts` points within `eps`.

    A neighbourhood includes its own point and its rim. A point that a core point reaches joins its cluster,
    as a border point if it is not core itself. The rest is noise. The loop itself is `grow_clusters`.

    `metric` is a name in `METRICS`, a `Minkowski` with any p and weights, or a `GreatCircle` (eps in km).
    `order` says where clusters start: "rows", "random" (core points first, as Zhou does), or a list of rows
    to try before the rest. Each visit is a step, unless that would make more than `max_steps` steps.
    With over `MOST_IN_TURN` visits in a step, the points in the queue search all together, and the next
    breadth-first generation joins it at once, sorted by place. No point's generation or label changes.

    Reference: Ester, Kriegel, Sander and Xu (1996); Zhou, *Machine Learning*, section 9.5.
    Cost: O(n) memory whatever eps. Time is about O(n · (log n + √min_pts)) in a plane, and nears O(n²) with
    many columns.
    Ties: neighbours join the queue in row order, and a border point stays with the first cluster to reach it.
    """
    space = as_space(points, metric)
    index = build_index(space)
    count = len(index.rows)
    eps = space.straight(checks.positive("eps", eps))
    del space  # the index has its own copy of the points
    min_pts = min(checks.whole_number("min_pts", min_pts), count + 1)  # any more acts the same
    seed = checks.whole_number("seed", seed, least=0)
    visits_per_step = (count - 1) // checks.whole_number("max_steps", max_steps) + 1
    folded, in_turn = visits_per_step > 1, visits_per_step <= MOST_IN_TURN

    sizes = index.counts(eps, enough=min_pts if folded else None)
    core = sizes >= min_pts
    core_rows = by_row(index, core, np.bool_)
    starts = np.concatenate([index.points[_first_rows(order, core_rows, seed)], index.points])
    # The compiled loop holds no references, so its arguments must stay in variables here until it ends.
    unclaimed = index.unclaimed(eps, core, in_row_order=in_turn)
    queue, record = empty_queue(count, by_generation=not in_turn), empty_record(index.rows, visits_per_step)

    rows, labels, states = record.changes
    for end, row, visits, clusters, queued in grow_clusters(starts, core, unclaimed, queue, record):
        part, size = slice(end), None if folded else sizes.item(index.points.item(row))
        yield Visited(
            rows[part].copy(), labels[part].copy(), states[part].copy(), row, size, visits, clusters, queued
        )
        if visits == count:  # no need to go through the rest of `starts`
            break
    return DbscanResult(by_row(index, record.labels, np.intp), core_rows)  # step: done


def _first_rows(order: str | Sequence[int] | Integers, core: Mask, seed: int) -> Integers:
    """The rows that the outer loop tries before it goes through them all in row order."""
    if isinstance(order, str) and order == "rows":
        return np.empty(0, np.intp)
    if isinstance(order, str) and order == "random":
        return np.random.default_rng(seed).permutation(np.flatnonzero(core))
    if (rows := checks.listed_rows(order, len(core))) is not None:
        return rows
    raise InputError("dbscan_errors.order", last=len(core) - 1, value=reprlib.repr(order))
