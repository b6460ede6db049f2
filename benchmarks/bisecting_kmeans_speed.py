"""Bisecting k-means beside scikit-learn's, both with its default of one trial a split, and with our three."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.cluster import BisectingKMeans

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.bisecting_kmeans.algorithm import bisecting_kmeans
from clustering.arrays import Floats
from clustering.steps import run

SEEDS = {1_000: 20, 100_000: 12, 1_000_000: 3}


def ours(points: Floats, k: int, trials: int, seed: int) -> float:
    return run(bisecting_kmeans(points, k, trials=trials, seed=seed)).sse


def theirs(points: Floats, k: int, trials: int, seed: int) -> float:
    return float(BisectingKMeans(k, n_init=trials, random_state=seed).fit(points).inertia_)


def over_seeds(fit: Callable[[int], float], seeds: int) -> tuple[float, float]:
    """The median time and the mean SSE: both vary from seed to seed."""
    times, sses = zip(*(best_time(partial(fit, seed), 2) for seed in range(seeds)), strict=True)
    return float(np.median(times)), float(np.mean(sses))


def beside_scikit_learn(n: int, k: int) -> list[str]:
    points = overlapping_blobs(n)
    (one, one_sse), (three, three_sse), (peer_one, peer_one_sse), (peer_three, peer_three_sse) = (
        over_seeds(partial(fit, points, k, trials), SEEDS[n]) for fit in (ours, theirs) for trials in (1, 3)
    )
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (one, three)]
    ratios = [f"{ratio:.1f}×" for ratio in (peer_one / one, peer_three / three, peer_one / three)]
    sses = [f"{ratio:.3f}" for ratio in (one_sse / peer_one_sse, three_sse / peer_three_sse)]
    return [f"{n:,}", str(k), *times, *ratios, *sses]


def main() -> None:
    print_table(
        "Bisecting k-means against scikit-learn. By default we make 3 trials a split, and it makes 1",
        [
            *("Points", "k", "Ours, 1 trial", "Ours, 3 trials"),
            *("Speed-up, 1 each", "Speed-up, 3 each", "Speed-up, defaults"),
            *("Our SSE ÷ its, 1 each", "Our SSE ÷ its, 3 each"),
        ],
        (beside_scikit_learn(n, k) for n in SEEDS for k in (3, 8, 15)),
    )
