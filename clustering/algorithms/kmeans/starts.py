"""Ways to choose k starting centres."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.kmeans.merged_start import MergedStep, merged_start
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.centers import (
    BLOCK,
    Cost,
    cost_of,
    distinct_rows,
    farthest_row,
    nearest_center,
    own_distances,
)
from clustering.errors import InputError
from clustering.steps import run

STARTS = ("merged", "k-means++", "random", "first", "uniform", "farthest", "genetic")

GENERATIONS = 12
POPULATION = 16
FITNESS_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class CenterPicked:
    """k-means++ drew the point `row`, which is the last of `centers`."""

    centers: Floats
    row: int
    weights: Floats | None  # each point's squared distance to its nearest earlier centre, if there is one

    @property
    def probabilities(self) -> Floats | None:
        """Each point's chance in this draw. None for the first, where all points have the same."""
        return None if self.weights is None else self.weights / self.weights.sum()


@dataclass(frozen=True, slots=True)
class FarthestPicked:
    """Farthest-first took the point `row`, which is the last of `centers`."""

    centers: Floats
    row: int
    weights: Floats | None  # each point's squared distance to its nearest earlier centre, if there is one


@dataclass(frozen=True, slots=True)
class Evolved:
    """The best start that the genetic search has found so far. Generations count from 1."""

    generation: int
    centers: Floats
    sse: float  # on large data, scaled up from a sample


Individual = tuple[Integers, Cost]  # of the genetic search: k rows of its sample, and their SSE
StartStep = MergedStep | CenterPicked | FarthestPicked | Evolved


def check_start(columns: Floats, k: int, init: str | ArrayLike) -> str | Floats:
    """The name of a start, or k centres of the points' width."""
    if isinstance(init, str):
        return checks.one_of("init", init, STARTS)
    wrong_shape = InputError("kmeans_errors.init_shape", k=k, columns=len(columns))
    try:
        centers = checks.as_columns(init, "init").T.copy()
    except InputError as error:
        raise (wrong_shape if error.key == "checks.no_points" else error) from None
    if centers.shape != (k, len(columns)):
        raise wrong_shape
    return centers


def is_random(start: str | Floats) -> bool:
    return isinstance(start, str) and start != "first"


def choose_centers(
    columns: Floats, k: int, start: str | Floats, rng: np.random.Generator
) -> Generator[StartStep, None, Floats]:
    """k centres, by a `start` and a `k` that have passed `check_start` and `check_k`."""
    points = columns.T
    if not isinstance(start, str):
        return start.copy()
    if start == "merged":
        return (yield from merged_start(columns, k, rng))
    if start == "k-means++":
        return (yield from plus_plus(columns, k, rng))
    if start == "random":
        return points[distinct_rows(columns, rng.permutation(len(points)), k)]
    if start == "first":
        return points[:k].copy()
    if start == "uniform":
        return rng.uniform(columns.min(axis=1), columns.max(axis=1), (k, len(columns)))
    if start == "farthest":
        row = int(rng.integers(len(points)))  # step: first_pick
        yield FarthestPicked(points[[row]], row, None)
        return (yield from farthest_first(columns, points[[row]], k))
    return (yield from genetic_search(columns, k, rng))


def extend_farthest(columns: Floats, centers: Floats, k: int) -> Floats:
    """Top up one or more centres to k, each time with the point farthest from those so far."""
    return run(farthest_first(columns, np.array(centers, dtype=np.float64, order="C"), k))


def plus_plus(columns: Floats, k: int, rng: np.random.Generator) -> Generator[CenterPicked, None, Floats]:
    """Draw each centre with a chance in proportion to D² (Arthur and Vassilvitskii, 2007)."""
    points = columns.T
    rows = [int(rng.integers(len(points)))]  # step: first_pick
    yield CenterPicked(points[rows], rows[0], None)
    weights = np.full(len(points), np.inf)
    while len(rows) < k:
        _lower_weights(columns, rows[-1], weights)
        # step: weighted_pick farthest_pick
        rows.append(_row_at_weight(weights, rng.random() * weights.sum()))
        yield CenterPicked(points[rows], rows[-1], weights.copy())
    return points[rows]


def farthest_first(columns: Floats, centers: Floats, k: int) -> Generator[FarthestPicked, None, Floats]:
    """Add the point farthest from its nearest centre until there are k (Gonzalez, 1985)."""
    labels = nearest_center(columns, centers)
    weights, errors = own_distances(columns, centers, labels)
    all_to_one = np.zeros_like(labels)
    while len(centers) < k:
        row = farthest_row(weights, errors)  # step: farthest_pick
        newest = columns.T[[row]]
        centers = np.vstack([centers, newest])
        yield FarthestPicked(centers.copy(), row, weights.copy())
        distances, new_errors = own_distances(columns, newest, all_to_one)
        errors = np.where(distances < weights, new_errors, errors)
        weights = np.minimum(weights, distances)
    return centers


def genetic_search(columns: Floats, k: int, rng: np.random.Generator) -> Generator[Evolved, None, Floats]:
    """Breed sets of k points for a low SSE: tournaments, one-point crossover, mutation, and the best kept."""
    shuffled = rng.permutation(columns.shape[1])
    rows = np.union1d(shuffled[:FITNESS_SAMPLE], distinct_rows(columns, shuffled, k))
    # With the sample sorted by x, a crossover joins the left of one parent to the right of the other.
    sample = columns.take(rows[columns[0, rows].argsort(kind="stable")], axis=1)

    def individual(candidates: Integers) -> Individual:
        genes = np.sort(distinct_rows(sample, candidates, k))
        centers = sample.T[genes]
        return genes, cost_of(sample, centers, nearest_center(sample, centers))

    def fittest(group: list[Individual]) -> Individual:
        return reduce(lambda best, other: other if other[1].beats(best[1]) else best, group)

    def child(parents: list[Individual]) -> Individual:
        tournaments = rng.integers(POPULATION, size=(2, 2))
        mother, father = (fittest([parents[one], parents[other]])[0] for one, other in tournaments)
        genes = np.where(np.arange(k) < rng.integers(k + 1), mother, father)
        genes[rng.integers(k)] = rng.integers(len(rows))
        return individual(np.concatenate([genes, mother]))  # the mother's genes stand in for any repeats

    population = [individual(rng.permutation(len(rows))) for _ in range(POPULATION)]
    for generation in range(1, GENERATIONS + 1):
        if generation > 1:
            population = [fittest(population), *(child(population) for _ in range(POPULATION - 1))]
        genes, cost = fittest(population)
        best: Floats = sample.T[genes]
        yield Evolved(generation, best.copy(), cost.sse * len(shuffled) / len(rows))  # step: evolved
    return best


@kernel
def _lower_weights(columns: Floats, center_row: int, weights: Floats) -> None:
    """Lower each weight to the squared distance from a new centre, where that is less."""
    distances = np.empty(BLOCK)
    for first in range(0, len(weights), BLOCK):  # with rows innermost, the compiler does several at a time
        block = weights[first : first + BLOCK]
        distances[:] = 0
        for axis in range(len(columns)):
            values, center = columns[axis, first:], columns[axis, center_row]
            for i in range(len(block)):
                distances[i] += (values[i] - center) * (values[i] - center)
        for i in range(len(block)):
            block[i] = min(block[i], distances[i])


@kernel
def _row_at_weight(weights: Floats, target: float) -> int:
    """The row where the running total passes `target`. Never one of weight 0, however the total rounds."""
    chosen, total = 0, 0.0
    for row in range(len(weights)):
        if weights[row] > 0:
            chosen = row
            total += weights[row]
            if total > target:
                break
    return chosen
