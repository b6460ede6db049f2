"""What a problem asks, and its worked solution, which is read off the generator's own steps."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clustering.algorithms.dbscan.algorithm import State
from clustering.algorithms.kmeans.algorithm import Assigned
from clustering.algorithms.kmeans.algorithm import Moved
from clustering.algorithms.hierarchy.merges import HEIGHT
from clustering.teaching.exercises.problems import Problem
from clustering.timeline.wording import as_set
from clustering.timeline.wording import listed
from clustering.timeline.wording import place
from clustering.timeline.panels import Cell
from clustering.timeline.panels import Row
from clustering.timeline.panels import Sentence
from clustering.timeline.panels import Table
from clustering.timeline.panels import Words

Working = Iterator[Sentence | Table]


def task(problem: Problem) -> Sentence:
    values = dict(problem.settings)
    if "init" in values:
        values["init"] = listed(range(values["k"]))
    if "linkage" in values:
        values["linkage"] = (f"predict.{values['linkage']}", {})
    if "eps" in values:
        values["eps"] = f"{values['eps']:g}"
    return (f"exercises.task_{problem.algorithm}", values)


def points_table(problem: Problem) -> Table:
    rows = [Row([axis, *values]) for axis, values in zip("xy", problem.points.T, strict=True)]
    return Table(None, _point_header(problem), rows)


def worked_solution(problem: Problem) -> Working:
    yield from {"kmeans": _kmeans, "dbscan": _dbscan, "agnes": _agnes}[problem.algorithm](problem)
    labels = problem.result.labels
    clusters = ", ".join(as_set(labels == cluster) for cluster in range(labels.max() + 1))
    if problem.algorithm == "dbscan":
        values = {"clusters": clusters, "core": as_set(problem.result.core), "noise": as_set(labels < 0)}
        yield ("exercises.answer_with_noise", values)
    else:
        yield ("exercises.answer", {"clusters": clusters})


def _point_header(problem: Problem) -> list[Words]:
    return [("exercises.point", {}), *range(1, len(problem.points) + 1)]


def _kmeans(problem: Problem) -> Working:
    for step in problem.steps:
        if isinstance(step, Assigned):
            labels, rows = step.labels, []
            for center, squares in enumerate(cdist(step.centers, problem.points, "sqeuclidean")):
                name = ("exercises.center", {"center": center, "place": place(step.centers[center])})
                own = zip(squares, labels == center, strict=True)
                rows.append(Row([name, *(Cell(square, "lit") if lit else square for square, lit in own)]))
            yield Table(("exercises.round", {"round": step.round}), _point_header(problem), rows)
            if not step.changed:
                yield ("exercises.settled", {"sse": step.sse})
        elif isinstance(step, Moved):
            for center, mean in enumerate(step.centers):
                members = labels == center
                values = {"center": center, "members": as_set(members), "count": members.sum()}
                total = place(problem.points[members].sum(axis=0))
                yield ("exercises.moves", values | {"total": total, "mean": place(mean)})


def _dbscan(problem: Problem) -> Working:
    header: list[Words] = [
        (f"exercises.{name}", {}) for name in ("point", "neighbourhood", "count", "outcome")
    ]
    rows, clusters = [], 0
    for step in problem.steps:
        own = step.rows.tolist().index(step.point)
        state = State(step.states[own])
        outcome = "starts" if step.clusters > clusters else state.name.lower()
        says: Sentence = (f"exercises.visit_{outcome}", {"cluster": step.labels[own]})
        others = step.rows != step.point
        for change, key in ((State.QUEUED, "exercises.queues"), (State.BORDER, "exercises.rescues")):
            if len(changed := step.rows[others & (step.states == change)]):
                says = (key, {"before": says, "points": listed(changed)})
        count = Cell(step.neighbours, "lit") if state == State.CORE else step.neighbours
        rows.append(Row([step.point + 1, as_set(problem.neighbours[step.point]), count, says]))
        clusters = step.clusters
    yield Table(("exercises.visits", {"square": problem.settings["eps"] ** 2}), header, rows)


def _agnes(problem: Problem) -> Working:
    for number, step in enumerate(problem.steps[: len(problem.points) - problem.settings["k"]], start=1):
        groups, apart = problem.linkages_at(step.clusters + 1)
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
