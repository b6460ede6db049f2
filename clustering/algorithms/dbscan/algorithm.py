"""DBSCAN: clusters are dense regions, and what lies between them is noise."""

import reprlib
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.arrays import Integers, Mask
from clustering.compiled.jit import in_place_kernel, unsigned
from clustering.distances.kd_tree import Tree, build_tree, by_row
from clustering.distances.metric import Metric, as_space
from clustering.distances.neighbourhoods import count_neighbours
from clustering.distances.unclaimed import Unclaimed, all_unclaimed, claim, sort_by_row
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


class _Journal(NamedTuple):
    """What the compiled loop writes down. A point changes at most twice, so its size is linear."""

    rows: Integers  # by change
    labels: Integers  # by change
    states: Integers  # by change
    steps: Integers  # by step: changes so far, last row visited, visits, clusters, queue length
    visits_per_step: int
    final_labels: Integers  # by point: writing by row would miss the cache on every change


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
    as a border point if it is not core itself. The rest is noise. The loop itself is `_visit_all`, below.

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
    tree = build_tree(space.columns, space.p)
    count = len(tree.rows)
    eps = space.straight(checks.positive("eps", eps))
    del space  # the tree has its own copy of the points
    min_pts = min(checks.whole_number("min_pts", min_pts), count + 1)  # any more acts the same
    seed = checks.whole_number("seed", seed, least=0)
    journal = _empty_journal(count, checks.whole_number("max_steps", max_steps))
    folded = journal.visits_per_step > 1

    sizes = count_neighbours(tree, eps, enough=min_pts if folded else None)
    core = sizes >= min_pts
    core_rows = by_row(tree, core, np.bool_)
    starts = np.concatenate([tree.points[_first_rows(order, core_rows, seed)], tree.points])
    unvisited, queue = np.zeros(count, np.uint8), np.empty(count, np.uint32)
    _visit_all(tree, all_unclaimed(tree), eps, core, starts, unvisited, queue, journal)

    rows, labels, states, begin = journal.rows, journal.labels, journal.states, 0
    for end, row, visits, clusters, queued in map(np.ndarray.tolist, journal.steps):
        part = slice(begin, end)
        size = None if folded else sizes.item(tree.points.item(row))
        yield Visited(
            rows[part].copy(), labels[part].copy(), states[part].copy(), row, size, visits, clusters, queued
        )
        begin = end
    return DbscanResult(by_row(tree, journal.final_labels, np.intp), core_rows)  # step: done


@in_place_kernel
def _visit_all(
    tree: Tree,
    unclaimed: Unclaimed,
    eps: float,
    core: Mask,
    starts: Integers,
    states: Integers,
    queue: Integers,
    journal: _Journal,
) -> None:
    """The textbook's loops. They write a journal, as a compiled generator leaks when it is abandoned."""
    head = tail = clusters = changes = visits = steps = 0
    in_turn = journal.visits_per_step <= MOST_IN_TURN

    def mark(point: int, state: State, label: int) -> None:
        nonlocal changes
        row = tree.rows[point]
        states[point], journal.final_labels[point] = state, label
        entry = unsigned(changes)
        journal.rows[entry], journal.states[entry], journal.labels[entry] = row, state, label
        changes += 1

    def end_visit(point: int) -> None:
        nonlocal visits, steps
        visits += 1
        if visits == min((steps + 1) * journal.visits_per_step, len(core)):
            facts: tuple[Any, ...] = changes, np.int64(tree.rows[point]), visits, clusters, tail - head
            for field, fact in enumerate(facts):
                journal.steps[steps, field] = fact
            steps += 1

    for start in starts:  # step: visit_many
        if visits == len(core):
            break
        if states[start] != State.UNVISITED:
            continue
        if not core[start]:
            mark(start, State.NOISE, NO_CLUSTER)  # step: visit_noise
            end_visit(start)
            continue

        cluster = clusters
        clusters += 1  # step: visit_start
        queue[0], head, searched, tail = start, 0, 0, 1  # step: visit_start
        while head < tail:
            point = queue[unsigned(head)]
            if core[point]:
                mark(point, State.CORE, cluster)  # step: visit_start visit_core
            else:
                mark(point, State.BORDER, cluster)  # step: visit_border
            if head == searched:  # or else an earlier point of its generation has searched for it
                searched = head + 1 if in_turn else tail
                # Only core points search. Unlike the textbook's, they skip what is already in a cluster.
                # step: visit_start visit_core
                found = claim(tree, unclaimed, queue[head:searched], core, eps)
                neighbours = unclaimed.claimed[:found]
                if in_turn:
                    sort_by_row(tree, neighbours, unclaimed.counter)
                for neighbour in neighbours:
                    if states[neighbour] == State.UNVISITED:
                        mark(neighbour, State.QUEUED, cluster)
                        queue[unsigned(tail)] = neighbour
                        tail += 1
                    elif states[neighbour] == State.NOISE:
                        mark(neighbour, State.BORDER, cluster)  # step: rescues
            head += 1
            end_visit(point)


def _empty_journal(count: int, max_steps: int) -> _Journal:
    visits_per_step = (count - 1) // max_steps + 1
    return _Journal(
        rows=np.empty(2 * count, np.int32),
        labels=np.empty(2 * count, np.int32),
        states=np.empty(2 * count, np.uint8),
        steps=np.empty(((count - 1) // visits_per_step + 1, 5), np.int64),
        visits_per_step=visits_per_step,
        final_labels=np.empty(count, np.int32),
    )


def _first_rows(order: str | Sequence[int] | Integers, core: Mask, seed: int) -> Integers:
    """The rows that the outer loop tries before it goes through them all in row order."""
    if isinstance(order, str) and order == "rows":
        return np.empty(0, np.intp)
    if isinstance(order, str) and order == "random":
        return np.random.default_rng(seed).permutation(np.flatnonzero(core))
    if (rows := checks.listed_rows(order, len(core))) is not None:
        return rows
    raise InputError("dbscan_errors.order", last=len(core) - 1, value=reprlib.repr(order))
