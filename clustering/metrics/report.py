"""Every index at once, fast enough for a page at any size."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.arrays import Floats, Integers
from clustering.distances.metric import Metric
from clustering.metrics import estimates
from clustering.metrics.centroids import Centroids
from clustering.metrics.estimates import Estimate
from clustering.metrics.external import Contingency, PairCounts, tabulate
from clustering.metrics.internal import dunn_ratio, exact_silhouettes, pairwise_scatters, silhouette_ratios
from clustering.metrics.labels import check_length, code_labels, share_of_noise
from clustering.metrics.pairs import between_clusters, within_clusters
from clustering.metrics.partition import Partition, partition_of
from clustering.pauses import pause

Better = Literal["higher", "lower"]
INTERNAL: dict[str, Better] = {
    "sse": "lower",
    "silhouette": "higher",
    "davies_bouldin": "lower",
    "davies_bouldin_pairwise": "lower",
    "dunn": "higher",
    "calinski_harabasz": "higher",
}
EXTERNAL = {
    "jaccard": PairCounts.jaccard,
    "fowlkes_mallows": PairCounts.fowlkes_mallows,
    "rand": PairCounts.rand,
    "adjusted_rand": PairCounts.adjusted_rand,
}


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    value: float
    better: Better
    estimated_from: int | None  # the points in the sample, or None if the value is exact
    undefined_because: str | None  # a code if the value is NaN or infinite, and None otherwise


@dataclass(frozen=True, slots=True, eq=False)
class Report:
    scores: Mapping[str, Score]  # by name: the internal indices, then the external ones
    noise_share: float
    pair_counts: PairCounts | None
    contingency: Contingency | None


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """The bars of a silhouette plot: cluster by cluster, each from its highest value down. No noise."""

    values: Floats
    labels: NDArray[Any]
    rows: Integers
    estimated_from: int | None
    undefined_because: str | None  # then there are no bars


def score_all(
    points: Any, labels: ArrayLike, reference: ArrayLike | None = None, *, metric: Metric = "euclidean"
) -> Report:
    """The internal indices if the points have columns, and the external ones if there is a reference.

    The silhouette and Dunn use `metric`. The others are Euclidean, on the coordinates that it gives.
    """
    coded = code_labels(labels)
    noise = share_of_noise(coded)
    table = None if reference is None else tabulate(coded, reference)
    pairs = None if table is None else table.pair_counts()
    scores = [] if pairs is None else _external_scores(pairs, noise)
    pause()
    if _has_no_columns(points):
        check_length(coded, "points", len(points))
    else:
        scores = _internal_scores(partition_of(points, coded, metric)) + scores
    return Report({score.name: score for score in scores}, noise, pairs, table)


def silhouette_profile(points: Any, labels: ArrayLike, *, metric: Metric = "euclidean") -> Profile:
    """The values whose mean is the silhouette of `score_all`."""
    coded = code_labels(labels)
    partition = partition_of(points, coded, metric)
    if partition.flaw:
        return Profile(np.empty(0), coded.names[:0], partition.rows[:0], None, partition.flaw)
    exact = len(partition) <= estimates.most_exact_points(partition)
    if exact:
        rows, values = partition.rows, exact_silhouettes(partition)
    else:
        probes, values = estimates.sampled_silhouettes(partition)
        rows = partition.rows[probes]
    order = np.lexsort((rows, -values, coded.codes[rows]))
    rows = rows[order]
    return Profile(values[order], coded.names[coded.codes[rows]], rows, None if exact else len(rows), None)


def _has_no_columns(points: Any) -> bool:
    if isinstance(points, list | tuple):
        return all(isinstance(row, list | tuple) and not row for row in points)
    return getattr(points, "shape", ())[1:] == (0,)


def _internal_scores(partition: Partition) -> list[Score]:
    found = dict.fromkeys(INTERNAL, Estimate(math.nan))
    if partition.k:
        pause()
        centroids = Centroids(partition)
        found["sse"] = Estimate(centroids.sse())
        if not partition.flaw:
            found |= _comparisons(partition, centroids)
    scores = []
    for name, (value, sample) in found.items():
        reason = partition.flaw or ("same_centres" if name.startswith("davies_bouldin") else "no_spread")
        scores.append(Score(name, value, INTERNAL[name], sample, None if math.isfinite(value) else reason))
    return scores


def _comparisons(partition: Partition, centroids: Centroids) -> dict[str, Estimate]:
    """The indices that set the clusters against one another."""
    if len(partition) <= estimates.most_exact_points(partition):
        within, between = within_clusters(partition), between_clusters(partition)
        values = silhouette_ratios(within.own, between.nearest, partition.sizes[partition.cluster])
        silhouette = Estimate(float(values.mean()))
        dunn = Estimate(dunn_ratio(between.separation, within.diameter))
        euclidean = partition.space.p == 2 and not partition.space.globe_radius
        scatters = partition.means_of(within.own) if euclidean else pairwise_scatters(partition)
        members = partition.sizes
    else:
        _, values = estimates.sampled_silhouettes(partition)
        silhouette = Estimate(float(values.mean()), len(values))
        dunn = estimates.bounded_dunn(partition)
        scatters, members = estimates.sampled_scatters(partition)
    return {
        "silhouette": silhouette,
        "davies_bouldin": estimates.bounded_davies_bouldin(
            partition, centroids, centroids.scatters(), partition.sizes
        ),
        "davies_bouldin_pairwise": estimates.bounded_davies_bouldin(partition, centroids, scatters, members),
        "dunn": dunn,
        "calinski_harabasz": Estimate(centroids.calinski_harabasz()),
    }


def _external_scores(pairs: PairCounts, noise: float) -> list[Score]:
    values = {name: index(pairs) for name, index in EXTERNAL.items()}
    return [
        Score(name, value, "higher", None, _why_undefined(pairs, noise) if math.isnan(value) else None)
        for name, value in values.items()
    ]


def _why_undefined(pairs: PairCounts, noise: float) -> str:
    if sum(pairs) == 0:
        return "no_pairs"
    if pairs.a + pairs.b == 0:
        return "all_noise" if noise == 1 else "only_singletons"
    return "unique_classes" if pairs.a + pairs.c == 0 else "one_cluster"
