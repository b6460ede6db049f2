"""The exact silhouette beside scikit-learn's, and the whole report on large data."""

import math

import numpy as np
from scipy.spatial import KDTree
from sklearn.metrics import silhouette_score

from benchmarks.timing import best_time, print_table
from clustering.arrays import Floats, Integers
from clustering.metrics import score_all, silhouette

REPORTS = [(1_000, 15), (10_000, 15), (100_000, 15), (1_000_000, 15), (1_000_000, 100_000)]


def clustered(n: int, k: int, columns: int = 2) -> tuple[Floats, Integers]:
    """Clusters that touch, as k-means leaves them."""
    points = np.random.default_rng(0).normal(size=(n, columns))
    return points, KDTree(points[:k]).query(points)[1]


def beside_scikit_learn(n: int, k: int, columns: int) -> list[str]:
    points, labels = clustered(n, k, columns)
    ours, value = best_time(lambda: silhouette(points, labels), 9)
    peer, expected = best_time(lambda: silhouette_score(points, labels), 3)
    if not math.isclose(value, expected, abs_tol=1e-9):
        raise SystemExit(f"The silhouette differs from scikit-learn's at n={n}, k={k}.")
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, peer)]
    return [f"{n:,}", str(columns), f"{k:,}", *times, f"{peer / ours:.1f}×"]


def whole_report(n: int, k: int) -> list[str]:
    points, labels = clustered(n, k)
    classes = (points[:, 0] > 0).astype(int)
    seconds, report = best_time(lambda: score_all(points, labels, classes), 3)
    sampled = [
        f"{name} {each.estimated_from:,}" for name, each in report.scores.items() if each.estimated_from
    ]
    return [f"{n:,}", f"{k:,}", f"{seconds * 1000:,.1f} ms", ", ".join(sampled) or "none"]


def main() -> None:
    cases = [(1_000, 15, 2), (10_000, 3, 2), (10_000, 15, 2), (10_000, 1_000, 2), (10_000, 15, 10)]
    print_table(
        "Exact silhouette, with equal values",
        ["Points", "Columns", "Clusters", "Ours", "scikit-learn", "Ratio"],
        (beside_scikit_learn(*case) for case in cases),
    )
    print_table(
        "All ten indices by score_all",
        ["Points", "Clusters", "Time", "Estimated, and from how many points"],
        (whole_report(*case) for case in REPORTS),
    )
