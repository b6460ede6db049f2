"""The merged start: find twice as many centres as are wanted, and merge them by Ward's rule.

Lloyd's rounds cannot carry a centre from a group that has two to a group that has none. With 2k centres
nearly every group gets one, and merging takes away those that are needed least.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.algorithms.merged_passes import TIE, Merges, greedy_plus_plus, merge_by_ward, run_rounds
from clustering.algorithms.sampling import Sample, Sampler, unweighted
from clustering.geometry.compiled import Floats

ROUNDS = 5
MOST_TRIES = 24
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
    sse: float


def merged_start(columns: Floats, k: int, rng: np.random.Generator) -> Generator[MergedStep, None, Floats]:
    """The best of several tries. On large data each has a sample of its own, and a larger one judges all."""
    d, n = columns.shape
    size, judged = _sample_sizes(n, k)
    tries = _affordable_tries(n, d, k, size, judged)
    if size == n:
        judges = unweighted(columns)
        samples = (judges for _ in range(tries))
    else:
        even_sample = unweighted(columns.take(rng.integers(n, size=size // 2), axis=1))
        sampler = Sampler(columns, k, greedy_plus_plus(even_sample, k, rng))
        judges = sampler.draw(judged, rng)
        samples = (sampler.draw(size, rng) for _ in range(tries))

    best = _try_once(next(samples), k, rng, judges if tries > 1 else None)
    for sample in samples:
        rival = _try_once(sample, k, rng, judges)
        if rival.sse < best.sse * (1 - TIE):
            best = rival
    return (yield from _steps_of(best, tries))


def _try_once(sample: Sample, k: int, rng: np.random.Generator, judges: Sample | None) -> _Try:
    """Draw, refine and merge. A try's score is the SSE that a few more rounds reach on `judges`."""
    drawn = greedy_plus_plus(sample, 2 * k, rng)
    refined, sizes, _ = run_rounds(sample, drawn, ROUNDS)
    merges = merge_by_ward(refined, sizes, k)
    sse = run_rounds(judges, merges.centers, ROUNDS).sse if judges else np.inf
    return _Try(drawn, refined, merges, sse)


def _steps_of(best: _Try, tries: int) -> Generator[MergedStep, None, Floats]:
    """The centres are numbered so that each merge removes the last one, and no other number changes."""
    _, stayed, gone, means, costs = best.merges
    order = sorted(set(range(len(best.drawn))).difference(gone.tolist())) + gone[::-1].tolist()
    centers = best.refined[order]
    yield Oversampled(best.drawn[order], tries)
    yield Refined(centers.copy())
    for center, mean, cost in zip(stayed.tolist(), means, costs.tolist(), strict=True):
        centers, kept = centers[:-1], order.index(center)
        centers[kept] = mean
        yield Merged(centers.copy(), kept, cost)
    return centers


def _sample_sizes(n: int, k: int) -> tuple[int, int]:
    """How many points a try works on, and how many judge it."""
    size = max(400, 25 * k, min(n // 6, 2000 + 200 * k))
    return (n, n) if n <= 2 * size else (size, min(n, max(5000, 5 * size)))


def _affordable_tries(n: int, d: int, k: int, size: int, judged: int) -> int:
    """As many as take about the time of one greedy k-means++ start on all the points, written in NumPy.

    The costs are rough nanoseconds. They come from the data's shape and not a clock, so runs repeat exactly.
    """
    budget = 450_000 + n * (k * (20 + 0.3 * d) + d)
    one_try = 22_000 + size * (k * (3 + 1.1 * d) + 3 * d + 8) + judged * (k * (0.6 + 0.35 * d) + d + 3)
    return max(min(int(budget / one_try), MOST_TRIES, 1 + MOST_CENTERS_TRIED // k), 1)
