"""k-means on paper: seven points, from the first k."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clustering.algorithms.kmeans.algorithm import Assigned, KMeansResult, Moved, Reseeded
from clustering.arrays import Floats, Integers, Mask
from clustering.declaration.exercise import Exercise, Problem, Working, misplaced, point_header
from clustering.locales import Sentence
from clustering.parameters import Values
from clustering.timeline.panels import Cell, Row, Table
from clustering.timeline.wording import as_set, listed, place

SQUARED_MARGIN = 0.5  # between a point's two least squared distances


def _rounds(problem: Problem[KMeansResult]) -> list[Assigned]:
    return [step for step in problem.steps if isinstance(step, Assigned)]


def _settings(points: Floats, variant: int) -> Values:
    k = 2 + variant % 2
    return {"k": k, "init": tuple(map(tuple, points[:k].tolist()))}


def _is_fair(problem: Problem[KMeansResult]) -> bool:
    """Three rounds: the first guess, a correction, and the round that finds no change."""
    if len(_rounds(problem)) != 3 or any(isinstance(step, Reseeded) for step in problem.steps):
        return False
    squares = np.sort([cdist(problem.points, step.centers, "sqeuclidean") for step in _rounds(problem)])
    is_clear = (squares[..., 1] - squares[..., 0]).min() >= SQUARED_MARGIN
    return bool(is_clear and np.bincount(problem.result.labels).min() > 1)


def _working(problem: Problem[KMeansResult]) -> Working:
    for step in problem.steps:
        if isinstance(step, Assigned):
            labels, rows = step.labels, []
            for center, squares in enumerate(cdist(step.centers, problem.points, "sqeuclidean")):
                name = ("exercises.center", {"center": center, "place": place(step.centers[center])})
                own = zip(squares, labels == center, strict=True)
                rows.append(Row([name, *(Cell(square, "lit") if lit else square for square, lit in own)]))
            yield Table(("exercises.round", {"round": step.round}), point_header(problem), rows)
            if not step.changed:
                yield ("exercises.settled", {"sse": step.sse})
        elif isinstance(step, Moved):
            for center, mean in enumerate(step.centers):
                members = labels == center
                values = {"center": center, "members": as_set(members), "count": members.sum()}
                total = place(problem.points[members].sum(axis=0))
                yield ("exercises.moves", values | {"total": total, "mean": place(mean)})


def _hints(problem: Problem[KMeansResult], labels: Integers, core: Mask) -> Iterator[Sentence]:
    if not misplaced(labels, _rounds(problem)[0].labels.astype(int)).any():
        yield ("exercises.stopped_early", {})
    names, own = np.unique(labels, return_inverse=True)
    means = np.array([problem.points[labels == name].mean(axis=0) for name in names])
    for point, squares in enumerate(cdist(problem.points, means, "sqeuclidean")):
        mine, nearest = own[point], squares.argmin()
        if not np.isclose(squares[nearest], squares[mine]):
            values = {"point": point + 1, "own": place(means[mine]), "other": place(means[nearest])}
            yield ("exercises.nearer_mean", values | {"far": squares[mine], "near": squares[nearest]})
    yield ("exercises.other_start", {})


EXERCISE = Exercise(
    7, _settings, _is_fair, lambda values: {"init": listed(range(values["k"]))}, _working, _hints
)
