"""AGNES beside fastcluster's best routine for each linkage: the same tree, and every step produced."""

from functools import partial

import fastcluster
import numpy as np

from benchmarks.inputs import AWKWARD, overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.agnes.algorithm import LINKAGES, agnes
from clustering.arrays import Floats
from clustering.steps import run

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


def on_awkward_points(name: str, linkage: str) -> list[str]:
    """Ties may break otherwise, but in these two linkages the sum of squared heights stays the same."""
    points = AWKWARD[name](1_000)
    ours, merges = our_time(points, linkage, REPEATS[1_000])
    peer, expected = best_time(partial(fastcluster.linkage_vector, points, linkage), REPEATS[1_000])
    if not np.isclose(np.square(merges[:, 2]).sum(), np.square(expected[:, 2]).sum(), rtol=1e-6):
        raise SystemExit(f"The {linkage} heights differ from fastcluster's: {name}.")
    return [name, linkage, *(f"{seconds * 1000:,.1f} ms" for seconds in (ours, peer)), f"{peer / ours:.1f}×"]


def at_the_limit(linkage: str) -> list[str]:
    n = 100_000 if linkage == "single" else 20_000
    return [f"{n:,}", linkage, f"{our_time(overlapping_blobs(n), linkage, 2)[0] * 1000:,.0f} ms"]


def main() -> None:
    print_table(
        "AGNES, with equal linkage matrices",
        ["Points", "Linkage", "Ours", "fastcluster", "Its best routine", "Speed-up"],
        (beside_fastcluster(overlapping_blobs(n), linkage) for n in REPEATS for linkage in LINKAGES),
    )
    print_table(
        "AGNES on 1,000 awkward points",
        ["Data", "Linkage", "Ours", "fastcluster", "Speed-up"],
        (on_awkward_points(name, linkage) for name in AWKWARD for linkage in ("single", "ward")),
    )
    print_table("AGNES at the page's limits", ["Points", "Linkage", "Time"], map(at_the_limit, LINKAGES))
