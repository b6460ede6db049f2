"""DBSCAN, with every step produced, beside the `dbscan` package and scikit-learn on all cores."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from dbscan import DBSCAN as package_dbscan  # noqa: N811
from sklearn.cluster import DBSCAN

from benchmarks.timing import best_time, print_table
from clustering import run
from clustering.algorithms.dbscan.algorithm import DbscanResult, dbscan
from clustering.arrays import Floats

MIN_PTS = 10
MILLION = 1_000_000
NEIGHBOURS = (3, 20, 300, 10_000)  # in an average neighbourhood: from nearly all noise to one dense cluster
MOST_PAIRS = 50_000_000  # scikit-learn keeps every neighbourhood, at 8 bytes a neighbour

# A fresh process, which loads no peer. Linux's VmHWM, unlike getrusage, does not inherit the parent's peak.
MEMORY_PROBE = """
import pathlib, sys, numpy, clustering
count, eps, min_pts = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
for size in (100, count):
    steps = []
    points = numpy.random.default_rng(0).random((size, 2))
    clustering.run(clustering.dbscan(points, eps, min_pts), steps.append)
    print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def uniform(count: int) -> Floats:
    return np.random.default_rng(0).random((count, 2))


def eps_for(neighbours: int, count: int) -> float:
    return float(np.sqrt(neighbours / (np.pi * count)))


def cluster(points: Floats, eps: float, min_pts: int = MIN_PTS) -> DbscanResult:
    return run(dbscan(points, eps, min_pts))


def beside_package(points: Floats, eps: float, ours: float, result: DbscanResult) -> tuple[str, str]:
    seconds, (labels, core) = best_time(partial(package_dbscan, points, eps, MIN_PTS), repeats=3)
    # It numbers clusters and shares out border points in its own way, so only the core points are compared.
    pairs = np.unique(np.stack([labels[core], result.labels[core]]), axis=1)
    if not np.array_equal(core, result.core) or any(len(set(side)) != len(side) for side in pairs):
        raise AssertionError(f"The dbscan package disagrees at eps={eps}")
    return f"{seconds * 1000:.1f}", f"{seconds / ours:.2f}×"


def beside_scikit_learn(points: Floats, eps: float, ours: float, result: DbscanResult) -> tuple[str, str]:
    peer = DBSCAN(eps=eps, min_samples=MIN_PTS, n_jobs=-1)
    seconds, labels = best_time(partial(peer.fit_predict, points), repeats=1 if len(points) >= MILLION else 3)
    if not np.array_equal(labels, result.labels):
        raise AssertionError(f"scikit-learn disagrees at eps={eps}")
    return f"{seconds * 1000:.1f}", f"{seconds / ours:.1f}×"


def speed_rows() -> Iterator[tuple[str, ...]]:
    for count in (1000, 100_000, MILLION):
        points = uniform(count)
        for neighbours in NEIGHBOURS:
            eps = eps_for(neighbours, count)
            seconds, result = best_time(partial(cluster, points, eps))
            package = beside_package(points, eps, seconds, result)
            fits = count * neighbours <= MOST_PAIRS
            scikit_learn = (
                beside_scikit_learn(points, eps, seconds, result) if fits else ("skipped: memory", "")
            )
            yield (
                f"{count:,}",
                f"{min(neighbours, count):,}",
                f"{seconds * 1000:.1f}",
                *package,
                *scikit_learn,
            )


def two_discs(count: int) -> Floats:
    """Discs of radius 1, with a gap of 1.0001 between them."""
    area, turn = uniform(count).T
    points: Floats = np.sqrt(area) * np.array([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
    points[0, ::2] += 3.0001
    return points.T


def skewed(count: int) -> Floats:
    return np.random.default_rng(0).lognormal(sigma=3, size=(count, 2))


# By name: the points for a given count, eps, and MinPts.
AWKWARD: dict[str, Callable[[int], tuple[Floats, float, int]]] = {
    "One outlier at 1e15": lambda n: (np.vstack([uniform(n - 1), [1e15, 1e15]]), eps_for(20, n), MIN_PTS),
    "Shifted by 1.7e9": lambda n: (uniform(n) + 1.7e9, eps_for(20, n), MIN_PTS),
    "Skewed: log-normal, σ = 3": lambda n: (skewed(n), eps_for(20, n), MIN_PTS),
    "Tiny eps, a cluster per point": lambda n: (uniform(n), 1e-12, 1),
    "Huge eps": lambda n: (uniform(n), 1e6, MIN_PTS),
    "Duplicates of 121 points": lambda n: (uniform(n).round(1), 0.1, n // 25),
    "Grid spaced at eps": lambda n: (np.stack(np.divmod(np.arange(n), 1000), axis=1) / 10, 0.1, 5),
    "Two discs just out of reach": lambda n: (two_discs(n), 1, MIN_PTS),
    "MinPts n/100, the mean neighbourhood": lambda n: (uniform(n), eps_for(n // 100, n), n // 100),
}


def awkward_rows() -> Iterator[tuple[str, ...]]:
    for name, make in AWKWARD.items():
        small, large = (best_time(partial(cluster, *make(n)), repeats=2)[0] for n in (100_000, MILLION))
        yield name, f"{small * 1000:.0f}", f"{large * 1000:.0f}", f"{large / small:.0f}×"


def memory_rows() -> Iterator[tuple[str, ...]]:
    for neighbours in (*NEIGHBOURS, 10 * MILLION):
        settings = map(str, (MILLION, eps_for(neighbours, MILLION), MIN_PTS))
        command = [sys.executable, "-c", MEMORY_PROBE, *settings]
        output = subprocess.check_output(command, cwd=Path(__file__).parents[1])
        loaded, peak = (int(kibibytes) * 1024 / 1e6 for kibibytes in output.split())
        yield f"{min(neighbours, MILLION):,}", f"{peak - loaded:.0f}", f"{peak:.0f}"


def main() -> None:
    cluster(uniform(100), 0.1)  # compiles the kernels
    print_table(
        f"DBSCAN on uniform points, MinPts {MIN_PTS}",
        ["Points", "Neighbours", "Ours, ms", "dbscan, ms", "Speed-up", "scikit-learn, ms", "Speed-up"],
        speed_rows(),
    )
    print_table(
        "DBSCAN on awkward data (quadratic growth would be 100×)",
        ["Data", "100,000 points, ms", "1,000,000 points, ms", "Growth"],
        awkward_rows(),
    )
    if sys.platform == "linux":
        title = "DBSCAN's peak memory at 1,000,000 points, with the points and every step kept"
        print_table(title, ["Neighbours", "The run, MB", "With Python and libraries, MB"], memory_rows())
