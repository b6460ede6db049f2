"""Validity indices: how good a clustering is, on its own or against known classes."""

from clustering.metrics.external import (
    Contingency,
    PairCounts,
    adjusted_rand,
    contingency,
    fowlkes_mallows,
    jaccard,
    pair_counts,
    rand,
)
from clustering.metrics.internal import calinski_harabasz, davies_bouldin, dunn, silhouette, silhouettes, sse
from clustering.metrics.labels import noise_share
from clustering.metrics.report import Profile, Report, Score, score_all, silhouette_profile

__all__ = [
    "Contingency",
    "PairCounts",
    "Profile",
    "Report",
    "Score",
    "adjusted_rand",
    "calinski_harabasz",
    "contingency",
    "davies_bouldin",
    "dunn",
    "fowlkes_mallows",
    "jaccard",
    "noise_share",
    "pair_counts",
    "rand",
    "score_all",
    "silhouette",
    "silhouette_profile",
    "silhouettes",
    "sse",
]
