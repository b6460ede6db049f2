"""AGNES on paper: six points, and a matrix that shrinks."""

from collections.abc import Iterator

import numpy as np

from clustering.algorithms.agnes.algorithm import agnes
from clustering.algorithms.agnes.measuring import groups_at, linkage_distances
from clustering.algorithms.hierarchy.branches import Branches
from clustering.algorithms.hierarchy.merges import HEIGHT, Hierarchy
from clustering.arrays import Floats, Integers, Mask
from clustering.declaration.exercise import Exercise, Problem, Working, misplaced
from clustering.distances.metric import as_space
from clustering.locales import Sentence
from clustering.parameters import Values
from clustering.steps import run
from clustering.timeline.panels import Cell, Row, Table
from clustering.timeline.wording import listed

LINKAGES = ("single", "complete", "average")
MARGIN = 0.05  # between the two least distances


def _linkages_at(problem: Problem[Hierarchy], clusters: int) -> tuple[list[Integers], Floats]:
    """The clusters when this many are left, and the distances between them."""
    groups = groups_at(Branches(problem.result.merges), clusters)
    space = as_space(problem.points, "euclidean")
    return groups, linkage_distances(space, groups, problem.settings["linkage"])


def _settings(points: Floats, variant: int) -> Values:
    return {"k": 2 + variant % 2, "linkage": LINKAGES[variant % len(LINKAGES)]}


def _is_fair(problem: Problem[Hierarchy]) -> bool:
    """One pair is clearly the closest at every merge, and at most one point is left on its own."""
    for clusters in range(len(problem.points), 2, -1):
        least, _, next_least = np.sort(_linkages_at(problem, clusters)[1], axis=None)[:3]  # each comes twice
        if next_least - least < MARGIN:
            return False
    return bool(np.count_nonzero(np.bincount(problem.result.labels) == 1) <= 1)


def _working(problem: Problem[Hierarchy]) -> Working:
    for number, step in enumerate(problem.steps[: len(problem.points) - problem.settings["k"]], start=1):
        groups, apart = _linkages_at(problem, step.clusters + 1)
        names = ["{" + listed(group) + "}" for group in groups]
        height = step.merges[-1, HEIGHT]
        merging = np.isclose(apart, height)
        rows = []
        for row in range(1, len(groups)):
            cells = [Cell(height, "lit") if merging[row, at] else apart[row, at] for at in range(row)]
            rows.append(Row([names[row], *cells, *[""] * (len(groups) - 1 - row)]))
        first, second = np.argwhere(merging)[0]
        values = {"number": number, "first": names[first], "second": names[second], "distance": height}
        yield Table(("exercises.merge", values), ["", *names[:-1]], rows)


def _hints(problem: Problem[Hierarchy], labels: Integers, core: Mask) -> Iterator[Sentence]:
    k, asked = problem.settings["k"], problem.settings["linkage"]
    for linkage in LINKAGES:
        if not misplaced(labels, run(agnes(problem.points, k, linkage=linkage)).labels).any():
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


def _wording(values: Values) -> Values:
    return {"linkage": (f"predict.{values['linkage']}", {})}


EXERCISE = Exercise(6, _settings, _is_fair, _wording, _working, _hints)
