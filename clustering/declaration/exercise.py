"""What an algorithm says about its problems to work on paper."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from clustering.arrays import Floats, Integers, Mask
from clustering.locales import Sentence, Words
from clustering.parameters import Values
from clustering.steps import NO_CLUSTER
from clustering.timeline.panels import Table

GRID = 9  # coordinates are whole numbers from 0 to this

type Working = Iterator[Sentence | Table]


@dataclass(frozen=True)
class Exercise[Result = Any]:
    size: int  # points
    settings: Callable[[Floats, int], Values]  # they take turns by the seed, so that a sheet has variety
    is_fair: Callable[[Problem[Result]], bool]  # worth doing, and working to two decimals gets it right
    wording: Callable[[Values], Values]  # settings as the text `exercises.task_NAME` gives them
    working: Callable[[Problem[Result]], Working]
    hints: Callable[
        [Problem[Result], Integers, Mask], Iterator[Sentence]
    ]  # from an answer's labels and cores
    has_core: bool = False  # the answer has noise and core points, and no given number of clusters


@dataclass(frozen=True, eq=False)
class Problem[Result = Any]:
    algorithm: str
    exercise: Exercise[Result]
    seed: int
    points: Floats
    settings: Values  # for the generator
    steps: list[Any]
    result: Result


def point_header(problem: Problem) -> list[Words]:
    return [("exercises.point", {}), *range(1, len(problem.points) + 1)]


def misplaced(labels: Integers, right: Integers) -> Mask:
    """The points that differ when the clusters are paired off as well as can be. Noise is only noise."""
    size = max(labels.max(), right.max()) + 1
    both = (labels != NO_CLUSTER) & (right != NO_CLUSTER)
    overlap = np.zeros((size, size))
    np.add.at(overlap, (labels[both], right[both]), 1)
    renamed = np.append(linear_sum_assignment(overlap, maximize=True)[1], NO_CLUSTER)
    differs: Mask = renamed[labels] != right
    return differs
