"""DBSCAN: clusters are dense regions, and what lies between them is noise."""

import reprlib
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering.algorithms import checks
from clustering.errors import InputError
from clustering.geometry.compiled import Integers, Mask, kernel
from clustering.geometry.kd_tree import Tree, build_tree
from clustering.geometry.neighbourhoods import Unclaimed, claim, count_neighbours, unclaimed_points

NO_CLUSTER = -1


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
    """What the compiled loop writes down. A point changes at most twice, so it is linear in size."""

    rows: Integers
    labels: Integers
    states: Integers
    steps: Integers  # at the end of each: changes so far, point, visits, clusters, queue length


def dbscan(
    points: ArrayLike,
    eps: float,
    min_pts: int,
    *,
    order: str | Sequence[int] | Integers = "rows",
    seed: int = 0,
    max_steps: int = 1000,
) -> Generator[Visited, None, DbscanResult]:
    """Grow clusters outward from core points: those with at least `min_pts` points within `eps`."""
    columns = checks.as_columns(points)
    count = columns.shape[1]
    eps = checks.positive("eps", eps)
    min_pts = min(checks.whole_number("min_pts", min_pts), count + 1)
    seed = checks.whole_number("seed", seed, least=0)
    visits_per_step = -(-count // checks.whole_number("max_steps", max_steps))
    folded = visits_per_step > 1

    tree = build_tree(columns)
    sizes = count_neighbours(tree, eps, *((min_pts, min_pts) if folded else (0, count)))
    core = sizes >= min_pts
    point_of_row = np.empty_like(tree.rows)
    point_of_row[tree.rows] = np.arange(count, dtype=np.uint32)
    core_rows = core[point_of_row]
    starts = np.concatenate([point_of_row[_first_rows(order, core_rows, seed)], point_of_row])

    journal = _Journal(
        rows=np.empty(2 * count, np.int32),
        labels=np.empty(2 * count, np.int32),
        states=np.empty(2 * count, np.uint8),
        steps=np.empty((-(-count // visits_per_step), 5), np.int64),
    )
    labels = np.empty(count, np.int32)
    _visit_all(
        tree,
        unclaimed_points(tree),
        eps,
        core,
        starts,
        labels,
        np.zeros(count, np.uint8),
        np.empty(count, np.uint32),
        journal,
        visits_per_step,
    )

    begin = 0
    for end, point, visits, clusters, queued in journal.steps.tolist():
        yield Visited(
            journal.rows[begin:end].copy(),
            journal.labels[begin:end].copy(),
            journal.states[begin:end].copy(),
            int(tree.rows[point]),
            None if folded else int(sizes[point]),
            visits,
            clusters,
            queued,
        )
        begin = end
    return DbscanResult(labels[point_of_row], core_rows)


@kernel
def _visit_all(tree, unclaimed, eps, core, starts, labels, states, queue, journal, visits_per_step):
    changes = visits = clusters = head = tail = steps = 0

    def mark(point, state, label):
        nonlocal changes
        states[point], labels[point] = state, label
        journal.rows[changes], journal.states[changes], journal.labels[changes] = (
            tree.rows[point],
            state,
            label,
        )
        changes += 1

    def end_visit(point):
        nonlocal visits, steps
        visits += 1
        if visits == (steps + 1) * visits_per_step or visits == len(core):
            for field, value in enumerate((changes, np.int64(point), visits, clusters, tail - head)):
                journal.steps[steps, field] = value
            steps += 1

    for start in starts:
        if states[start] != State.UNVISITED:
            continue
        if not core[start]:
            mark(start, State.NOISE, NO_CLUSTER)
            end_visit(start)
            continue
        cluster = clusters
        clusters += 1
        queue[0], head, tail = start, 0, 1
        while head < tail:
            point = queue[head]
            head += 1
            if core[point]:
                mark(point, State.CORE, cluster)
                for index in range(claim(tree, unclaimed, point, eps)):
                    neighbour = np.uint32(unclaimed.found[index])
                    if states[neighbour] == State.UNVISITED:
                        mark(neighbour, State.QUEUED, cluster)
                        queue[tail] = neighbour
                        tail += 1
                    elif states[neighbour] == State.NOISE:
                        mark(neighbour, State.BORDER, cluster)
            else:
                mark(point, State.BORDER, cluster)
            end_visit(point)


def _first_rows(order: str | Sequence[int] | Integers, core: Mask, seed: int) -> Integers:
    """The rows that the outer loop tries before it goes through all of them in row order."""
    if isinstance(order, str) and order in ("rows", "random"):
        return (
            np.random.default_rng(seed).permutation(np.flatnonzero(core))
            if order == "random"
            else np.empty(0, int)
        )
    rows = np.asarray(order, dtype=object)
    if rows.ndim != 1 or not all(
        np.issubdtype(type(row), np.integer) and 0 <= row < len(core) for row in rows
    ):
        raise InputError("dbscan_errors.order", last=len(core) - 1, value=reprlib.repr(order))
    return rows.astype(int)
