"""DBSCAN on paper: ten points, with some of every kind."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clustering.algorithms.dbscan.algorithm import DbscanResult, State
from clustering.arrays import Floats, Integers, Mask
from clustering.declaration.exercise import Exercise, Problem, Working
from clustering.locales import Sentence, Words
from clustering.parameters import Values
from clustering.steps import NO_CLUSTER
from clustering.timeline.panels import Cell, Row, Table
from clustering.timeline.wording import as_set, listed


def _neighbours(problem: Problem[DbscanResult]) -> Mask:
    """Row i marks the points within eps of point i."""
    within: Mask = cdist(problem.points, problem.points) <= problem.settings["eps"]
    return within


def _settings(points: Floats, variant: int) -> Values:
    # A squared distance on the grid is whole and eps² is not, so no distance equals eps.
    return {"eps": 2.5, "min_pts": 3 + variant % 2}


def _is_fair(problem: Problem[DbscanResult]) -> bool:
    """Several clusters, some border and some noise, and no point that two clusters reach."""
    labels, core = problem.result.labels, problem.result.core
    has_everything = labels.max() > 0 and (labels < 0).any() and (~core & (labels >= 0)).any()
    return bool(has_everything) and all(len(set(labels[near & core])) <= 1 for near in _neighbours(problem))


def _working(problem: Problem[DbscanResult]) -> Working:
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
        rows.append(Row([step.point + 1, as_set(_neighbours(problem)[step.point]), count, says]))
        clusters = step.clusters
    yield Table(("exercises.visits", {"square": problem.settings["eps"] ** 2}), header, rows)


def _hints(problem: Problem[DbscanResult], labels: Integers, core: Mask) -> Iterator[Sentence]:
    near, is_core, right = _neighbours(problem), problem.result.core, problem.result.labels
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


EXERCISE = Exercise(
    10, _settings, _is_fair, lambda values: {"eps": f"{values['eps']:g}"}, _working, _hints, has_core=True
)
