"""The merged start: find twice as many centres as are wanted, and merge them by Ward's rule.

Lloyd's rounds cannot carry a centre from a group that has two to a group that has none. With 2k centres
nearly every group gets one, and merging takes away those that are needed least.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from clustering.algorithms.kmeans.merged_kernels import (
    TIE,
    Merges,
    greedy_plus_plus,
    merge_by_ward,
    run_rounds,
)
from clustering.algorithms.kmeans.sampling import Sample, Sampler, unweighted
from clustering.arrays import Floats

ROUNDS = 5
MOST_TRIES, MOST_SAMPLES = 24, 12  # tries on small data, and on large
MOST_CENTERS_TRIED = 400  # with many centres, good and bad luck even out within one try


@dataclass(frozen=True, slots=True)
class Oversampled:
    """Greedy k-means++ drew 2k points as centres, or fewer if it found no more distinct ones."""

    centers: Floats
    tries: int  # the steps are those of the best of this many tries


@dataclass(frozen=True, slots=True)
class Refined:
    """Those centres went through `ROUNDS` of Lloyd's rounds."""

    centers: Floats


@dataclass(frozen=True, slots=True)
class Merged:
    """The last centre, number `len(centers)`, merged into centre `kept`: the pair that adds the least SSE."""

    centers: Floats
    kept: int
    cost: float  # the SSE that it adds; on large data, estimated from a sample


MergedStep = Oversampled | Refined | Merged


class _Try(NamedTuple):
    drawn: Floats
    refined: Floats
    merges: Merges


def merged_start(columns: Floats, k: int, rng: np.random.Generator) -> Generator[MergedStep, None, Floats]:
    """The best of several tries: the one from which a few more rounds reach the lowest SSE.

    On large data each try has a sample of its own, and they are compared on one larger sample.
    """
    d, n = columns.shape
    size, test_size = _sample_sizes(n, k)
    draw = _source_of_samples(columns, k, size, rng)
    best, tries = try_once(draw(size), k, rng), 1
    if _affordable_tries(n, d, k, settles_quickly=False) > 1:
        test = draw(test_size)
        _, _, least_sse, settled = run_rounds(test, best.merges.centers, ROUNDS)
        tries = _affordable_tries(n, d, k, settled)
        for _ in range(tries - 1):
            other = try_once(draw(size), k, rng)
            sse = run_rounds(test, other.merges.centers, ROUNDS).sse
            if sse < least_sse * (1 - TIE):
                best, least_sse = other, sse
    return (yield from _steps_of(best, tries))


def try_once(sample: Sample, k: int, rng: np.random.Generator) -> _Try:
    """Draw 2k centres, let them settle, and merge them to k."""
    drawn = greedy_plus_plus(sample, 2 * k, rng)  # step: oversampled
    refined = run_rounds(sample, drawn, ROUNDS)  # step: refined
    merges = merge_by_ward(refined.centers, refined.sizes, k)  # step: merged
    return _Try(drawn, refined.centers, merges)


def _steps_of(best: _Try, tries: int) -> Generator[MergedStep, None, Floats]:
    """The centres are numbered so that each merge removes the last one, and no other number changes."""
    _, stayed, gone, means, costs = best.merges
    order = sorted(set(range(len(best.drawn))).difference(gone.tolist())) + gone[::-1].tolist()
    centers: Floats = best.refined[order]
    yield Oversampled(best.drawn[order], tries)
    yield Refined(centers.copy())
    for center, mean, cost in zip(stayed.tolist(), means, costs.tolist(), strict=True):
        centers, kept = centers[:-1], order.index(center)
        centers[kept] = mean
        yield Merged(centers.copy(), kept, cost)
    return centers


def _sample_sizes(n: int, k: int) -> tuple[int, int]:
    """How many points a try works on, and on how many the tries are compared."""
    size = max(400, 25 * k, min(n // 6, 2000 + 200 * k))
    return (n, n) if n <= 2 * size else (size, min(n, max(5000, 5 * size)))


def _source_of_samples(
    columns: Floats, k: int, size: int, rng: np.random.Generator
) -> Callable[[int], Sample]:
    """A function that draws a sample of a given size. Small data is its own sample."""
    n = columns.shape[1]
    if size == n:
        everything = unweighted(columns)
        return lambda _: everything
    even_sample = unweighted(columns.take(rng.integers(n, size=size // 2), axis=1))
    return partial(Sampler(columns, k, greedy_plus_plus(even_sample, k, rng)).draw, rng=rng)


def _affordable_tries(n: int, d: int, k: int, settles_quickly: bool) -> int:
    """As many as fit in the time of scikit-learn's k-means, which is longer where rounds settle slowly.

    The costs are rough nanoseconds. They come from the data and not from a clock, so runs repeat exactly.
    """
    size, test_size = _sample_sizes(n, k)
    budget = 450_000 + n * (k * (20 + 0.3 * d) + d) + (0 if settles_quickly else n * min(d, 64) * (k + 5))
    one_try = 22_000 + size * (k * (3 + 1.1 * d) + 3 * d + 8) + test_size * (k * (0.6 + 0.35 * d) + d + 3)
    most = min(MOST_TRIES if size == n else MOST_SAMPLES, 1 + MOST_CENTERS_TRIED // k)
    return max(min(int(budget / one_try), most), 1)
