"""k-modes and k-prototypes beside the kmodes package: the same start and result, and every step produced.

The package updates its centres after each row and we after each pass, so only groups that are this clear
lead both to the same labels. One of its runs cannot use a second core.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes

from benchmarks.timing import best_time, print_table
from clustering.algorithms.kmodes.algorithm import KModesResult, kmodes, kprototypes
from clustering.arrays import Floats, Integers
from clustering.steps import run

K = 8
CATEGORIES = 10
GAMMA = 2.0


def noisy_groups(n: int) -> tuple[Floats, Integers]:
    """Two numbers and ten categories a row. Row i is of group i mod K, and a quarter of its codes stray."""
    rng = np.random.default_rng(0)
    groups = np.arange(n) % K
    means, modes = rng.uniform(0, 10, (K, 2)), rng.integers(K, size=(K, CATEGORIES))
    strays = rng.random((n, CATEGORIES)) < 0.25
    codes = np.where(strays, rng.integers(K, size=strays.shape), modes[groups])
    return means[groups] + rng.normal(size=(n, 2)), codes


def compare(name: str, n: int, ours: Callable[[], KModesResult], peer: Callable[[], Any]) -> list[str]:
    seconds, result = best_time(ours, 10)
    peer_seconds, fitted = best_time(peer, 2)
    if not np.array_equal(fitted.labels_, result.labels) or not np.isclose(fitted.cost_, result.cost):
        raise SystemExit(f"The result of {name} differs from the kmodes package's at n={n}.")
    times = [f"{each * 1000:,.1f} ms" for each in (seconds, peer_seconds)]
    return [name, f"{n:,}", str(result.iterations), *times, f"{peer_seconds / seconds:.0f}×"]


def modes_beside_peer(n: int) -> list[str]:
    _, codes = noisy_groups(n)
    peer = partial(KModes(K, init=codes[:K], n_init=1).fit, codes)
    return compare("k-modes", n, lambda: run(kmodes(codes, K, init=codes[:K])), peer)


def prototypes_beside_peer(n: int) -> list[str]:
    numbers, codes = noisy_groups(n)
    table, categorical = np.hstack([numbers, codes]), list(range(2, 2 + CATEGORIES))
    ours = partial(kprototypes, table, K, gamma=GAMMA, categorical=categorical, init=table[:K])
    model = KPrototypes(K, init=[numbers[:K], codes[:K]], n_init=1, gamma=GAMMA)
    return compare("k-prototypes", n, lambda: run(ours()), partial(model.fit, table, categorical=categorical))


def default_run(name: str, n: int) -> list[str]:
    numbers, codes = noisy_groups(n)
    words = pd.DataFrame(codes).astype(str)
    mixed = words.assign(x=numbers[:, 0], y=numbers[:, 1])
    seconds, result = best_time(
        lambda: run(kmodes(words, K) if name == "k-modes" else kprototypes(mixed, K)), 2
    )
    return [name, f"{n:,}", str(result.iterations), f"{seconds * 1000:,.0f} ms"]


def main() -> None:
    print_table(
        f"k-modes and k-prototypes from the same start, k = {K}, with equal labels and cost",
        ["Algorithm", "Rows", "Rounds", "Ours", "kmodes package", "Against it"],
        (row(n) for row in (modes_beside_peer, prototypes_beside_peer) for n in (1_000, 10_000)),
    )
    print_table(
        "With their defaults, on a DataFrame of text",
        ["Algorithm", "Rows", "Rounds", "Time"],
        (default_run(name, n) for name in ("k-modes", "k-prototypes") for n in (10_000, 1_000_000)),
    )
