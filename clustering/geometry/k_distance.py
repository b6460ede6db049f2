"""The k-distance curve, which shows what eps would make each point a core point."""

import numpy as np
from scipy.spatial import KDTree

from clustering.geometry.compiled import Floats
from clustering.geometry.distances import Space, fill_distances

MOST_PROBES = 2000
HIGHEST_P = 16  # SciPy sums p-th powers, and higher ones leave the range of a float
BATCH = 100_000  # pairs of points measured at once
ABOVE_KNEE = 1.2  # at the knee itself, chance gaps still break thin shapes apart


class KDistances:
    """Distances to the MinPts-th nearest point, counting the point itself, as DBSCAN does.

    Large data is probed at a fixed sample of its points; their neighbours are sought among all.
    """

    def __init__(self, space: Space) -> None:
        self._space = space._replace(columns=np.empty(0))  # the tree has the points
        # A power of two near the data's extent: it keeps the powers in range, and dividing by it is exact.
        self._unit = float(np.ldexp(1.0, np.frexp(np.ptp(space.columns, axis=1).max())[1]))
        points = np.divide(space.columns.T, self._unit, order="C")
        self._tree = KDTree(points, balanced_tree=False)
        self.sampled = len(points) > MOST_PROBES
        self._probes = (
            np.random.default_rng(0).choice(points, MOST_PROBES, replace=False) if self.sampled else points
        )
        self._latest: tuple[int, Floats] = (0, np.empty(0))

    def at(self, min_pts: int) -> Floats:
        """One distance per probed point, in row order; the farthest if there are too few points."""
        known_for, distances = self._latest
        if known_for != min_pts:
            distances = self._space.measured(self._unit * self._to_nearest(min(min_pts, self._tree.n)))
            self._latest = (min_pts, distances)
        return distances

    def _to_nearest(self, k: int) -> Floats:
        p = self._space.p
        if p <= HIGHEST_P or p == np.inf:
            distances: Floats = self._tree.query(self._probes, k=[k], p=p)[0][:, 0]
            return distances
        # Such a ball is nearly a cube, so measure to a generous number of the nearest by Chebyshev distance.
        ranks = np.arange(min(2 * k + 8, self._tree.n)) + 1
        found = []
        for probes in np.array_split(self._probes, len(self._probes) * len(ranks) // BATCH + 1):
            offsets = self._tree.data[self._tree.query(probes, k=ranks, p=np.inf)[1]] - probes[:, None]
            columns = offsets.reshape(-1, self._tree.m).T.copy()
            lengths = np.empty(offsets.shape[:2])
            fill_distances(Space(columns, p), np.zeros(self._tree.m), 0, lengths.ravel())
            found.append(np.sort(lengths)[:, k - 1])
        return np.concatenate(found)

    def suggest_eps(self, min_pts: int) -> float:
        """Just above the knee of the sorted curve, where it lies farthest below the line between its ends."""
        curve = np.sort(self.at(max(min_pts, 2)))
        curve = curve[curve > 0]
        if len(curve) == 0:  # every point has enough exact copies, so any small eps will do
            return self._unit * float(np.max(self._tree.maxes - self._tree.mins)) / 100 or 1.0
        chord = np.linspace(curve[0], curve[-1], len(curve))
        return ABOVE_KNEE * float(curve[np.argmax(chord - curve)])
