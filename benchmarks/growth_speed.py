"""How time and memory grow with ten times the rows, and what awkward data costs.

Each algorithm in the catalog runs as its page would run it, with the settings that the page suggests.
"""

import math
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.inputs import AWKWARD, overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering import metrics
from clustering.algorithms.kmeans.algorithm import kmeans
from clustering.arrays import Floats
from clustering.catalog import ALGORITHMS
from clustering.data.cloud import EMPTY
from clustering.data.selection import Selection, make_cloud
from clustering.declaration.algorithm import Algorithm
from clustering.parameters import Choice, Values
from clustering.steps import run

K = 8
ROUNDS = 10
MOST_ROWS, MOST_QUADRATIC_ROWS, MOST_AWKWARD_ROWS = 1_000_000, 20_000, 100_000
REPEATS = 3
COSTLY_CHOICES = ("kernel", "linkage", "method")  # each of their options has a row of its own

COSTS: dict[str, Callable[[int], float]] = {
    "n": lambda n: n,
    "n log n": lambda n: n * math.log(n),
    "n²": lambda n: n**2,
}
# The times that the docstrings give, where they are not O(n). All memory is O(n).
DOCUMENTED = {
    "kmedoids, pam": "n²",
    "kmedoids, alternate": "n²",
    "dbscan": "n log n",
    "agnes, average": "n²",
    "agnes, single": "n log n",
    "agnes, complete": "n²",
    "agnes, ward": "n log n",
    "diana": "n²",
    "silhouette": "n²",
    "davies_bouldin, pairwise": "n²",
    "dunn": "n log n",
}

Work = Callable[[], object]


class Case(NamedTuple):
    name: str
    prepare: Callable[[Floats], Work]  # does all that is not to be timed
    limit: int = MOST_ROWS

    @property
    def cost(self) -> str:
        return DOCUMENTED.get(self.name, "n")

    @property
    def rows(self) -> int:
        return min(self.limit, MOST_QUADRATIC_ROWS if self.cost == "n²" else MOST_ROWS)


def prepare_run(algorithm: Algorithm, chosen: Values, points: Floats) -> Work:
    """Categories and classes are stripes across the points, so they are awkward when the points are."""
    x, y = points.T
    stripes = {"a": x // 10 % 10, "b": y // 10 % 10, "c": (x + y) // 20 % 5, "class": x // 25 % 4}
    table = pd.DataFrame({"x": x, "y": y, **stripes})
    cloud = make_cloud(table, Selection(("x", "y"), ("a", "b", "c"), "class"), algorithm.needs)
    values = algorithm.complete(cloud, chosen)
    return lambda: run(algorithm.steps(cloud, values))


def algorithm_cases() -> Iterator[Case]:
    for name, algorithm in ALGORITHMS.items():
        declared = {each.name: each for each in algorithm.parameters}
        fixed = {key: value for key, value in {"k": K, "max_iter": ROUNDS}.items() if key in declared}
        variants: dict[str, Values] = {
            f"{name}, {option}": {**fixed, key: option}
            for key in COSTLY_CHOICES
            if isinstance(choice := declared.get(key), Choice)
            for option in choice.options
        }
        for title, chosen in (variants or {name: fixed}).items():
            limit = algorithm.most_rows(algorithm.complete(EMPTY, chosen))
            yield Case(title, partial(prepare_run, algorithm, chosen), limit)


def prepare_index(index: Callable[..., object], points: Floats) -> Work:
    return partial(index, points, run(kmeans(points, K, max_iter=ROUNDS)).labels)


def index_cases() -> Iterator[Case]:
    indices: dict[str, Callable[..., object]] = {
        "sse": metrics.sse,
        "calinski_harabasz": metrics.calinski_harabasz,
        "davies_bouldin": metrics.davies_bouldin,
        "davies_bouldin, pairwise": partial(metrics.davies_bouldin, scatter="pairwise"),
        "dunn": metrics.dunn,
        "silhouette": metrics.silhouette,
        "pair_counts": lambda points, labels: metrics.pair_counts(labels, np.arange(len(labels)) % K),
        "score_all": metrics.score_all,
    }
    return (Case(name, partial(prepare_index, index)) for name, index in indices.items())


def peak_bytes(work: Work) -> int:
    """NumPy and Numba both report their arrays to tracemalloc."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth_row(case: Case) -> list[str]:
    sizes = case.rows // 10, case.rows
    works = [case.prepare(overlapping_blobs(n)) for n in sizes]
    small_time, time = (best_time(work, REPEATS)[0] for work in works)
    small_peak, peak = map(peak_bytes, works)
    small_cost, cost = map(COSTS[case.cost], sizes)
    times = f"{time * 1000:,.0f} ms", f"{time / small_time:.0f}×", f"{cost / small_cost:.0f}×, {case.cost}"
    return [case.name, f"{case.rows:,}", *times, f"{peak / 1e6:,.1f} MB", f"{peak / small_peak:.0f}×"]


def awkward_row(case: Case) -> list[str]:
    n = min(case.rows // 2, MOST_AWKWARD_ROWS)
    plain, *awkward = (
        best_time(case.prepare(make(n)), REPEATS)[0] for make in (overlapping_blobs, *AWKWARD.values())
    )
    return [case.name, f"{n:,}", f"{plain * 1000:,.1f} ms", *(f"{time / plain:.1f}×" for time in awkward)]


def main() -> None:
    cases = [*algorithm_cases(), *index_cases()]
    print_table(
        f"Growth from a tenth of the rows, with k = {K} and at most {ROUNDS} rounds",
        ["Work", "Rows", "Time", "Growth", "Documented", "Peak memory", "Growth (10× documented)"],
        map(growth_row, cases),
    )
    print_table(
        "Time on awkward data, against plain blobs",
        ["Work", "Rows", "Blobs", *AWKWARD],
        map(awkward_row, cases),
    )
