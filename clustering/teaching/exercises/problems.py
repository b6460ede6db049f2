"""Small problems to work on paper. Points are drawn from a seed until they make a fair one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from clustering.algorithms.kmeans.algorithm import Assigned
from clustering.algorithms.kmeans.algorithm import Reseeded
from clustering.distances.metric import as_space
from clustering.steps import run
from clustering.catalog import ALGORITHMS
from clustering.arrays import Floats
from clustering.arrays import Integers
from clustering.arrays import Mask
from clustering.parameters import Values
from clustering.algorithms.agnes.measuring import groups_at
from clustering.algorithms.agnes.measuring import linkage_distances
from clustering.algorithms.hierarchy.branches import Branches

GRID = 9  # coordinates are whole numbers from 0 to this
# What decides a step differs by at least this much, so working to two decimals gives the same answer.
DISTANCE_MARGIN, SQUARED_MARGIN = 0.05, 0.5
LINKAGES = ("single", "complete", "average")


@dataclass(frozen=True, eq=False)
class Problem:
    algorithm: str
    seed: int
    points: Floats
    settings: Values  # for the generator

    @cached_property
    def _run(self) -> tuple[list[Any], Any]:
        steps: list[Any] = []
        return steps, run(ALGORITHMS[self.algorithm].generator(self.points, **self.settings), steps.append)

    @property
    def steps(self) -> list[Any]:
        return self._run[0]

    @property
    def result(self) -> Any:
        return self._run[1]

    @property
    def rounds(self) -> list[Assigned]:
        """Of k-means."""
        return [step for step in self.steps if isinstance(step, Assigned)]

    @property
    def neighbours(self) -> Mask:
        """Of DBSCAN: row i marks the points within eps of point i."""
        within: Mask = cdist(self.points, self.points) <= self.settings["eps"]
        return within

    def linkages_at(self, clusters: int) -> tuple[list[Integers], Floats]:
        """Of AGNES: the clusters when this many are left, and the distances between them."""
        groups = groups_at(Branches(self.result.merges), clusters)
        return groups, linkage_distances(as_space(self.points, "euclidean"), groups, self.settings["linkage"])


def _kmeans_settings(points: Floats, variant: int) -> Values:
    k = 2 + variant % 2
    return {"k": k, "init": tuple(map(tuple, points[:k].tolist()))}


def _kmeans_is_fair(problem: Problem) -> bool:
    """Three rounds: the first guess, a correction, and the round that finds no change."""
    if len(problem.rounds) != 3 or any(isinstance(step, Reseeded) for step in problem.steps):
        return False
    squares = np.sort([cdist(problem.points, step.centers, "sqeuclidean") for step in problem.rounds])
    is_clear = (squares[..., 1] - squares[..., 0]).min() >= SQUARED_MARGIN
    return bool(is_clear and np.bincount(problem.result.labels).min() > 1)


def _dbscan_settings(points: Floats, variant: int) -> Values:
    # A squared distance on the grid is whole and eps² is not, so no distance equals eps.
    return {"eps": 2.5, "min_pts": 3 + variant % 2}


def _dbscan_is_fair(problem: Problem) -> bool:
    """Several clusters, some border and some noise, and no point that two clusters reach."""
    labels, core = problem.result.labels, problem.result.core
    has_everything = labels.max() > 0 and (labels < 0).any() and (~core & (labels >= 0)).any()
    return bool(has_everything) and all(len(set(labels[near & core])) <= 1 for near in problem.neighbours)


def _agnes_settings(points: Floats, variant: int) -> Values:
    return {"k": 2 + variant % 2, "linkage": LINKAGES[variant % len(LINKAGES)]}


def _agnes_is_fair(problem: Problem) -> bool:
    """One pair is clearly the closest at every merge, and at most one point is left on its own."""
    for clusters in range(len(problem.points), 2, -1):
        least, _, next_least = np.sort(problem.linkages_at(clusters)[1], axis=None)[:3]  # each comes twice
        if next_least - least < DISTANCE_MARGIN:
            return False
    return bool(np.count_nonzero(np.bincount(problem.result.labels) == 1) <= 1)


@dataclass(frozen=True)
class Recipe:
    size: int
    settings: Callable[[Floats, int], Values]  # they take turns by the seed, so that a sheet has variety
    is_fair: Callable[[Problem], bool]


RECIPES = {
    "kmeans": Recipe(7, _kmeans_settings, _kmeans_is_fair),
    "dbscan": Recipe(10, _dbscan_settings, _dbscan_is_fair),
    "agnes": Recipe(6, _agnes_settings, _agnes_is_fair),
}


@lru_cache(maxsize=256)
def make_problem(algorithm: str, seed: int) -> Problem:
    recipe = RECIPES[algorithm]
    rng = np.random.RandomState(seed)  # NumPy never changes this stream, so a printed seed stays good
    while True:
        cells = rng.choice((GRID + 1) ** 2, recipe.size, replace=False)
        points = np.column_stack(np.divmod(cells, GRID + 1)).astype(float)
        problem = Problem(algorithm, seed, points, recipe.settings(points, seed))
        if recipe.is_fair(problem):
            return problem
