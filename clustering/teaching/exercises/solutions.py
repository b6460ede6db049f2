"""What a problem asks, and its worked solution, which is read off the generator's own steps."""

from clustering.declaration.exercise import Problem, Working, point_header
from clustering.locales import Sentence
from clustering.timeline.panels import Row, Table
from clustering.timeline.wording import as_set


def task(problem: Problem) -> Sentence:
    values = {**problem.settings, **problem.exercise.wording(problem.settings)}
    return (f"exercises.task_{problem.algorithm}", values)


def points_table(problem: Problem) -> Table:
    rows = [Row([axis, *values]) for axis, values in zip("xy", problem.points.T, strict=True)]
    return Table(None, point_header(problem), rows)


def worked_solution(problem: Problem) -> Working:
    yield from problem.exercise.working(problem)
    labels = problem.result.labels
    clusters = ", ".join(as_set(labels == cluster) for cluster in range(labels.max() + 1))
    if problem.exercise.has_core:
        values = {"clusters": clusters, "core": as_set(problem.result.core), "noise": as_set(labels < 0)}
        yield ("exercises.answer_with_noise", values)
    else:
        yield ("exercises.answer", {"clusters": clusters})
