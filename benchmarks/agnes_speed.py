"""AGNES beside fastcluster's best routine for each linkage: the same tree, and every step produced."""

from functools import partial

import fastcluster
import numpy as np

from benchmarks.kmeans_speed import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.agnes import LINKAGES, agnes
from clustering.algorithms.steps import run
from clustering.geometry.compiled import Floats

K = 15
REPEATS = {1_000: 15, 10_000: 3}


def our_time(points: Floats, linkage: str, repeats: int) -> tuple[float, Floats]:
    return best_time(lambda: run(agnes(points, K, linkage=linkage)).merges, repeats)


def beside_fastcluster(points: Floats, linkage: str) -> list[str]:
    repeats = REPEATS[len(points)]
    ours, merges = our_time(points, linkage, repeats + 2)
    routines = [fastcluster.linkage, *[fastcluster.linkage_vector] * (linkage in ("single", "ward"))]
    peers = {}
    for routine in routines:
        peers[routine.__name__], expected = best_time(partial(routine, points, linkage), repeats)
        if not np.allclose(merges, expected, rtol=1e-9, atol=0):
            raise SystemExit(f"The {linkage} tree differs from fastcluster's at n={len(points)}.")
    best = min(peers, key=peers.__getitem__)
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, peers[best])]
    return [f"{len(points):,}", linkage, *times, best, f"{peers[best] / ours:.1f}×"]


def at_the_limit(linkage: str) -> list[str]:
    n = 100_000 if linkage == "single" else 20_000
    return [f"{n:,}", linkage, f"{our_time(overlapping_blobs(n), linkage, 2)[0] * 1000:,.0f} ms"]


def main() -> None:
    print_table(
        "AGNES, with equal linkage matrices",
        ["Points", "Linkage", "Ours", "fastcluster", "Its best routine", "Speed-up"],
        (beside_fastcluster(overlapping_blobs(n), linkage) for n in REPEATS for linkage in LINKAGES),
    )
    print_table("AGNES at the page's limits", ["Points", "Linkage", "Time"], map(at_the_limit, LINKAGES))
