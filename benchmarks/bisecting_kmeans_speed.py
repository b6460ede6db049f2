"""Bisecting k-means beside scikit-learn's, with its one trial a split and with our three."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.cluster import BisectingKMeans

from benchmarks.kmeans_speed import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.bisecting_kmeans import bisecting_kmeans
from clustering.algorithms.steps import run
from clustering.geometry.compiled import Floats

SEEDS = {1_000: 20, 100_000: 12, 1_000_000: 3}


def ours(points: Floats, k: int, seed: int) -> float:
    return run(bisecting_kmeans(points, k, seed=seed)).sse


def theirs(points: Floats, k: int, trials: int, seed: int) -> float:
    return float(BisectingKMeans(k, n_init=trials, random_state=seed).fit(points).inertia_)


def over_seeds(fit: Callable[[int], float], seeds: int) -> tuple[float, float]:
    """The median time and the mean SSE: both vary from seed to seed."""
    times, sses = zip(*(best_time(partial(fit, seed), 2) for seed in range(seeds)), strict=True)
    return float(np.median(times)), float(np.mean(sses))


def beside_scikit_learn(n: int, k: int) -> list[str]:
    points = overlapping_blobs(n)
    seconds, sse = over_seeds(partial(ours, points, k), SEEDS[n])
    row = [f"{n:,}", str(k), f"{seconds * 1000:,.1f} ms"]
    for trials in (1, 3):
        peer_seconds, peer_sse = over_seeds(partial(theirs, points, k, trials), SEEDS[n])
        row += [f"{peer_seconds * 1000:,.1f} ms", f"{peer_seconds / seconds:.1f}×", f"{sse / peer_sse:.3f}"]
    return row


def main() -> None:
    against = ["Speed-up", "Our SSE ÷ its"]
    print_table(
        "Bisecting k-means with its defaults",
        ["Points", "k", "Ours", "scikit-learn, defaults", *against, "scikit-learn, n_init=3", *against],
        (beside_scikit_learn(n, k) for n in SEEDS for k in (3, 8, 15)),
    )
