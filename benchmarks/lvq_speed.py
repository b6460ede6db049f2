"""LVQ beside the textbook's loop in NumPy, as scikit-learn has none: the same start and the same draws."""

import numpy as np

from benchmarks.timing import best_time, print_table
from clustering.algorithms.lvq.algorithm import lvq
from clustering.arrays import Floats, Integers
from clustering.data.samples import make_sample
from clustering.steps import run

RATE = 0.1
REPEATS = {1_000: 10, 100_000: 3, 1_000_000: 1}


def numpy_loop(points: Floats, classes: Integers, rows: Integers) -> Floats:
    centers, center_classes = points[rows], classes[rows]
    for point, own in zip(points, classes, strict=True):
        gaps = point - centers
        nearest = (gaps * gaps).sum(axis=1).argmin()
        centers[nearest] += (RATE if center_classes[nearest] == own else -RATE) * gaps[nearest]
    return centers


def beside_numpy(n: int, prototypes: int) -> list[str]:
    table = make_sample("blobs", n, 0.5, 0)
    points, classes, rows = table[["x", "y"]].to_numpy(), table["class"].to_numpy(), np.arange(prototypes)
    ours, result = best_time(lambda: run(lvq(points, classes, init=rows, rate=RATE, order="rows")))
    peer, centers = best_time(lambda: numpy_loop(points, classes, rows), REPEATS[n])
    if not np.allclose(result.centers, centers):
        raise SystemExit(f"The prototypes differ from NumPy's at n={n}, with {prototypes} of them.")
    times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, peer)]
    return [f"{n:,}", str(prototypes), *times, f"{peer / ours:.1f}×"]


def main() -> None:
    print_table(
        "LVQ, one pass through the rows, with equal prototypes",
        ["Points", "Prototypes", "Ours", "NumPy loop", "Speed-up"],
        (beside_numpy(n, prototypes) for n in REPEATS for prototypes in (12, 100)),
    )
