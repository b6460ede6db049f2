"""The k-distance curve, which shows what eps makes each point a core point, and an eps to start from."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustering.algorithms import checks
from clustering.algorithms.metric import Metric, as_space
from clustering.errors import InputError
from clustering.geometry.compiled import Floats, Integers
from clustering.geometry.distances import Space
from clustering.geometry.kd_tree import HIGH, LOW, ROOT, Tree, build_tree, by_row
from clustering.geometry.neighbourhoods import ROUNDING
from clustering.tuning.core_eps import core_eps
from clustering.tuning.forest import RUNG, grow_forest, joined_sizes

MOST_PROBES = 2000
MOST_TRIAL_POINTS = 10_000
MOST_TRIAL_MIN_PTS = 100  # a trial's cost grows with it

STEP = 1.05  # from one eps on trial to the next
AROUND_KNEE = STEP ** np.arange(-13.5, 18)  # half steps, as on gridded data the knee itself is a tie
NUDGE = 3  # steps each way, over which a clustering should hold
CLEAR_SCORE = 0.15  # evenly spread points, or one round cloud, seldom pass 0.1
ABOVE_KNEE = 1.2  # at the knee itself, chance gaps still break thin shapes apart

DENSITY_MIN_PTS = 5
WIDE_SPREAD = 3  # of the 80th to the 40th percentile of the k-distances; about 1.8 in a Gaussian cloud
LARGE_SHARE = 0.1  # of the points, in a cluster that matters
STANDS_APART = 2  # a gap, as a multiple of the sparse points' k-distance


def k_distances(points: ArrayLike, min_pts: int, *, metric: Metric = "euclidean") -> Floats:
    """Each row's distance to its MinPts-th nearest point, counting itself. See `KDistances`."""
    return KDistances(as_space(points, metric)).exact(min_pts)


def suggest_eps(points: ArrayLike, min_pts: int, *, metric: Metric = "euclidean") -> float:
    """A positive eps for `dbscan` at this MinPts. See `KDistances.suggest_eps`."""
    return KDistances(as_space(points, metric)).suggest_eps(min_pts)


def densities_differ(points: ArrayLike, *, metric: Metric = "euclidean") -> bool:
    """Whether it is plain that no single eps fits. See `KDistances.densities_differ`."""
    return KDistances(as_space(points, metric)).densities_differ()


def knee(sorted_curve: ArrayLike) -> int:
    """The index at which a rising curve lies farthest below the line between its ends; the first on a tie."""
    curve = np.asarray(sorted_curve, np.float64)
    if len(curve) == 0:
        raise InputError("checks.no_points")
    if curve[-1] == np.inf:  # MinPts is above the number of points
        return 0
    return int(np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve))


class KDistances:
    """Distances to the MinPts-th nearest point, counting the point itself, from a tree that is built once.

    DBSCAN's allowance for rounding is taken off, so a point is core exactly when its k-distance <= eps.
    """

    def __init__(self, space: Space) -> None:
        self._space = space._replace(columns=np.empty(0))  # the tree has the points
        self._tree = build_tree(space.columns, space.p)
        self._count = len(self._tree.rows)
        self.sampled = self._count > MOST_PROBES
        self._probes = self._sample(MOST_PROBES)
        self._latest: tuple[int, Floats] = (0, np.empty(0))

    @property
    def searchable(self) -> tuple[Tree, Space]:
        """The tree, for other searches, and a space without points that converts its distances."""
        return self._tree, self._space

    def at(self, min_pts: int) -> Floats:
        """For a fixed sample of the rows, or all if few, in row order; the farthest if points are too few."""
        return self._measured(self._probed(min_pts))

    def exact(self, min_pts: int) -> Floats:
        """For every row; infinite if there are fewer than MinPts points."""
        by_point = core_eps(self._tree, np.arange(self._count), checks.whole_number("min_pts", min_pts))
        return self._measured(by_row(self._tree, by_point, np.float64))

    def suggest_eps(self, min_pts: int) -> float:
        """The eps near the knee whose clusters are clearest, or just above the knee if none are clear.

        Large data is tried on a sample, and failing that on a close-up, as sampling blurs small clusters.
        """
        min_pts = max(checks.whole_number("min_pts", min_pts), 2)  # at 1 the curve is all zeros
        curve = _positive_curve(self._probed(min_pts))
        if len(curve) == 0:  # every point has enough exact copies, so any small eps will do
            box = self._tree.boxes[ROOT]
            return float(np.max(box[HIGH] - box[LOW])) / 100 or 1.0
        eps = ABOVE_KNEE * curve[knee(curve)]
        for tree in self._trial_trees if min_pts <= min(self._count, MOST_TRIAL_MIN_PTS) else ():
            distances = core_eps(tree, np.arange(len(tree.rows)), min_pts)
            score, clearest = _clearest_eps(tree, distances)
            if score >= CLEAR_SCORE:
                if len(tree.rows) < self._count:  # the part's points are spaced differently from the whole's
                    clearest *= np.median(curve) / np.median(_positive_curve(distances))
                eps = max(clearest, ABOVE_KNEE * curve[0])  # never under the spacing of a grid
                break
        return float(self._measured(np.array(eps)))

    def densities_differ(self) -> bool:
        """Whether two dense clusters run together before a sparse one, which stands apart, is complete."""
        if self._count * LARGE_SHARE < DENSITY_MIN_PTS:
            return False
        tree = self._trial_trees[0]
        distances = core_eps(tree, np.arange(len(tree.rows)), DENSITY_MIN_PTS)
        dense, sparse, nearly_all = np.quantile(distances, [0.4, 0.8, 0.98])
        if not 0 < WIDE_SPREAD * dense < sparse:
            return False
        ladder = np.geomspace(2 * dense, 4 * nearly_all, 64)  # by the first rung, dense clusters are whole
        forest = grow_forest(tree, ladder, ladder.searchsorted(distances))
        rungs, *sides = joined_sizes(forest, len(ladder))
        joins = ladder[rungs[(rungs > 0) & (np.minimum(*sides) >= LARGE_SHARE * len(distances))]]
        # Scattered noise is sparse too, but it runs into the clusters as soon as it holds together.
        return len(joins) >= 2 and bool(joins[0] < nearly_all and joins[-1] > STANDS_APART * sparse)

    def _sample(self, most: int) -> Integers:
        """Places in the tree, in row order."""
        rows = np.random.default_rng(0).choice(self._count, min(most, self._count), replace=False)
        return self._tree.points.take(np.sort(rows))

    def _probed(self, min_pts: int) -> Floats:
        min_pts = min(checks.whole_number("min_pts", min_pts), self._count)
        known_for, distances = self._latest
        if known_for != min_pts:
            distances = core_eps(self._tree, self._probes, min_pts)
            self._latest = (min_pts, distances)
        return distances

    def _measured(self, straight: Floats) -> Floats:
        if not self._space.globe_radius:
            return straight.copy()
        # Rounded up, so that the way back from the arc does not end just short of the neighbour.
        return np.where(straight < np.inf, self._space.measured(straight) * (1 + 2 * ROUNDING), np.inf)

    @cached_property
    def _trial_trees(self) -> list[Tree]:
        """All the points if they are few enough; or else a sample, and those nearest the sample's middle."""
        if self._count <= MOST_TRIAL_POINTS:
            return [self._tree]
        columns = self._tree.columns[:, : self._count]
        sample = columns[:, self._sample(MOST_TRIAL_POINTS)]
        offsets = np.abs(columns - np.median(sample, axis=1, keepdims=True)).max(axis=0)
        close_up = columns[:, np.argpartition(offsets, MOST_TRIAL_POINTS)[:MOST_TRIAL_POINTS]]
        return [build_tree(part, self._space.p) for part in (sample, close_up)]


def _positive_curve(distances: Floats) -> Floats:
    return np.sort(distances[distances > 0])


def _clearest_eps(tree: Tree, distances: Floats) -> tuple[float, float]:
    """Try eps from 0.6 to 2 times the knee. Returns the best score, from 0 to 1, and its eps.

    Clear clusters hold when eps is nudged, by the adjusted Rand index, and they cover the points without
    lumping them together. The first counts twice, or a thin shape would score best in pieces.
    """
    curve, count = _positive_curve(distances), len(distances)
    if len(curve) == 0:
        return 0.0, 0.0
    ladder = curve[knee(curve)] * AROUND_KNEE
    forest = grow_forest(tree, ladder, ladder.searchsorted(distances))
    rungs, one_side, other_side = joined_sizes(forest, len(ladder))
    together = np.bincount(rungs, one_side * other_side, len(ladder)).cumsum() / (count * (count - 1) / 2)
    covered = np.bincount(forest.entries[:, RUNG], minlength=len(ladder) + 1).cumsum()[:-1] / count

    # Pairs that are together stay so higher up, which leaves this of the index's formula.
    lower, higher = together[: -2 * NUDGE], together[2 * NUDGE :]
    most = (lower + higher) / 2 - lower * higher
    steadiness = np.divide(lower - lower * higher, most, out=np.zeros_like(most), where=most > 0)
    scores = steadiness**2 * (covered - together)[NUDGE:-NUDGE]
    return float(scores.max()), float(ladder[NUDGE + scores.argmax()])
