"""The sweep over k beside a loop over scikit-learn: the same starts, to the same labels."""

from collections.abc import Generator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.kmeans.algorithm import Started, kmeans
from clustering.arrays import Floats, Integers
from clustering.metrics import silhouette_profile
from clustering.tuning.attempts import Outcome, sweep_k

POINTS = 100_000
KS = range(1, 16)
SILHOUETTE_SAMPLE = 5_000
REPEATS = 3


def our_sweep(points: Floats) -> list[Integers]:
    def attempt(k: int, seed: int) -> Generator[object, None, Outcome]:
        result = yield from kmeans(points, k, init="k-means++", seed=seed)
        return Outcome(k, seed, result.sse, result.labels)

    return [event.labels for event in sweep_k(attempt, KS, [0]) if isinstance(event, Outcome)]


def peer_sweep(points: Floats, starts: list[Floats]) -> list[Integers]:
    """It is given the starting centres, which our sweep has to draw."""
    return [KMeans(len(start), init=start, n_init=1, tol=0).fit(points).labels_ for start in starts]


def main() -> None:
    points = overlapping_blobs(POINTS)
    starts = [
        next(step.centers for step in kmeans(points, k, init="k-means++") if isinstance(step, Started))
        for k in KS
    ]
    ours, labels = best_time(lambda: our_sweep(points), REPEATS)
    peer, peer_labels = best_time(lambda: peer_sweep(points, starts), REPEATS)
    if not np.array_equal(labels, peer_labels):
        raise SystemExit("The labels differ from scikit-learn's.")

    our_extra, scores = best_time(
        lambda: [silhouette_profile(points, each).values.mean() for each in labels[1:]], REPEATS
    )
    peer_extra, peer_scores = best_time(
        lambda: [
            silhouette_score(points, each, sample_size=SILHOUETTE_SAMPLE, random_state=0)
            for each in labels[1:]
        ],
        REPEATS,
    )
    if not np.allclose(scores, peer_scores, atol=0.02):
        raise SystemExit("The silhouettes differ from scikit-learn's by more than sampling explains.")

    times = {"SSE": (ours, peer), "SSE and sampled silhouette": (ours + our_extra, peer + peer_extra)}
    print_table(
        f"k-means for k from {KS[0]} to {KS[-1]} on {POINTS:,} points, with equal labels",
        ["Curves", "Ours", "scikit-learn", "Speed-up"],
        ([name, f"{a:.2f} s", f"{b:.2f} s", f"{b / a:.1f}×"] for name, (a, b) in times.items()),
    )
