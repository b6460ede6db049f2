"""k-means beside scikit-learn, each with its defaults: how often it ends near the best, and how fast."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.kmeans.algorithm import kmeans
from clustering.arrays import Floats
from clustering.steps import run


def _blobs(n: int, d: int, k: int, width: float) -> Floats:
    points: Floats = datasets.make_blobs(n, d, centers=k, cluster_std=width, random_state=11)[0]
    return points


def _cases() -> Iterator[tuple[str, Floats, int]]:
    wine = datasets.load_wine().data
    yield "Iris", datasets.load_iris().data, 3
    yield "Wine, scaled", wine / wine.std(axis=0), 3
    yield "Digits", datasets.load_digits().data, 10
    yield "Blobs", _blobs(5_000, 2, 20, 0.5), 20
    yield "Blobs", _blobs(10_000, 384, 20, 5), 20
    yield "Blobs lost in noise", _blobs(5_000, 400, 50, 60), 50
    yield "Overlapping blobs", overlapping_blobs(100_000), 30
    yield "Overlapping blobs", overlapping_blobs(1_000_000), 15


def _ours(points: Floats, k: int, seed: int) -> float:
    return run(kmeans(points, k, seed=seed)).sse


def _theirs(points: Floats, k: int, seed: int) -> float:
    return float(KMeans(k, random_state=seed).fit(points).inertia_)


def _row(name: str, points: Floats, k: int) -> list[str]:
    seeds = range(20 if points.size < 1_000_000 else 5)
    methods: list[Callable[[Floats, int, int], float]] = [_ours, _theirs]
    runs = np.array([[best_time(partial(each, points, k, seed), 1) for each in methods] for seed in seeds])
    seconds, sses = runs[..., 0], runs[..., 1]
    near_best = [f"{count} of {len(seeds)}" for count in (sses <= 1.01 * sses.min()).sum(axis=0)]
    times = [f"{1000 * each:,.1f} ms" for each in np.median(seconds, axis=0)]
    return [name, f"{len(points):,} × {points.shape[1]}", str(k), *near_best, *times]


def main() -> None:
    print_table(
        "k-means with its defaults: runs within 1% of the best SSE that any found, and the median time",
        ["Data", "Shape", "k", "Ours", "scikit-learn", "Ours", "scikit-learn"],
        (_row(*case) for case in _cases()),
    )
