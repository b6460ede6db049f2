"""A bandwidth for mean shift: one at which the number of clusters holds steady as the windows grow.

Clumps that are there by chance merge as soon as the windows grow a little. Real clusters last.
"""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.distances.centers import distinct_rows
from clustering.pauses import pause

SAMPLE = 400
NEIGHBOUR_SHARE = 0.15

SCALES = 1.12 ** np.arange(-17, 22)  # the bandwidths to try, as multiples of the typical radius
SHORTEST, LONG, LONG_ENOUGH = 3, 6, 10  # lengths of a plateau: scales in a row with as many clusters
WIDE_SCALE = 1.4  # windows this wide hold too many points for chance clumps, so a short plateau will do
ONE_BLOB_SHARE, ONE_BLOB_SCALE = 0.5, 2.0
LEAST_SHARE, LEAST_POINTS = 0.02, 5  # of a cluster that counts
COVERED_SHARE = 0.9  # of the points, which such clusters must hold


def steady_bandwidth(columns: Floats, labels_at: Callable[[Floats, float], Integers]) -> float:
    """From the first long plateau, or else the longest. `labels_at` clusters points with a bandwidth."""
    radius = typical_radius(columns)
    sample = columns.T[np.random.default_rng(0).permutation(columns.shape[1])[:SAMPLE]]
    modes: list[int] = []  # at each scale, with those of stray points
    clusters: list[int] = []
    for scale in SCALES:
        sizes = np.bincount(labels_at(sample, scale * radius))
        modes.append(len(sizes))
        clusters.append(_count_clusters(sizes))
        if clusters[-1] == 1 or (clusters[-1] and clusters[-LONG_ENOUGH:] == clusters[-1:] * LONG_ENOUGH):
            break

    runs = (list(run) for count, run in groupby(range(len(clusters)), clusters.__getitem__) if count > 1)
    plateaus = [run for run in runs if len(run) >= SHORTEST]
    if not plateaus:
        # Clusters that touch have none; nor has a single blob, which breaks up at the typical radius.
        is_one_blob = np.bincount(labels_at(sample, radius)).max() > ONE_BLOB_SHARE * len(sample)
        return ONE_BLOB_SCALE * radius if is_one_blob else radius
    convincing = (run for run in plateaus if len(run) >= LONG or SCALES[run[-1]] >= WIDE_SCALE)
    plateau = next(convincing, max(reversed(plateaus), key=len))
    middle = plateau[0] + 0.6 * (len(plateau) - 1)
    return radius * float(SCALES[min(plateau, key=lambda at: (modes[at], abs(at - middle)))])


def typical_radius(columns: Floats) -> float:
    """The radius at which a typical window holds `NEIGHBOUR_SHARE` of the distinct points.

    It is always positive, as copies of a point do not count. Large data is judged by a fixed sample.
    """
    shuffled = np.random.default_rng(0).permutation(columns.shape[1])
    sample = columns[:, distinct_rows(columns, shuffled, SAMPLE)]
    count = sample.shape[1]
    if count == 1:
        return 1.0  # any bandwidth gives one cluster
    squared = np.zeros((count, count))
    for column in sample:
        pause()
        squared += (column[:, None] - column) ** 2
    # In small data that share is so few neighbours that chance clumps would become modes.
    rank = max(round(NEIGHBOUR_SHARE * count), min(int(2 * np.sqrt(count)), count // 4), 1)
    radii = np.sqrt(np.partition(squared, rank)[:, rank])
    # Sparse regions must count, or they break into fragments; a few far outliers must not.
    return float(np.minimum(radii, np.quantile(radii, 0.95, method="lower")).mean())


def _count_clusters(sizes: Integers) -> int:
    """Leaving out those of a few stray points; or 0, if too many of the points are in those."""
    n = int(sizes.sum())
    large = sizes[sizes >= max(LEAST_SHARE * n, min(LEAST_POINTS, n // 6), 2)]
    return len(large) if large.sum() >= COVERED_SHARE * n else 0
