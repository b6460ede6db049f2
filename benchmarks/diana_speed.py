"""DIANA, with every step produced. The versions on PyPI are plain Python, too slow to run beside it."""

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.diana.algorithm import diana
from clustering.steps import run

K = 15
REPEATS = {1_000: 15, 5_000: 5}


def whole_tree(n: int) -> list[str]:
    points = overlapping_blobs(n)
    seconds, _ = best_time(lambda: run(diana(points, K)), REPEATS[n])
    return [f"{n:,}", f"{seconds * 1000:,.1f} ms"]


def main() -> None:
    print_table("DIANA, down to single points", ["Points", "Time"], map(whole_tree, REPEATS))
