"""The k-distance curve, which shows what eps makes each point a core point, and an eps to start from."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.dbscan.eps_trial import Trial
from clustering.arrays import Floats, Integers
from clustering.distances.kd_tree import HIGH, LOW, ROOT
from clustering.distances.metric import Metric, as_space
from clustering.distances.neighbours import TreeIndex, by_row
from clustering.distances.rounding import COORDINATE_ERROR
from clustering.distances.space import Space
from clustering.distances.spanning_forest import grow_forest, joined_sizes
from clustering.errors import InputError

MOST_PROBES = 2000
FEWEST_TRIAL_POINTS, MOST_TRIAL_POINTS = 20, 10_000
TRIAL_WORK = 400_000_000  # comparisons of coordinates, if every pair of points has to be measured
MOST_TRIAL_MIN_PTS = 100  # a trial's cost grows with it

TRIED = 40  # values of eps
REACH = 3  # the largest of them, as a multiple of the 90th percentile of the k-distances
DIGITS = 3  # with many columns, only a few per cent lie between all noise and one cluster
NEARLY_BEST = 0.97  # a larger eps would only take in the outliers
SPARE_STEPS = 2  # past the first good eps, as the trial does not see a chance gap within a basin
CLEAR_SCORE = 0.12  # where there is no clear valley: evenly spread points seldom pass it
ABOVE_KNEE = 1.2  # at the knee itself, chance gaps still break thin shapes apart

DENSITY_MIN_PTS = 5
WIDE_SPREAD = 3  # of the 80th to the 40th percentile of the k-distances; about 1.8 in a Gaussian cloud
LARGE_SHARE = 0.1  # of the points, in a cluster that matters
STANDS_APART = 2  # a gap, as a multiple of the sparse points' k-distance


def k_distances(points: ArrayLike, min_pts: int, *, metric: Metric = "euclidean") -> Floats:
    """Each row's distance to its MinPts-th nearest point, counting itself. See `KDistances`."""
    return KDistances(as_space(points, metric)).exact(min_pts)


def suggest_eps(points: ArrayLike, min_pts: int, *, metric: Metric = "euclidean") -> float:
    """An eps for `dbscan` at this MinPts: the one whose clusters best follow the valleys in the density.

    It is the value that the DBSCAN page opens on. See `KDistances.suggest_eps` for the rule.
    """
    return KDistances(as_space(points, metric)).suggest_eps(min_pts)


def knee(sorted_curve: ArrayLike) -> int:
    """The index at which a rising curve lies farthest below the line between its ends; the first on a tie."""
    curve = np.asarray(sorted_curve, np.float64)
    if len(curve) == 0:
        raise InputError("checks.no_points")
    if curve[-1] == np.inf:  # MinPts is above the number of points
        return 0
    return int(np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve))


class KDistances:
    """Distances to the MinPts-th nearest point, counting the point itself, from an index that is built once.

    DBSCAN's allowance for rounding is taken off, so a point is core exactly when its k-distance <= eps.
    """

    def __init__(self, space: Space) -> None:
        self.space = space._replace(
            columns=np.empty(0)
        )  # it only converts distances: the index has the points
        self.index = TreeIndex(space)
        self._count = len(self.index.rows)
        self._work_each = space.work // self._count
        self.sampled = self._count > MOST_PROBES
        self._probes = self._sample(MOST_PROBES)
        self._latest: tuple[int, Floats] = (0, np.empty(0))

    def at(self, min_pts: int) -> Floats:
        """For a fixed sample of the rows, or all if few, in row order; the farthest if points are too few."""
        return self._measured(self._probed(min_pts))

    def exact(self, min_pts: int) -> Floats:
        """For every row; infinite if there are fewer than MinPts points."""
        (by_point,) = self.index.core_distances(
            np.arange(self._count), [checks.whole_number("min_pts", min_pts)]
        )
        return self._measured(by_row(self.index, by_point, np.float64))

    def suggest_eps(self, min_pts: int) -> float:
        """A small eps at which DBSCAN's clusters best match the groups that valleys in the density part.

        With no good match, as on evenly spread points, it is just above the knee. It has three digits.
        """
        min_pts = max(checks.whole_number("min_pts", min_pts), 2)  # at 1 the curve is all zeros
        distances = self._probed(min_pts)
        curve = np.sort(distances[distances > 0])
        if len(curve) == 0:  # every point has enough exact copies, so any small eps will do
            box = self.index.tree.boxes[ROOT]
            return self._rounded(np.max(box[HIGH] - box[LOW]) / 100) or 1.0
        can_try = self._count >= FEWEST_TRIAL_POINTS and min_pts <= min(self._count, MOST_TRIAL_MIN_PTS)
        best = self._best_on_trial(min_pts, curve) if can_try else None
        return best or self._rounded(ABOVE_KNEE * curve[knee(curve)])

    def _best_on_trial(self, min_pts: int, curve: Floats) -> float | None:
        radii = np.geomspace(curve[len(curve) // 10], REACH * curve[len(curve) * 9 // 10], TRIED)
        candidates = [self._rounded(eps) for eps in radii.tolist()]
        straight = np.array([self.space.straight(eps) for eps in candidates])
        core_distances = self._trial.core_distances(min_pts)
        if len(core_distances) < self._count and core_distances.any():
            # The points of a sample lie farther apart, so each eps grows as the median k-distance does.
            straight *= np.median(core_distances[core_distances > 0]) / np.median(curve)
        scores = self._trial.scores(core_distances, straight)
        if scores.max() <= (0 if self._trial.has_valleys else CLEAR_SCORE):
            return None
        scores[1:] = (scores[1:] + scores[:-1]) / 2  # a match that lasts beats one that comes by chance
        good = np.flatnonzero(scores >= NEARLY_BEST * scores.max())
        return candidates[int(good[good <= good[0] + SPARE_STEPS].max())]

    def densities_differ(self) -> bool:
        """Whether two dense clusters run together before a sparse one, which stands apart, is complete."""
        if self._count * LARGE_SHARE < DENSITY_MIN_PTS:
            return False
        index = self._sample_index
        (distances,) = index.core_distances(np.arange(len(index.rows)), [DENSITY_MIN_PTS])
        dense, sparse, nearly_all = np.quantile(distances, [0.4, 0.8, 0.98])
        if not 0 < WIDE_SPREAD * dense < sparse:
            return False
        radii = np.geomspace(2 * dense, 4 * nearly_all, 64)  # at the first, dense clusters are whole
        forest = grow_forest(index.tree, radii, radii.searchsorted(distances))
        levels, *sides = joined_sizes(forest, len(radii))
        joins = radii[levels[(levels > 0) & (np.minimum(*sides) >= LARGE_SHARE * len(distances))]]
        # Scattered noise is sparse too, but it runs into the clusters as soon as it holds together.
        return len(joins) >= 2 and bool(joins[0] < nearly_all and joins[-1] > STANDS_APART * sparse)

    def _sample(self, most: int) -> Integers:
        """Points of the index, in row order."""
        rows = np.random.default_rng(0).choice(self._count, min(most, self._count), replace=False)
        return self.index.points.take(np.sort(rows))

    def _probed(self, min_pts: int) -> Floats:
        min_pts = min(checks.whole_number("min_pts", min_pts), self._count)
        known_for, distances = self._latest
        if known_for != min_pts:
            (distances,) = self.index.core_distances(self._probes, [min_pts])
            self._latest = (min_pts, distances)
        return distances

    def _measured(self, straight: Floats) -> Floats:
        if not self.space.globe_radius:
            return straight.copy()
        # Rounded up, so that the way back from the arc does not end just short of the neighbour.
        return np.where(straight < np.inf, self.space.measured(straight) * (1 + 2 * COORDINATE_ERROR), np.inf)

    def _rounded(self, straight: float) -> float:
        return float(f"{self.space.measured(straight):.{DIGITS}g}")  # type: ignore[arg-type]

    @cached_property
    def _sample_index(self) -> TreeIndex:
        """Of all the points, or of as many as can be searched quickly: fewer when there are many columns."""
        most = min(MOST_TRIAL_POINTS, math.isqrt(TRIAL_WORK // self._work_each))
        if self._count <= most:
            return self.index
        sample = self._sample(max(most, FEWEST_TRIAL_POINTS))
        return TreeIndex(Space(self.index.tree.columns[:, sample], self.space.p))

    @cached_property
    def _trial(self) -> Trial:
        return Trial(self._sample_index)
