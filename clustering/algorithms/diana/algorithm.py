"""DIANA: all the points start as one cluster, and the widest cluster splits until each point is alone."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.diana.kernels import Clusters, members_of, one_cluster
from clustering.algorithms.hierarchy.merges import HEIGHT, NONE, Hierarchy, cut
from clustering.arrays import Integers
from clustering.compiled.jit import generator_kernel
from clustering.distances.centers import check_k

CHOSEN, FOUNDED, MOVED, SETTLED, SPLIT = range(5)  # what the loop has just done
DETAILED_SHARE = 0.75  # of the steps, for splits that show their moves


@dataclass(frozen=True, slots=True)
class Chosen:
    """The cluster with the largest diameter, which is the distance between the two points of `link`."""

    rows: Integers
    link: tuple[int, int]
    diameter: float


@dataclass(frozen=True, slots=True)
class Splintered:
    """A point joined the splinter group, or several did in turn. The mean distances are the last one's."""

    rows: Integers
    to_rest: float
    to_splinter: float | None  # None for the point that starts the group


@dataclass(frozen=True, slots=True)
class Split:
    """One split, or several folded together. The arrays list the changes in order, so a row can recur."""

    rows: Integers
    labels: Integers  # the splinter group of the i-th split is cluster i
    diameter: float  # of the cluster split last
    clusters: int  # so far


DianaStep = Chosen | Splintered | Split


@generator_kernel
def split_widest(clusters: Clusters) -> Iterator[tuple[int, int]]:
    """The book's loop. It is compiled, and yields each thing that it does, with the cluster or the point."""
    while clusters.can_split():  # step: split_many
        cluster = clusters.widest()  # step: chosen
        yield CHOSEN, cluster
        point = clusters.remotest(cluster)  # step: founded
        clusters.move_to_group(cluster, point)  # step: founded
        yield FOUNDED, point
        while True:
            point = clusters.nearer_to_group(cluster)  # step: moved*
            if point == NONE:
                break
            clusters.move_to_group(cluster, point)  # step: moved*
            yield MOVED, point
        yield SETTLED, cluster
        group = clusters.split_off_group(cluster)  # step: split split_one_left
        yield SPLIT, group


def diana(points: ArrayLike, k: int, *, max_steps: int = 400) -> Generator[DianaStep, None, Hierarchy]:
    """Split the cluster with the largest diameter until every point is alone, then cut the tree at `k`.

    The point farthest on average from the others starts a splinter group. Then, one at a time, the point
    that is most clearly nearer on average to the group than to the rest joins it, until none is nearer.
    A node's height is its diameter. Past `max_steps`, moves fold together, and so do the late splits.

    Reference: Macnaughton-Smith and others (1964); Kaufman and Rousseeuw (1990), chapter 6.
    Cost: O(m²) time to split m points, so O(n²) in all when splits are even; O(n) memory.
    Ties: the cluster with the lowest first row, and the lowest row. A point as near to both sides stays.
    """
    columns = checks.as_columns(points)
    k, max_steps = check_k(columns, k), checks.whole_number("max_steps", max_steps)
    clusters = one_cluster(columns)  # step: ready
    yield from _steps(clusters, max_steps)
    clusters.merges[:, :2].sort(axis=1)
    return cut(clusters.merges, k)  # step: hierarchy.cut*


def _steps(clusters: Clusters, max_steps: int) -> Generator[DianaStep]:
    """Run the loop in at most `max_steps`: early splits show their moves, and the rest share what is left."""
    count = len(clusters.rows)
    most_moves = -(-4 * count // max_steps)  # in one step
    detailed, steps, made = True, 0, 1
    moved: list[int] = []  # since the last step
    groups: list[Integers] = []  # likewise
    for event, subject in split_widest(clusters):
        step: DianaStep | None = None
        if event == SPLIT:
            groups.append(members_of(clusters, subject))
            made += 1
            if detailed or count - made <= (max_steps - steps - 1) * len(groups):
                labels = np.arange(made - len(groups), made).repeat(list(map(len, groups)))
                step = Split(np.concatenate(groups), labels, clusters.merges.item(count - made, HEIGHT), made)
                groups = []
        elif detailed and event == CHOSEN:
            rows = members_of(clusters, subject)
            if detailed := steps + 4 + len(rows) // most_moves <= DETAILED_SHARE * max_steps:
                step = Chosen(rows, tuple(clusters.link[subject].tolist()), clusters.diameter.item(subject))
        elif detailed:
            if event != SETTLED:
                moved.append(subject)
            if moved and (event != MOVED or len(moved) == most_moves):
                to_rest, to_splinter = clusters.last_means.tolist()
                step = Splintered(clusters.rows[moved], to_rest, None if event == FOUNDED else to_splinter)
                moved = []
        if step:
            steps += 1
            yield step
