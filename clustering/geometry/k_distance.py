"""The k-distance curve, which shows what eps would make each point a core point."""

import numpy as np
from scipy.spatial import KDTree

from clustering.geometry.compiled import Floats

MOST_PROBES = 2000
ABOVE_KNEE = 1.2  # at the knee itself, chance gaps still break thin shapes apart


class KDistances:
    """Distances to the MinPts-th nearest point, counting the point itself, as DBSCAN does.

    Large data is probed at a fixed sample of its points; their neighbours are sought among all.
    """

    def __init__(self, points: Floats) -> None:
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
            distances = self._tree.query(self._probes, k=[min(min_pts, self._tree.n)])[0][:, 0]
            self._latest = (min_pts, distances)
        return distances

    def suggest_eps(self, min_pts: int) -> float:
        """Just above the knee of the sorted curve, where it lies farthest below the line between its ends."""
        curve = np.sort(self.at(max(min_pts, 2)))
        curve = curve[curve > 0]
        if len(curve) == 0:  # every point has enough exact copies, so any small eps will do
            return float(np.max(self._tree.maxes - self._tree.mins)) / 100 or 1.0
        chord = np.linspace(curve[0], curve[-1], len(curve))
        return ABOVE_KNEE * float(curve[np.argmax(chord - curve)])
