"""Mean shift beside scikit-learn with bin seeding: the same bandwidth, and every step produced."""

from functools import partial

import numpy as np
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

from benchmarks.timing import best_time, print_table
from clustering.algorithms.mean_shift.algorithm import KERNELS, mean_shift
from clustering.arrays import Floats
from clustering.steps import run

LEAST_AGREEMENT = 0.99  # the seeds differ, so a mode may too, a little


def blobs(n: int, side: int) -> Floats:
    """Blobs of deviation 1 on a square grid, 6 apart."""
    rng = np.random.default_rng(0)
    return 6.0 * rng.integers(side, size=(n, 2)) + rng.normal(size=(n, 2))


def beside_scikit_learn(n: int, side: int, bandwidth: float) -> list[str]:
    points = blobs(n, side)
    ours, result = best_time(lambda: run(mean_shift(points, bandwidth)), 7)
    peers = []
    for jobs in (1, 2):
        model = MeanShift(bandwidth=bandwidth, bin_seeding=True, n_jobs=jobs)
        peers.append(best_time(partial(model.fit, points), 2)[0])
    agreement = adjusted_rand_score(model.labels_, result.labels)
    if agreement < LEAST_AGREEMENT:
        raise SystemExit(f"The result differs from scikit-learn's at n={n}, bandwidth={bandwidth}.")
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, *peers)]
    return [f"{n:,}", str(len(result.centers)), f"{agreement:.4f}", *times, f"{min(peers) / ours:.1f}×"]


def suggested_run(n: int, kernel: str) -> list[str]:
    points = blobs(n, 2)
    seconds, result = best_time(lambda: run(mean_shift(points, kernel=kernel)), 3)
    return [f"{n:,}", kernel, str(len(result.centers)), str(result.iterations), f"{seconds * 1000:,.1f} ms"]


def main() -> None:
    cases = [(1_000, 2, 2.0), (10_000, 2, 2.5), (10_000, 4, 2.0), (100_000, 4, 2.0)]
    print_table(
        "Mean shift with a flat kernel",
        ["Points", "Clusters", "Adjusted Rand", "Ours", "scikit-learn", "With 2 jobs", "Against the faster"],
        (beside_scikit_learn(*case) for case in cases),
    )
    print_table(
        "Mean shift with the suggested bandwidth",
        ["Points", "Kernel", "Clusters", "Rounds", "Time"],
        (suggested_run(n, kernel) for n in (5_000, 100_000) for kernel in KERNELS),
    )
