"""k-means beside scikit-learn: the same start, the same rounds, and every step produced."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.kmeans.algorithm import kmeans
from clustering.steps import run

ROUNDS = 50
REPEATS = {1_000: 30, 100_000: 7, 1_000_000: 3}


def beside_scikit_learn(n: int, k: int) -> list[str]:
    points = overlapping_blobs(n)
    start = points[:k]
    ours, result = best_time(lambda: run(kmeans(points, k, init=start, max_iter=ROUNDS)), REPEATS[n])
    peers = []
    for algorithm in ("lloyd", "elkan"):
        model = KMeans(k, init=start, n_init=1, max_iter=ROUNDS, tol=0, algorithm=algorithm)
        seconds, fitted = best_time(partial(model.fit, points), REPEATS[n])
        if fitted.n_iter_ != result.iterations or not np.array_equal(fitted.labels_, result.labels):
            raise SystemExit(f"The result differs from scikit-learn's {algorithm} at n={n}, k={k}.")
        peers.append(seconds)
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, *peers)]
    return [f"{n:,}", str(k), str(result.iterations), *times, f"{min(peers) / ours:.1f}×"]


def default_run(n: int, k: int) -> list[str]:
    points = overlapping_blobs(n)
    seconds, result = best_time(lambda: run(kmeans(points, k)))
    return [f"{n:,}", str(k), str(result.iterations), f"{seconds * 1000:,.1f} ms"]


def main() -> None:
    print_table(
        "k-means from the same start, with equal labels",
        ["Points", "k", "Rounds", "Ours", "scikit-learn lloyd", "scikit-learn elkan", "Against the faster"],
        (beside_scikit_learn(n, k) for n in REPEATS for k in (3, 15, 100)),
    )
    print_table(
        "k-means with its defaults, from the merged start to the end",
        ["Points", "k", "Rounds", "Time"],
        (default_run(n, k) for n in (5_000, 100_000) for k in (3, 15, 30)),
    )
