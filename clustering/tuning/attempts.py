"""One algorithm run many times: over k, and from different starts.

The searches pass on every step of every run, so a caller can report progress or stop at any moment.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from clustering.arrays import Integers

ALIKE = 0.99  # of the points: on large data, nearly every start leaves a few border points differently


@dataclass(frozen=True, eq=False)
class Outcome:
    k: int
    seed: int
    value: float  # of the objective: lower is better
    labels: Integers


@dataclass
class Optimum:
    best: Outcome
    count: int = 1  # of the starts that reached it


Attempt = Callable[[int, int], Generator[object, None, Outcome]]  # one run, given its k and its seed


def sweep_k(attempt: Attempt, ks: Iterable[int], seeds: Sequence[int]) -> Iterator[object]:
    """The runs' steps, and after each k the `Outcome` of its best seed: the first, on a tie."""
    for k in ks:
        best = yield from attempt(k, seeds[0])
        for seed in seeds[1:] if k > 1 else ():
            outcome = yield from attempt(k, seed)
            best = outcome if outcome.value < best.value else best
        yield best


def try_starts(attempt: Attempt, k: int, seeds: Iterable[int]) -> Iterator[object]:
    """The runs' steps, and after each run its `Outcome`."""
    for seed in seeds:
        outcome = yield from attempt(k, seed)
        yield outcome


def local_optima(outcomes: Iterable[Outcome]) -> list[Optimum]:
    """The different clusterings: best first, then commonest. Each stands for the worse ones `alike` to it."""
    optima: list[Optimum] = []
    for outcome in sorted(outcomes, key=lambda each: each.value):
        if known := next((each for each in optima if alike(each.best.labels, outcome.labels)), None):
            known.count += 1
        else:
            optima.append(Optimum(outcome))
    return sorted(optima, key=lambda each: (each.best.value, -each.count))


def alike(first: Integers, second: Integers) -> bool:
    """Whether nearly all the points are grouped in the same way, however the clusters are numbered."""
    k = int(max(first.max(), second.max())) + 1
    overlap = np.bincount(first.astype(np.intp) * k + second, minlength=k * k).reshape(k, k)
    return bool(overlap[linear_sum_assignment(overlap, maximize=True)].sum() >= ALIKE * len(first))
