"""PAM beside the `kmedoids` package's FasterPAM: the same start, the same swaps, and every step produced."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from kmedoids import fasterpam
from scipy.spatial.distance import cdist

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.kmedoids.algorithm import KMedoidsResult, candidate_order, kmedoids
from clustering.arrays import Floats, Integers
from clustering.steps import run

REPEATS = {1_000: 10, 10_000: 2}


def from_first_rows(points: Floats, k: int, method: str = "pam") -> KMedoidsResult:
    return run(kmedoids(points, k, method=method, init="first"))


def peer_cost(matrix: Floats, start: Integers, cores: int) -> float:
    """The peer reads down columns, so it is fastest on the transpose, which holds the same distances."""
    return float(fasterpam(matrix.T, start.copy(), n_cpu=cores).loss)


def beside_fasterpam(n: int) -> Iterator[list[str]]:
    """On one core the peer tries rows in order, so it gets them in ours. On two it shuffles them itself."""
    points, order = overlapping_blobs(n), candidate_order(n)
    building, matrix = best_time(partial(cdist, points[order], points[order]), REPEATS[n])
    for k in (3, 10, 30, 100):
        start = order.argsort()[:k]
        ours, result = best_time(partial(from_first_rows, points, k), 2 * REPEATS[n])
        one_core, same = best_time(partial(peer_cost, matrix, start, 1), REPEATS[n])
        two_cores, other = best_time(partial(peer_cost, matrix, start, 2), REPEATS[n])
        if not np.isclose(result.cost, same, rtol=0.01):
            raise SystemExit(f"The cost is over 1% from FasterPAM's at n={n}, k={k}.")
        peer = min(one_core, two_cores)
        times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, one_core, two_cores, building)]
        ratios = [f"{seconds / ours:.1f}×" for seconds in (peer, peer + building)]
        costs = [f"{result.cost / cost - 1:+.2%}" for cost in (same, other)]
        yield [f"{n:,}", str(k), *times, *ratios, *costs]


def at_the_limit(method: str, k: int) -> list[str]:
    seconds, _ = best_time(partial(from_first_rows, overlapping_blobs(20_000), k, method), 2)
    return [method, str(k), f"{seconds * 1000:,.1f} ms"]


def main() -> None:
    print_table(
        "PAM from the same start, against the faster of FasterPAM's two times",
        [
            *("Points", "k", "Ours", "FasterPAM, 1 core", "FasterPAM, 2 cores", "Its matrix"),
            *("Matrix given", "Matrix included", "Cost against 1 core", "Cost against 2 cores"),
        ],
        (row for n in REPEATS for row in beside_fasterpam(n)),
    )
    print_table(
        "k-medoids on 20,000 points",
        ["Method", "k", "Time"],
        (at_the_limit(method, k) for method in ("pam", "alternate") for k in (3, 15)),
    )
