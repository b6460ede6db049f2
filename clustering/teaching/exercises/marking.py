"""Checks an answer, whatever numbers it gives the clusters, and says where to look again."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from clustering.algorithms.agnes.algorithm import agnes
from clustering.algorithms.hierarchy.merges import HEIGHT
from clustering.steps import NO_CLUSTER
from clustering.steps import run
from clustering.arrays import Integers
from clustering.arrays import Mask
from clustering.teaching.exercises.problems import LINKAGES
from clustering.teaching.exercises.problems import Problem
from clustering.timeline.wording import as_set
from clustering.timeline.wording import listed
from clustering.timeline.wording import place
from clustering.algorithms.hierarchy.branches import Branches
from clustering.timeline.panels import Sentence


def find_mistakes(problem: Problem, clusters: Sequence[int | None], core: Sequence[bool]) -> list[Sentence]:
    """An empty list if the answer is right. `clusters` has None for a point that is unanswered."""
    if blank := [point for point, cluster in enumerate(clusters) if cluster is None]:
        return [("exercises.unanswered", {"points": listed(blank)})]
    labels, mistakes = np.array(clusters), list[Sentence]()
    if (wrong := _misplaced(labels, problem.result.labels)).any():
        mistakes.append(("exercises.misplaced", {"right": np.count_nonzero(~wrong), "total": len(labels)}))
    if problem.algorithm == "dbscan":
        hints = _dbscan_hints(problem, labels, np.array(core))
    elif not mistakes:
        return []
    elif (count := len(set(clusters))) != problem.settings["k"]:
        hints = iter([("exercises.wrong_count", {"count": count, "k": problem.settings["k"]})])
    else:
        hints = (_kmeans_hints if problem.algorithm == "kmeans" else _agnes_hints)(problem, labels)
    # One hint at a time leaves the student something to do.
    return [*mistakes, *filter(None, [next(hints, None)])]


def _misplaced(labels: Integers, right: Integers) -> Mask:
    """The points that differ when the clusters are paired off as well as can be. Noise is only noise."""
    size = max(labels.max(), right.max()) + 1
    both = (labels != NO_CLUSTER) & (right != NO_CLUSTER)
    overlap = np.zeros((size, size))
    np.add.at(overlap, (labels[both], right[both]), 1)
    renamed = np.append(linear_sum_assignment(overlap, maximize=True)[1], NO_CLUSTER)
    differs: Mask = renamed[labels] != right
    return differs


def _kmeans_hints(problem: Problem, labels: Integers) -> Iterator[Sentence]:
    if not _misplaced(labels, problem.rounds[0].labels.astype(int)).any():
        yield ("exercises.stopped_early", {})
    names, own = np.unique(labels, return_inverse=True)
    means = np.array([problem.points[labels == name].mean(axis=0) for name in names])
    for point, squares in enumerate(cdist(problem.points, means, "sqeuclidean")):
        mine, nearest = own[point], squares.argmin()
        if not np.isclose(squares[nearest], squares[mine]):
            values = {"point": point + 1, "own": place(means[mine]), "other": place(means[nearest])}
            yield ("exercises.nearer_mean", values | {"far": squares[mine], "near": squares[nearest]})
    yield ("exercises.other_start", {})


def _dbscan_hints(problem: Problem, labels: Integers, core: Mask) -> Iterator[Sentence]:
    near, is_core, right = problem.neighbours, problem.result.core, problem.result.labels
    for point in np.flatnonzero(core != is_core):
        key = "exercises.is_core" if is_core[point] else "exercises.is_not_core"
        values = {"point": point + 1, "neighbours": as_set(near[point]), "count": near[point].sum()}
        yield (key, values | {"min_pts": problem.settings["min_pts"]})
    for point in np.flatnonzero((labels == NO_CLUSTER) & is_core):
        yield ("exercises.core_as_noise", {"point": point + 1})
    for point, other in np.argwhere(near & is_core & (labels[:, None] != labels)):
        yield ("exercises.reached", {"point": point + 1, "core": other + 1})
    for point in np.flatnonzero((labels != NO_CLUSTER) & (right == NO_CLUSTER)):
        yield ("exercises.unreached", {"point": point + 1})
    for point, other in np.argwhere((labels[:, None] == labels) & (right[:, None] != right)):
        yield ("exercises.unconnected", {"first": point + 1, "second": other + 1})


def _agnes_hints(problem: Problem, labels: Integers) -> Iterator[Sentence]:
    k, asked = problem.settings["k"], problem.settings["linkage"]
    for linkage in LINKAGES:
        if not _misplaced(labels, run(agnes(problem.points, k, linkage=linkage)).labels).any():
            names: dict[str, Sentence] = {
                "used": (f"predict.{linkage}", {}),
                "asked": (f"predict.{asked}", {}),
            }
            yield ("exercises.other_linkage", names)
    branches = Branches(problem.result.merges)
    for number, (left, right) in enumerate(branches.children, start=1):
        first, second = (np.sort(branches.members(node)) for node in (left, right))
        if labels[first[0]] != labels[second[0]]:
            values = {"number": number, "distance": problem.result.merges[number - 1, HEIGHT]}
            yield ("exercises.parted", values | {"first": listed(first), "second": listed(second)})
