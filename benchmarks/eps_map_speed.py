"""The eps × MinPts map beside a loop over scikit-learn's DBSCAN, and the cost of choosing an eps."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN

from benchmarks.timing import best_time, print_table
from clustering.algorithms.dbscan.eps import KDistances, k_distances, suggest_eps
from clustering.algorithms.dbscan.eps_map import eps_map
from clustering.arrays import Floats
from clustering.data.samples import make_sample
from clustering.distances.metric import as_space

MIN_PTS = 5
MIN_PTS_VALUES = range(3, 15)
MOST_FOR_PEER = 10_000


def smiley(count: int) -> Floats:
    return make_sample("smiley", count, 0.3, 0)[["x", "y"]].to_numpy()


def our_map(points: Floats, eps_values: Floats) -> Floats:
    return np.array(
        [np.column_stack([row.counts, row.noise]) for row in eps_map(points, eps_values, MIN_PTS_VALUES)]
    )


def peer_map(points: Floats, eps_values: Floats) -> Floats:
    def cell(eps: float, min_pts: int) -> tuple[int, float]:
        labels = DBSCAN(eps=eps, min_samples=min_pts, n_jobs=-1).fit_predict(points)
        return labels.max() + 1, np.mean(labels < 0)

    return np.array([[cell(eps, min_pts) for eps in eps_values] for min_pts in MIN_PTS_VALUES])


def map_rows() -> Iterator[tuple[str, ...]]:
    for count in (1000, 10_000, 100_000, 1_000_000):
        points = smiley(count)
        eps_values = suggest_eps(points, MIN_PTS) * np.geomspace(0.1, 2, 40)
        ours, cells = best_time(partial(our_map, points, eps_values), 3 if count <= MOST_FOR_PEER else 1)
        beside = "skipped: time", ""
        if count <= MOST_FOR_PEER:
            peer, expected = best_time(partial(peer_map, points, eps_values), repeats=1)
            if not np.array_equal(cells, expected):
                raise AssertionError(f"scikit-learn disagrees at {count} points")
            beside = f"{peer * 1000:.0f}", f"{peer / ours:.0f}×"
        yield f"{count:,}", f"{ours * 1000:.0f}", *beside


def peer_k_distances(points: Floats) -> Floats:
    distances: Floats = KDTree(points, balanced_tree=False).query(points, [MIN_PTS], workers=-1)[0][:, 0]
    return distances


def curve_rows() -> Iterator[tuple[str, ...]]:
    for count in (1000, 5000, 100_000, 1_000_000):
        points = smiley(count)
        ours, distances = best_time(partial(k_distances, points, MIN_PTS), repeats=2)
        peer, expected = best_time(partial(peer_k_distances, points), repeats=2)
        if not np.allclose(distances, expected):
            raise AssertionError(f"SciPy disagrees at {count} points")
        kept = KDistances(as_space(points, "euclidean"))
        suggestions = [best_time(partial(kept.suggest_eps, min_pts))[0] for min_pts in (MIN_PTS, 30)]
        yield f"{count:,}", *(f"{seconds * 1000:.1f}" for seconds in (ours, peer, *suggestions))


def main() -> None:
    suggest_eps(smiley(100), MIN_PTS)  # compiles the kernels
    print_table(
        "A map of 40 eps × 12 MinPts", ["Points", "Ours, ms", "scikit-learn, ms", "Speed-up"], map_rows()
    )
    print_table(
        f"Every k-distance at MinPts {MIN_PTS}, and the suggested eps after a move of MinPts",
        ["Points", "k-distances, ms", "SciPy, ms", "Suggestion, ms", "At MinPts 30, ms"],
        curve_rows(),
    )
