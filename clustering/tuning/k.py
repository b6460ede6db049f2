"""A k to start from. The Choose k tab follows the same rule, with the same pieces, for every algorithm."""

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.kmeans.algorithm import KMeansResult, kmeans
from clustering.arrays import Floats, Integers
from clustering.errors import InputError
from clustering.metrics import silhouette_profile
from clustering.pauses import pause
from clustering.steps import run
from clustering.tuning.elbow import AHEAD, cost_elbow

USUAL_K, MOST_K = 24, 54  # where a sweep ends if it has an elbow by then, and if it has none
MOST_ROWS = 5000  # more would draw the same curves, only later
MOST_EVEN_POINTS, EVEN_DRAWS = 2000, 3
EVEN_WITHOUT_NUMBERS = 0.4  # the silhouette to beat on categories, which have no box to spread points in
PEAK_MARGIN = 1.1  # with no elbow to back it, a peak must stand higher
CHANCE = 0.5  # over √n: how far the silhouette of n evenly spread points strays


def suggest_k(points: ArrayLike) -> int | None:
    """How many compact clusters the points have, up to about 50, or None if no k stands out.

    It runs `kmeans` for k = 1, 2, 3, … and takes the sharp elbow of the SSE, or if there is none the peak of
    the silhouette. Either counts only if its silhouette beats that of evenly spread points.

    Cost: at most 54 runs, on a fixed random sample of at most 5,000 rows.
    """
    rows = checks.as_columns(points).T
    if len(rows) > MOST_ROWS:
        rows = rows[np.sort(np.random.default_rng(0).choice(len(rows), MOST_ROWS, replace=False))]
    even = EvenPoints(rows)
    results: list[KMeansResult] = []
    for end in sweep_ends(len(rows)):
        with suppress(InputError):  # there are no more distinct points
            while len(results) < end:
                results.append(_kmeans(rows, len(results) + 1))
        k = cost_elbow([each.sse for each in results[: telling_ks(len(rows))]])
        if k and even.score_below(_silhouette(rows, results[k - 1].labels), k):
            return k
    usual = results[1 : min(USUAL_K, telling_ks(len(rows)))]
    return clear_peak({len(each.centers): _silhouette(rows, each.labels) for each in usual}, even)


def telling_ks(count: int) -> int:
    """How much of a curve to read. Beyond, clusters have so few of the `count` points that chance decides."""
    return min(count // 5 + 1 + AHEAD, count // 2 + 1)


def sweep_ends(count: int) -> tuple[int, int]:
    """The last k of a sweep, and the last if that shows no elbow."""
    usual = min(USUAL_K, count)
    return usual, max(usual, min(MOST_K, telling_ks(count)))


class EvenPoints:
    """What k-means scores with no clusters: on points spread evenly in a box of the data's proportions.

    No fixed level will do, as their silhouette is 0.6 on a line, 0.4 in a plane and 0.1 in ten columns.
    """

    def __init__(self, points: Floats) -> None:
        self._count = min(len(points), MOST_EVEN_POINTS)
        self._sides = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
        self._silhouettes: dict[int, float] = {}

    def score_below(self, silhouette: float, k: int, margin: float = 1) -> bool:
        """Whether `margin` times their silhouette at this k is below the data's, by more than chance."""
        if k not in self._silhouettes:
            self._silhouettes[k] = self._measure(k) if self._sides.any() else EVEN_WITHOUT_NUMBERS
        return margin * self._silhouettes[k] + CHANCE / math.sqrt(self._count) < silhouette

    def _measure(self, k: int) -> float:
        random, sides = np.random.default_rng(0), self._sides / self._sides[0]
        draws = (random.random((self._count, len(sides))) * sides for _ in range(EVEN_DRAWS))
        return float(np.mean([_silhouette(each, _kmeans(each, k).labels) for each in draws]))


def clear_peak(silhouettes: Mapping[int, float], even: EvenPoints) -> int | None:
    """Up to `USUAL_K`, the k of the highest silhouette, if evenly spread points get clearly less."""
    peak = max((k for k in silhouettes if k <= USUAL_K), key=silhouettes.__getitem__, default=None)
    if peak is None or peak > USUAL_K - AHEAD:  # the curve may still be rising
        return None
    return peak if even.score_below(silhouettes[peak], peak, PEAK_MARGIN) else None


def _kmeans(points: Floats, k: int) -> KMeansResult:
    return run(kmeans(points, k), lambda step: pause())


def _silhouette(points: Floats, labels: Integers) -> float:
    values = silhouette_profile(points, labels).values
    return float(values.mean()) if len(values) else math.nan
