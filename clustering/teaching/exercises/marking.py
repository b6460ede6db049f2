"""Checks an answer, whatever numbers it gives the clusters, and says where to look again."""

from collections.abc import Sequence

import numpy as np

from clustering.declaration.exercise import Problem, misplaced
from clustering.locales import Sentence
from clustering.timeline.wording import listed


def find_mistakes(problem: Problem, clusters: Sequence[int | None], core: Sequence[bool]) -> list[Sentence]:
    """An empty list if the answer is right. `clusters` has None for a point that is unanswered."""
    if blank := [point for point, cluster in enumerate(clusters) if cluster is None]:
        return [("exercises.unanswered", {"points": listed(blank)})]
    labels, mistakes = np.array(clusters), list[Sentence]()
    if (wrong := misplaced(labels, problem.result.labels)).any():
        mistakes.append(("exercises.misplaced", {"right": np.count_nonzero(~wrong), "total": len(labels)}))
    hints = problem.exercise.hints(problem, labels, np.array(core))
    if not problem.exercise.has_core:
        if not mistakes:
            return []
        if (count := len(set(clusters))) != problem.settings["k"]:
            hints = iter([("exercises.wrong_count", {"count": count, "k": problem.settings["k"]})])
    # One hint at a time leaves the student something to do.
    return [*mistakes, *filter(None, [next(hints, None)])]
