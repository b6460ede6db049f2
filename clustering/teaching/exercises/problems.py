"""Small problems to work on paper. Points are drawn from a seed until they make a fair one."""

from functools import lru_cache
from typing import Any

import numpy as np

from clustering.catalog import ALGORITHMS
from clustering.declaration.exercise import GRID, Problem
from clustering.steps import run

EXERCISES = {name: each.exercise for name, each in ALGORITHMS.items() if each.exercise}


@lru_cache(maxsize=256)
def make_problem(algorithm: str, seed: int) -> Problem:
    exercise = EXERCISES[algorithm]
    rng = np.random.RandomState(seed)  # NumPy never changes this stream, so a printed seed stays good
    while True:
        cells = rng.choice((GRID + 1) ** 2, exercise.size, replace=False)
        points = np.column_stack(np.divmod(cells, GRID + 1)).astype(float)
        settings, steps = exercise.settings(points, seed), list[Any]()
        result = run(ALGORITHMS[algorithm].generator(points, **settings), steps.append)
        problem = Problem(algorithm, exercise, seed, points, settings, steps, result)
        if exercise.is_fair(problem):
            return problem
