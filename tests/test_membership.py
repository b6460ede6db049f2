"""Keeping labels and means up to date gives what working them out afresh does."""

import numpy as np
import pytest

from clustering.algorithms.kmeans.kernels import Membership
from clustering.distances.centers import nearest_center
from clustering.distances.means import cluster_means

DATA = {
    "plain": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: rng.lognormal(0, 4, shape),
    "gridded": lambda rng, shape: rng.integers(6, size=shape) / 10,
    "far from the origin": lambda rng, shape: 1.7e9 + rng.integers(30, size=shape) / 10,
    "far outlier": lambda rng, shape: rng.normal(size=shape) + 1e15 * (np.arange(shape[1]) == 5),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize(("d", "n", "k"), [(1, 300, 1), (1, 300, 3), (2, 90_000, 7), (3, 5000, 300)])
def test_after_any_moves_of_the_centres(name, d, n, k):
    rng = np.random.default_rng(n + k)
    columns = DATA[name](rng, (d, n))
    members, centers, labels = Membership(columns, k), columns.T[:k].copy(), None
    for move in range(24):
        changed = members.assign(centers)
        previous, labels = labels, nearest_center(columns, centers)
        assert np.array_equal(members.labels, labels)
        assert changed == (n if previous is None else np.count_nonzero(labels != previous))

        fresh, filled = cluster_means(columns, labels, k), members.clusters.sizes > 0
        assert np.array_equal(members.clusters.sizes, fresh.sizes)
        np.testing.assert_allclose(members.clusters.sses, fresh.sses, rtol=1e-9)
        radii = np.sqrt(fresh.sses[filled] / fresh.sizes[filled])[:, None]
        gaps = np.abs(members.clusters.means - fresh.means)[filled]
        assert (gaps <= 1e-10 * radii + np.spacing(np.abs(fresh.means[filled]))).all()

        centers = np.where(filled[:, None], fresh.means, centers)
        if move % 4 == 3:  # a leap onto a point, which makes ties; now and then the outlier
            centers[rng.integers(k)] = columns[:, rng.choice([5, rng.integers(n)])]
